"""Calls into the CUDA driver, with its errors as `DeviceError`."""

import functools
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from adapt._errors import DeviceError

_NO_CONTEXT = 201
INSTALL_HINT = 'Install the GPU packages: pip install "adapt-structs[cu13]", or [cu12] for a CUDA 12 driver.'


@functools.cache
def api() -> Any:
    """`cuda.bindings.driver`, initialised."""
    from cuda.bindings import driver

    try:
        (status,) = driver.cuInit(0)
    except (RuntimeError, OSError) as error:
        raise DeviceError.at("driver", "a CUDA driver", f"none that loads ({error})") from error
    if status:
        raise failure("cuInit", status)
    return driver


def failure(function: str, status: Any) -> DeviceError:
    return DeviceError.at(function, "success from the CUDA driver", getattr(status, "name", str(status)))


def call(function: str, *args: Any) -> Any:
    """Calls an entry point and returns what it wrote: nothing, one value or a list."""
    status, *results = getattr(api(), function)(*args)
    if status:
        raise failure(function, status)
    return results[0] if len(results) == 1 else results


@functools.cache
def primary_context(device: int) -> int:
    """The context that CuPy, Numba and torch all share."""
    return int(call("cuDevicePrimaryCtxRetain", call("cuDeviceGet", device)))


@functools.cache
def attribute(device: int, name: str) -> int:
    key = getattr(api().CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
    return int(call("cuDeviceGetAttribute", key, call("cuDeviceGet", device)))


def name(device: int) -> str:
    """Like `NVIDIA H100, sm_90`."""
    text: bytes = call("cuDeviceGetName", 256, call("cuDeviceGet", device))
    major, minor = compute_capability(device)
    return f"{text.partition(bytes(1))[0].decode().strip()}, sm_{major}{minor}"


def compute_capability(device: int) -> tuple[int, int]:
    return attribute(device, "COMPUTE_CAPABILITY_MAJOR"), attribute(device, "COMPUTE_CAPABILITY_MINOR")


def current_gpu() -> int:
    status, device = api().cuCtxGetDevice()
    if status and status != _NO_CONTEXT:
        raise failure("cuCtxGetDevice", status)
    return 0 if status else int(device)


def device_of(ptr: int) -> int:
    key = api().CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
    return int(call("cuPointerGetAttribute", key, ptr))


@contextmanager
def on(device: int) -> Iterator[None]:
    """Makes a GPU current for a while."""
    wanted, current = primary_context(device), int(call("cuCtxGetCurrent"))
    if current == wanted:
        yield
    elif not current and device == 0:
        # GPU 0 is what a thread without a context means already, so it may stay current.
        call("cuCtxSetCurrent", wanted)
        yield
    else:
        call("cuCtxPushCurrent", wanted)
        try:
            yield
        finally:
            call("cuCtxPopCurrent")


@contextmanager
def beside_captures() -> Iterator[None]:
    """Permits calls that have no part in a stream capture, such as a free, which would otherwise void one under way."""
    before = call("cuThreadExchangeStreamCaptureMode", api().CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED)
    try:
        yield
    finally:
        call("cuThreadExchangeStreamCaptureMode", before)


def release_with(owner: object, device: int, function: str, handle: Any) -> None:
    """Has the driver destroy `handle` when `owner` is dropped. At exit the driver does that itself."""
    weakref.finalize(owner, _release, device, function, handle).atexit = False


def _release(device: int, function: str, handle: Any) -> None:
    # A context that has faulted refuses every call, and has lost its resources anyway.
    with suppress(DeviceError), on(device), beside_captures():
        call(function, handle)


class Allocation:
    """GPU memory straight from the driver, which waits for pending work before it frees any."""

    def __init__(self, nbytes: int, device: int) -> None:
        with on(device):
            self.ptr = int(call("cuMemAlloc", nbytes))
        release_with(self, device, "cuMemFree", self.ptr)
