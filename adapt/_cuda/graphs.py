"""Turns launches into a CUDA graph."""

import contextlib
import functools
from collections.abc import Callable

from adapt._cuda import driver, streams


def capture(enqueue: Callable[[int], None], device: int) -> Callable[[int], None]:
    """A function that puts on a stream, in one call, all that `enqueue` would. It needs the GPU to be current."""
    # In any stricter mode, an array that the garbage collector freed meanwhile would void the capture.
    relaxed = driver.api().CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED
    with driver.on(device), contextlib.ExitStack() as cleanup:
        stream = streams.create(device)
        cleanup.callback(driver.call, "cuStreamDestroy", stream)
        driver.call("cuStreamBeginCapture", stream, relaxed)
        try:
            enqueue(stream)
        finally:
            status, graph = driver.api().cuStreamEndCapture(stream)
            if not status:
                cleanup.callback(driver.call, "cuGraphDestroy", graph)
        if status:
            raise driver.failure("cuStreamEndCapture", status)
        executable = driver.call("cuGraphInstantiate", graph, 0)
    launch = functools.partial(driver.call, "cuGraphLaunch", executable)
    driver.release_with(launch, device, "cuGraphExecDestroy", executable)
    return launch
