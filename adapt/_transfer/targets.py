"""What a built-in `to=` means."""

from typing import Any, NamedTuple

from adapt._arrays.detect import library_of_type
from adapt._arrays.libraries import cupy_arrays, numba_arrays
from adapt._arrays.libraries.cupy_arrays import CUPY
from adapt._arrays.libraries.numpy_arrays import NUMPY
from adapt._arrays.libraries.torch_arrays import TORCH
from adapt._arrays.library import TargetLibrary
from adapt._cuda import devices
from adapt._cuda.devices import HOST


class Target(NamedTuple):
    library: TargetLibrary
    device: int | None
    """None leaves each array on its own device."""


HOST_TARGET = Target(NUMPY, HOST)


def built_in(to: Any) -> Target | None:
    """None for anything that could only be a user's own target."""
    if isinstance(to, str):
        device = devices.parse(to, "to")
        if device == HOST:
            return HOST_TARGET
        return Target(CUPY if cupy_arrays.installed() else numba_arrays.preferred(), device)
    if isinstance(to, type):
        library = library_of_type(to)
        if not isinstance(library, TargetLibrary):
            return None
        return Target(library, None if library is TORCH else HOST if library is NUMPY else devices.gpu(None, "to"))
    match type(to).__module__.partition(".")[0], type(to).__name__:
        case "cupy", "Device":
            return Target(CUPY, devices.gpu(to.id, "to"))
        case "torch", "device":
            return Target(TORCH, HOST if to.type == "cpu" else devices.parse(str(to), "to"))
    return None
