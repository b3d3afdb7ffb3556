"""NumPy arrays, in and out."""

import sys
from typing import Any

import numpy as np

from adapt._arrays.library import TargetLibrary, refuse_extras
from adapt._arrays.view import BYTE, NUMBERS, View
from adapt._cuda.devices import HOST
from adapt._cuda.streams import Stream
from adapt._errors import Unusable

ALIGNMENT = 256


class _Bytes:
    """Shows foreign memory to NumPy, which then keeps this object, and so the owner, alive."""

    def __init__(self, low: int, high: int, readonly: bool, owner: object) -> None:
        self.owner = owner
        self.__array_interface__ = {
            "version": 3,
            "typestr": "|u1",
            "shape": (high - low,),
            "data": (low, readonly),
        }


class _NumPy(TargetLibrary):
    stable = True

    def view(self, array: Any) -> View:
        if type(array) is not np.ndarray:
            self._refuse_subclass(array)
        extent = None if array.base is None else _extent(array)
        readonly = not array.flags.writeable
        return View(array.ctypes.data, array.shape, array.strides, array.dtype, HOST, readonly, array, self, extent)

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
        memory = np.asarray(_Bytes(low, high, view.readonly, view.owner))
        return np.ndarray(view.shape, view.dtype, memory, view.ptr - low, view.strides)


def _extent(array: Any) -> tuple[int, int] | None:
    # `as_strided` puts an object of its own between the view and the array that owns the memory.
    while (base := getattr(array, "base", None)) is not None:
        array = base
    if isinstance(array, np.ndarray) and array.flags.owndata:
        return array.ctypes.data, array.ctypes.data + array.nbytes
    if isinstance(array, bytes | bytearray | memoryview) and memoryview(array).c_contiguous:
        whole = np.frombuffer(array, BYTE)
        return whole.ctypes.data, whole.ctypes.data + whole.nbytes
    return None


NUMPY = _NumPy()
