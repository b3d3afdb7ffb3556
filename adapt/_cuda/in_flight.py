"""Work that may not have finished, and that its arrays' own streams know nothing of.

Each entry keeps memory alive until its work is done, and lets later work on the same addresses wait for it.
"""

import collections
import threading
from typing import Any, NamedTuple

from adapt._cuda import driver, streams

_NOT_READY = 600


class Access(NamedTuple):
    """A range of addresses that some work reads, or may write."""

    low: int
    high: int
    writes: bool


Accesses = tuple[Access, ...]


class _Queue:
    """The unfinished work of one stream."""

    def __init__(self) -> None:
        self.entries: collections.deque[tuple[Any, Accesses, object]] = collections.deque()
        """Oldest first: an event, what the work touches, and what must live until the event has happened."""
        self.latest: dict[Accesses, Any] = {}
        """The last event for each set of accesses, oldest first, so that a search need not pass every repeat."""


queues: dict[tuple[int, int], _Queue] = {}
"""By stream and device. Empty when nothing is in flight."""
_lock = threading.RLock()


def hold(objects: object, stream: int, device: int, accesses: Accesses = ()) -> None:
    """Keeps `objects` alive until the work now queued on the stream has finished."""
    event = streams.record(stream, device)
    with _lock:
        queue = queues.setdefault((stream, device), _Queue())
        queue.entries.append((event, accesses, objects))
        queue.latest.pop(accesses, None)
        queue.latest[accesses] = event


def follow(accesses: Accesses, stream: int, device: int) -> None:
    """Makes a stream wait for the work on other streams that writes what it touches, or touches what it writes."""
    with _lock:
        for key, queue in queues.items():
            for earlier, event in reversed(queue.latest.items()) if key != (stream, device) else ():
                if _conflict(earlier, accesses):
                    driver.call("cuStreamWaitEvent", stream, event, 0)
                    break


def _conflict(first: Accesses, second: Accesses) -> bool:
    return any(_overlap([a for a in one if a.writes], other) for one, other in ((first, second), (second, first)))


def _overlap(first: list[Access], second: Accesses) -> bool:
    reach = [0, 0]
    for low, high, side in sorted((a.low, a.high, side) for side, own in enumerate((first, second)) for a in own):
        if low < reach[1 - side]:
            return True
        reach[side] = max(reach[side], high)
    return False


def release_finished(stream: int = 0) -> None:
    """Lets go of whatever was held for work that has finished, unless `stream`, the caller's, is being captured."""
    if not queues or streams.is_capturing(stream):
        return
    api, finished = driver.api(), []
    # Another stream may be being captured, and asking about an event would void that.
    with _lock, driver.beside_captures():
        for key, queue in list(queues.items()):
            while queue.entries and api.cuEventQuery(queue.entries[0][0])[0] != _NOT_READY:
                event, accesses, objects = queue.entries.popleft()
                if queue.latest[accesses] is event:
                    del queue.latest[accesses]
                api.cuEventDestroy(event)
                finished.append(objects)  # so that their destructors run outside the lock
            if not queue.entries:
                del queues[key]
