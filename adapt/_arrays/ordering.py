"""Queues work on GPU arrays in the right order with all else that is done to them, and for as long as they live."""

import functools
from collections.abc import Callable, Iterable

from adapt._arrays.view import View
from adapt._cuda import driver, in_flight, streams
from adapt._cuda.function import StreamFinder
from adapt._cuda.in_flight import Access, Accesses
from adapt._cuda.streams import Stream
from adapt._memo import interned


def stream_finder(view: View) -> StreamFinder | None:
    """None for an array whose own stream does not protect its memory. Arrays on one stream get the same object."""
    if not view.stream_ordered:
        return None
    if view.stream is not None:
        return always(view.stream)
    return interned((view.library, view.device), view.library.stream_finder, view.device)


def always(stream: int) -> StreamFinder:
    return interned((always, stream), lambda: lambda: stream)


def common_stream(*finders: StreamFinder | None) -> StreamFinder | None:
    distinct = [finder for finder in set(finders) if finder]
    if None in finders:
        return None

    def agreed() -> int | None:
        found = {find() for find in distinct}
        return found.pop() if len(found) == 1 else None

    return agreed if len(distinct) > 1 else distinct[0] if distinct else always(0)


class GpuArrays:
    """The GPU arrays of a launch or a graph. The first one gives the stream where the user names none."""

    def __init__(self, views: list[View], written: Callable[[], Iterable[View]]) -> None:
        """`written` gives those that the work may write. It is called only if two streams are involved."""
        self.views, self.written = views, written
        self.stream_ordered = all(view.stream_ordered for view in views)
        self._one_for_each_stream = list({(view.library, view.stream): view for view in views}.values())

    def streams(self) -> list[int]:
        """Those on which work on the arrays may be pending now, in the order of the arrays."""
        return list(dict.fromkeys(view.current_stream() for view in self._one_for_each_stream))

    @functools.cached_property
    def accesses(self) -> Accesses:
        written = set(self.written())
        return tuple(dict.fromkeys(Access(*view.span, view in written) for view in self.views))


def choose(given: Stream | None, own: list[int]) -> int:
    """The stream given, or else the first of the arrays' own. One that is being captured goes before the others."""
    if given is not None:
        return given.handle
    return next(filter(streams.is_capturing, own), own[0]) if len(own) > 1 else own[0] if own else 0


def run_ordered(
    work: Callable[[int], None],
    device: int,
    given: Stream | None,
    arrays: GpuArrays,
    owners: object,
    is_copy: bool = False,
) -> None:
    """Queues work after all that is pending on the arrays, and keeps `owners` for as long as it needs them.

    The arrays' own streams then wait for it, unless it is a launch on a stream that the user has named.
    """
    with driver.on(device):
        own = arrays.streams()
        stream = choose(given, own)
        others = [other for other in own if other != stream]
        captured = list(filter(streams.is_capturing, [stream, *others]))
        if captured:
            # The work will run when the graph does, and a capture may not wait for anything outside it.
            unordered = [other for other in others if other in captured]
        else:
            # An event on the default stream would wait for every ordinary stream, and keep them from overlapping.
            unordered = [other for other in others if not streams.wait_for_each_other(other, stream)]
            in_flight.release_finished()
            if in_flight.queues.keys() - {(stream, device)}:
                in_flight.follow(arrays.accesses, stream, device)
        for other in unordered:
            streams.order((other, device), (stream, device))
        work(stream)
        if given is None or is_copy:
            for other in unordered:
                streams.order((stream, device), (other, device))
        if not captured and (others or not arrays.stream_ordered):
            in_flight.hold(owners, stream, device, arrays.accesses)
            note_uses(arrays.views, given or Stream(stream, None))


def note_uses(views: list[View], stream: Stream) -> None:
    """Tells each library of work on its arrays that is queued on a stream other than its current one."""
    for library in dict.fromkeys(view.library for view in views):
        own = [view for view in views if view.library is library]
        if own[0].current_stream() != stream.handle:
            library.note_use(own, stream)
