"""Turns launches into a CUDA graph."""

from collections.abc import Callable
from typing import Any

from adapt._cuda import driver, streams


class _Executable:
    def __init__(self, graph: Any, device: int) -> None:
        self._handle = driver.call("cuGraphInstantiate", graph, 0)
        driver.release_with(self, device, "cuGraphExecDestroy", self._handle)

    def __call__(self, stream: int) -> None:
        driver.call("cuGraphLaunch", self._handle, stream)


def capture(enqueue: Callable[[int], None], device: int) -> Callable[[int], None]:
    """A function that puts on a stream, in one call, all that `enqueue` would. It needs the GPU to be current."""
    # In any stricter mode, an array that the garbage collector freed meanwhile would void the capture.
    relaxed = driver.api().CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED
    with driver.on(device):
        stream = streams.create(device)
        try:
            driver.call("cuStreamBeginCapture", stream, relaxed)
            try:
                enqueue(stream)
            except BaseException:
                status, graph = driver.api().cuStreamEndCapture(stream)
                if not status:
                    driver.call("cuGraphDestroy", graph)
                raise
            graph = driver.call("cuStreamEndCapture", stream)
            try:
                return _Executable(graph, device)
            finally:
                driver.call("cuGraphDestroy", graph)
        finally:
            driver.call("cuStreamDestroy", stream)
