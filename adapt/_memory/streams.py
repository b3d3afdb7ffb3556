"""Streams: naming them, ordering them with events, and keeping memory alive until they are done with it."""

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from adapt._memory import driver
from adapt._memory.view import Unusable, View

_LEGACY, _PER_THREAD = 1, 2
_DISABLE_TIMING = 2
_NOT_READY = 600


class Stream(NamedTuple):
    handle: int
    owner: object


def normalise(handle: int) -> int:
    """The legacy default stream has two handles. Using only 0 lets equal streams compare equal."""
    return 0 if handle == _LEGACY else handle


def parse(stream: Any) -> Stream | None:
    """Takes None, a raw handle, or a stream of CuPy, Numba, torch or any library with `__cuda_stream__`."""
    if stream is None:
        return None
    if (protocol := getattr(stream, "__cuda_stream__", None)) is not None:
        _, handle = protocol() if callable(protocol) else protocol
    elif hasattr(stream, "cuda_stream"):
        handle = stream.cuda_stream
    elif type(stream).__module__.startswith("cupy") and hasattr(stream, "ptr"):
        handle = stream.ptr
    elif type(stream) is int and 0 <= stream < 2**64:
        handle = stream
    else:
        raise Unusable("a CuPy, Numba or torch stream, an object with __cuda_stream__, or 0", repr(stream))
    return Stream(normalise(int(handle)), stream)


def belongs_to(stream: int, device: int) -> bool:
    if stream <= _PER_THREAD:
        return True
    with driver.on(device):
        return int(driver.call("cuStreamGetCtx", stream)) == driver.primary_context(device)


def _record(stream: int, device: int) -> Any:
    with driver.on(device):
        event = driver.call("cuEventCreate", _DISABLE_TIMING)
        try:
            driver.call("cuEventRecord", event, stream)
        except BaseException:
            driver.call("cuEventDestroy", event)
            raise
    return event


def order(first: tuple[int, int], then: tuple[int, int]) -> None:
    """Makes one (stream, device) wait for the work now queued on another. The host does not wait."""
    if first == then:
        return
    event = _record(*first)
    try:
        with driver.on(then[1]):
            driver.call("cuStreamWaitEvent", then[0], event, 0)
    finally:
        driver.call("cuEventDestroy", event)


in_flight: dict[tuple[int, int], list[tuple[Any, object]]] = {}
"""For each (stream, device), oldest first: an event, and what must live until it has happened."""
_lock = threading.RLock()


def hold(objects: object, stream: int, device: int) -> None:
    """Keeps `objects` alive until the work now queued on the stream has finished."""
    event = _record(stream, device)
    with _lock:
        in_flight.setdefault((stream, device), []).append((event, objects))


def release_finished() -> None:
    """Lets go of whatever was held for work that has finished."""
    with _lock:
        for key, held in list(in_flight.items()):
            while held and driver.api().cuEventQuery(held[0][0])[0] != _NOT_READY:
                driver.api().cuEventDestroy(held.pop(0)[0])
            if not held:
                in_flight.pop(key, None)


def follow_in_flight(stream: int, device: int) -> None:
    """Orders a stream after the work that adapt has put on streams that the arrays know nothing of."""
    with _lock:
        for key, held in in_flight.items():
            if key != (stream, device) and held:
                driver.call("cuStreamWaitEvent", stream, held[-1][0], 0)


def one_for_each(views: Iterable[View]) -> list[View]:
    """One array for each stream that they are on, in the order that the streams first appear."""
    return list({(view.library, view.stream): view for view in views}.values())


def choose(given: Stream | None, sources: Sequence[View]) -> int:
    return given.handle if given else sources[0].current_stream() if sources else 0


def run_ordered(
    work: Callable[[int], None], device: int, given: Stream | None, sources: Sequence[View], owners: object
) -> None:
    """Queues work after all that is pending on the arrays in `sources`, and keeps `owners` for as long as it needs."""
    stream = choose(given, sources)
    others = {view.current_stream() for view in sources} - {stream}
    with driver.on(device):
        for other in others:
            order((other, device), (stream, device))
        work(stream)
        if given is None:
            # The user named no stream, so cannot be expected to wait for this one.
            for other in others:
                order((stream, device), (other, device))
        if in_flight:
            release_finished()
        if (given is not None and others) or not all(view.library.stream_ordered for view in sources):
            hold(owners, stream, device)
