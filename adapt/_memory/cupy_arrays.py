"""CuPy arrays, in and out. CuPy gives its pool, its current stream and the wrapper; the driver moves bytes."""

import functools
from collections.abc import Callable
from typing import Any

from adapt._errors import DeviceError
from adapt._memory import driver
from adapt._memory.library import TargetLibrary
from adapt._memory.streams import Stream, normalise
from adapt._memory.view import NUMBERS, View


@functools.cache
def _cupy() -> Any:
    import cupy

    return cupy


@functools.cache
def _readonly_memory() -> Any:
    # CuPy has no read-only flag. The class of the memory stands for one, and every view inherits it.
    return type("ReadOnlyMemory", (_cupy().cuda.UnownedMemory,), {})


class _CuPy(TargetLibrary):
    stable = True
    stream_ordered = True

    def view(self, array: Any) -> View:
        data = array.data
        memory = data.mem
        extent = (memory.ptr, memory.ptr + memory.size) if memory.size else None
        readonly = isinstance(memory, _readonly_memory())
        return View(data.ptr, array.shape, array.strides, array.dtype, data.device_id, readonly, array, self, extent)

    def current_stream(self, device: int) -> int:
        return normalise(_cupy().cuda.get_current_stream(device).ptr)

    def stream_finder(self, device: int) -> Callable[[], int]:
        cuda = _cupy().cuda
        return lambda: cuda.get_current_stream(device).ptr

    def allocate(self, nbytes: int, device: int) -> tuple[int, object]:
        cuda = _cupy().cuda
        try:
            with cuda.Device(device):
                memory = cuda.alloc(nbytes)
        except (MemoryError, RuntimeError) as error:
            raise DeviceError.at("cupy.cuda.alloc", "memory", str(error)) from error
        return memory.ptr, memory

    def plainly_on(self, arrays: list[Any], device: int | None) -> bool:
        for x in arrays:
            data = x.data
            whole = data.ptr == data.mem.ptr and x.flags.c_contiguous and x.nbytes <= data.mem.size
            if not (whole and data.ptr and data.ptr % 16 == 0 and data.device_id == device and x.dtype in NUMBERS):
                return False
        return True

    def wrap(self, view: View, stream: Stream | None) -> Any:
        cupy = _cupy()
        low, high = view.extent or view.span
        kind = _readonly_memory() if view.readonly else cupy.cuda.UnownedMemory
        pointer = cupy.cuda.MemoryPointer(kind(low, high - low, view.owner, view.device), view.ptr - low)
        return cupy.ndarray(view.shape, view.dtype, pointer, view.strides)


CUPY = _CuPy()


@functools.cache
def installed() -> bool:
    """False without CuPy. A CuPy that is there but does not import is an error."""
    try:
        _cupy()
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "cupy":
            return False
        raise DeviceError.at("cupy", "a CuPy that imports", str(error).strip(), driver.INSTALL_HINT) from error
    return True
