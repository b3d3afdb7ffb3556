"""Numba's streams, events and device queries, without a GPU. A launch on the CPU has finished when it returns."""

import asyncio
import contextlib
import os
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, NoReturn, Self

from adapt._arrays.libraries.cpu_device_arrays import no_meaning
from adapt._compile.numba_compiler import HOST_CC
from adapt._cuda.limits import MAX_BLOCK, MAX_GRID, MAX_THREADS
from adapt._errors import DeviceError
from adapt._launch.on_cpu import MOST_SHARED

__all__ = [
    "close", "cuda_error", "current_context", "default_stream", "defer_cleanup", "detect", "event",
    "event_elapsed_time", "external_stream", "get_current_device", "gpus", "is_available", "is_bfloat16_supported",
    "is_float16_supported", "is_fp8_supported", "legacy_default_stream", "list_devices", "per_thread_default_stream",
    "profile_start", "profile_stop", "profiling", "require_context", "select_device", "stream", "synchronize",
]  # fmt: skip

WITH_NO_MEANING = (
    "compile_for_current_device", "compile_ptx_for_current_device", "open_ipc_array", "set_memory_manager",
)  # fmt: skip


def refusing(name: str) -> Callable[..., NoReturn]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise no_meaning(f"cuda.{name}")

    return refuse


class NoSuchAttribute(DeviceError, AttributeError):
    """Something that only a GPU has."""


class _OnTheCpu:
    def __getattr__(self, name: str) -> NoReturn:
        raise NoSuchAttribute.of(no_meaning(f"{type(self).__name__}.{name}").problems)


class Stream(_OnTheCpu):
    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, 0

    def __int__(self) -> int:
        return 0

    def synchronize(self) -> None:
        pass

    def query(self) -> bool:
        return True

    @contextlib.contextmanager
    def auto_synchronize(self) -> Iterator[Self]:
        yield self

    def add_callback(self, callback: Callable[[Self, int, Any], object], arg: Any = None) -> None:
        callback(self, 0, arg)

    def async_done(self) -> "asyncio.Future[Self]":
        future: asyncio.Future[Self] = asyncio.get_running_loop().create_future()
        future.set_result(self)
        return future


class Event(_OnTheCpu):
    def __init__(self, timing: bool = True) -> None:
        self._timing = timing
        self._seconds: float | None = None

    def record(self, stream: Any = 0) -> None:
        self._seconds = time.perf_counter()

    def query(self) -> bool:
        return True

    def synchronize(self) -> None:
        pass

    def wait(self, stream: Any = 0) -> None:
        pass

    def elapsed_time(self, evtend: "Event") -> float:
        """In milliseconds."""
        if self._seconds is None or evtend._seconds is None or not (self._timing and evtend._timing):
            raise DeviceError.at("elapsed_time", "two events that were made with timing, and recorded", "others")
        return 1000 * (evtend._seconds - self._seconds)


class Device(_OnTheCpu):
    """The CPU, with the limits of its launches and the compute capability whose code it runs."""

    id = 0
    name = "CPU"
    compute_capability = HOST_CC
    COMPUTE_CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MINOR = HOST_CC
    WARP_SIZE = 32
    MAX_THREADS_PER_BLOCK = MAX_THREADS_PER_MULTIPROCESSOR = MAX_THREADS_PER_MULTI_PROCESSOR = MAX_THREADS
    MAX_BLOCK_DIM_X, MAX_BLOCK_DIM_Y, MAX_BLOCK_DIM_Z = MAX_BLOCK
    MAX_GRID_DIM_X, MAX_GRID_DIM_Y, MAX_GRID_DIM_Z = MAX_GRID
    MAX_SHARED_MEMORY_PER_BLOCK = 48 * 1024
    MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = MOST_SHARED
    TOTAL_CONSTANT_MEMORY = 64 * 1024
    supports_float16, supports_bfloat16 = True, False

    @property
    def MULTIPROCESSOR_COUNT(self) -> int:
        return len(os.sched_getaffinity(0))

    def reset(self) -> None:
        pass

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        pass

    def __repr__(self) -> str:
        return "<the CPU, as CUDA device 0>"


class MemoryInfo(NamedTuple):
    free: int
    total: int


class Context(_OnTheCpu):
    device = Device()

    def get_memory_info(self) -> MemoryInfo:
        return MemoryInfo(*(os.sysconf("SC_PAGE_SIZE") * os.sysconf(n) for n in ("SC_AVPHYS_PAGES", "SC_PHYS_PAGES")))

    def synchronize(self) -> None:
        pass

    def reset(self) -> None:
        pass


class _Devices(tuple[Device, ...]):
    current = Context.device


gpus = _Devices([Context.device])
stream = default_stream = legacy_default_stream = per_thread_default_stream = Stream
event = Event
event_elapsed_time = Event.elapsed_time


def external_stream(ptr: int) -> Stream:
    if ptr:
        raise no_meaning("cuda.external_stream")
    return Stream()


def get_current_device() -> Device:
    return Context.device


def list_devices() -> _Devices:
    return gpus


def select_device(device_id: int) -> Device:
    if device_id != 0:
        raise DeviceError.at("select_device", "device 0, which is the CPU", repr(device_id))
    return Context.device


def current_context(devnum: int | None = None) -> Context:
    select_device(devnum or 0)
    return Context()


def detect() -> bool:
    print(f"Found 1 CUDA devices\nid 0: the CPU, {Context.device.MULTIPROCESSOR_COUNT} cores, by adapt")
    return True


def require_context(function: Any) -> Any:
    return function


def _nothing() -> None:
    pass


def _yes() -> bool:
    return True


def _no() -> bool:
    return False


synchronize = close = cuda_error = profile_start = profile_stop = _nothing
is_available = is_float16_supported = _yes
is_bfloat16_supported = is_fp8_supported = _no  # there is no arithmetic in either
defer_cleanup = profiling = contextlib.nullcontext
