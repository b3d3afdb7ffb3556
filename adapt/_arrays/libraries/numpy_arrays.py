"""NumPy arrays, in and out."""

import ctypes
import dataclasses
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from adapt._arrays.library import TargetLibrary, Unchanged, refuse_extras, register
from adapt._arrays.view import BYTE, NUMBERS, View
from adapt._cuda.devices import HOST
from adapt._cuda.streams import Stream
from adapt._errors import Unusable

ALIGNMENT = 256


class _ArrayObject(ctypes.Structure):
    """`PyArrayObject_fields` of NumPy 2's C interface, after the header that every Python object has."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("ndim", ctypes.c_int),
        ("shape", ctypes.c_void_p),  # the strides follow it
        ("strides", ctypes.c_void_p),
        ("base", ctypes.c_void_p),
        ("dtype", ctypes.c_void_p),
        ("flags", ctypes.c_int),
    )


class _NumPy(TargetLibrary):
    def watcher(self, array: Any) -> Unchanged:
        """Compares the bytes of the array object itself, since asking through Python costs ten times as much."""
        cls, dtype, base = type(array), array.dtype, array.base
        fields = _ArrayObject.from_address(id(array) + object.__basicsize__)
        axes = (ctypes.c_ssize_t * (2 * fields.ndim)).from_address(fields.shape) if fields.ndim else b""
        same_fields, same_axes = bytes(fields).startswith, bytes(axes).startswith
        same_base: Unchanged | None = None
        if type(base) is np.ndarray and base.base is None:
            same_base = self.watcher(base)
        elif extent := base is not None and _extent(base):
            same_base = lambda now: _extent(now) == extent  # noqa: E731

        def unchanged(x: Any) -> bool:
            if type(x) is cls and cls is not np.ndarray:
                self._refuse_subclass(x)
            # The axes' memory can be trusted only once the fields still point to it.
            same = type(x) is cls and same_fields(fields) and same_axes(axes) and x.dtype is dtype
            return same and (same_base is None or same_base(x.base))

        return unchanged

    def default_device(self) -> int:
        return HOST

    def view(self, array: Any) -> View:
        if type(array) is not np.ndarray:
            self._refuse_subclass(array)
        readonly = not array.flags.writeable
        view = View(array.ctypes.data, array.shape, array.strides, array.dtype, HOST, readonly, array, self)
        if array.base is not None:
            view.extent, view.tensor = _extent(array), _tensor(array)
        return view

    def _refuse_subclass(self, array: Any) -> None:
        if (ma := sys.modules.get("numpy.ma")) and isinstance(array, ma.MaskedArray):
            raise Unusable("a plain array (keep .data and .mask in two fields)", "a masked array")
        # A record array's fields are attributes, whatever their names.
        if not isinstance(array, np.recarray) and not type(array).__module__.startswith("numba"):
            refuse_extras(array, "numpy")

    def allocate(self, nbytes: int, device: int) -> tuple[int, object]:
        buffer = np.empty(nbytes + ALIGNMENT, BYTE)
        return -(-buffer.ctypes.data // ALIGNMENT) * ALIGNMENT, buffer

    def plainly_on(self, arrays: list[Any], device: int | None) -> bool:
        owners = [x.dtype for x in arrays if x.base is None and x.flags.aligned]
        return type(arrays[0]) is np.ndarray and len(owners) == len(arrays) and NUMBERS.issuperset(owners)

    def wrap(self, view: View, stream: Stream | None = None) -> np.ndarray[Any, Any]:
        low, high = view.span
        if low == high:
            empty = np.empty(view.shape, view.dtype)
            empty.flags.writeable = not view.readonly
            return empty
        interface = {"version": 3, "typestr": "|u1", "shape": (high - low,), "data": (low, view.readonly)}
        # NumPy keeps this object, and so the owner, alive.
        memory = np.asarray(SimpleNamespace(__array_interface__=interface, owner=view.owner, tensor=view.tensor))
        return np.ndarray(view.shape, view.dtype, memory, view.ptr - low, view.strides)


def _last_base(array: Any) -> Any:
    # `as_strided` puts an object of its own between the view and the array that owns the memory.
    while (base := getattr(array, "base", None)) is not None:
        array = base
    return array


def _tensor(array: Any) -> Any:
    """The one that it is a view of, by way of `wrap` or of `tensor.numpy()`."""
    base = _last_base(array)
    if type(base) is SimpleNamespace:
        return getattr(base, "tensor", None)
    return base if (torch := sys.modules.get("torch")) and isinstance(base, torch.Tensor) else None


def _extent(array: Any) -> tuple[int, int] | None:
    array = _last_base(array)
    if isinstance(array, np.ndarray) and array.flags.owndata:
        return array.ctypes.data, array.ctypes.data + array.nbytes
    if isinstance(array, bytes | bytearray | memoryview) and memoryview(array).c_contiguous:
        whole = np.frombuffer(array, BYTE)
        return whole.ctypes.data, whole.ctypes.data + whole.nbytes
    return None


NUMPY = register(_NumPy(), ("numpy", "ndarray"))


def picked(view: View, pick: Callable[[Any], Any]) -> View:
    """The View that `pick` would give of a NumPy array. Only addresses are worked out, so they may be a GPU's."""
    part = pick(NUMPY.wrap(view))
    ptr, extent = (part.ctypes.data, view.extent) if part.size else (0, None)
    return dataclasses.replace(view, ptr=ptr, shape=part.shape, strides=part.strides, dtype=part.dtype, extent=extent)
