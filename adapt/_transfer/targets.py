"""What a built-in `to=` means."""

from typing import Any, NamedTuple

from adapt._arrays.detect import library_of, library_of_type
from adapt._arrays.libraries import cupy_arrays, numba_arrays
from adapt._arrays.libraries.cupy_arrays import CUPY
from adapt._arrays.libraries.numpy_arrays import NUMPY
from adapt._arrays.library import TargetLibrary, registered
from adapt._arrays.view import View
from adapt._cuda import devices
from adapt._cuda.devices import HOST
from adapt._errors import DeviceError, Unusable


class Target(NamedTuple):
    """Where arrays are to go: the library that they will belong to, and its device."""

    library: TargetLibrary
    device: int | None
    """None leaves each array on its own device."""


HOST_TARGET = Target(NUMPY, HOST)
BUILT_IN = '"cpu", "cuda", "cuda:N", "auto", an array type, an array, a device'


def home_of(view: View) -> Target:
    """Where to put an array so that it is beside this one: in the same library, if adapt can make its arrays."""
    if isinstance(view.library, TargetLibrary):
        return Target(view.library, view.device)
    return _usual(view.device)


def beside(array: Any) -> Target | None:
    """What an array means as `to=`. None for anything else."""
    if (library := library_of(array)) is None:
        return None
    if isinstance(library, TargetLibrary) and (named := library.device_of(getattr(array, "device", None))) is not None:
        return Target(library, named)  # so that a tensor which requires grad will do
    try:
        return home_of(library.view(array))
    except Unusable as fault:
        raise DeviceError.of([fault.at("to")]) from None


def _usual(device: int) -> Target:
    if device == HOST:
        return HOST_TARGET
    return Target(CUPY if cupy_arrays.installed() else numba_arrays.preferred(), device)


def built_in(to: Any) -> Target | None:
    """None for anything that could only be a user's own target."""
    if isinstance(to, str):
        return _usual(devices.parse(to, "to"))
    if isinstance(to, type):
        library = library_of_type(to)
        return Target(library, library.default_device()) if isinstance(library, TargetLibrary) else None
    for library in registered.values():
        if isinstance(library, TargetLibrary) and (named := library.device_of(to)) is not None:
            return Target(library, named)
    return None
