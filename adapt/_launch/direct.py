"""The short way to the driver, for a GPU launch that is like the one before and has only one stream to mind.

Every call here is paid at every launch, which is why some code of `on_gpu` and `streams` has a terse twin in it.
"""

import functools
import struct
from collections.abc import Callable, Sequence
from typing import Any

from adapt._abi.arg_types import ScalarType
from adapt._cuda import driver
from adapt._cuda.function import Buffer
from adapt._cuda.in_flight import queues, release_finished
from adapt._launch.flatten import Flat, stream_source
from adapt._launch.on_gpu import GpuLaunch
from adapt._launch.parameters import Parameters
from adapt._launch.recall import by_identity
from adapt._launch.recording import recording
from adapt._launch.route import Route

# No context is current, or another GPU's. Asking first would cost as much as all else that a bound launch adds.
WRONG_CONTEXT = (201, 400, 709)


class _Unlike(Exception):
    """An argument is not of the kind that the shortcut was made for."""


def repeater(launch: GpuLaunch, parameters: Parameters, args: Sequence[Any], flats: Sequence[Flat]) -> Any:
    """A function that launches on arguments like these and returns True, or does nothing. None if there can be none."""
    current_stream = _stream_finder(launch, flats)
    if current_stream is None or not launch.route.gpus:
        return None
    packers = [
        _number_packer(launch.route, parameters, at, arg, flat) or _packer(launch.route, parameters, at, flat)
        for at, (arg, flat) in enumerate(zip(args, flats, strict=True))
    ]
    send, spare, layout = _sender(launch), launch.function.spare_buffers, launch.function.parameters
    watch: Any = launch.route.program.watch

    def repeat(args: Sequence[Any]) -> bool:
        if not watch.untouched():
            return False
        params, at = b"", 0
        try:
            for arg in args:
                params += packers[at](arg)
                at += 1
        except (_Unlike, OverflowError, struct.error):
            return False
        if (stream := current_stream()) is None:
            return False
        if queues:
            release_finished(stream)
        try:
            buffer = spare.pop()
        except IndexError:
            buffer = Buffer(layout)
        buffer.bytes[:] = params
        status = send(stream, buffer.address, 0)[0]
        spare.append(buffer)
        return not status or _unless_elsewhere(status)

    return repeat


def bound(launch: GpuLaunch, params: bytes, flats: Sequence[Flat], long_way: Callable[[], None]) -> Callable[[], None]:
    current_stream = _stream_finder(launch, flats)
    if current_stream is None:
        return long_way
    send, buffer = _sender(launch), Buffer(launch.function.parameters)
    buffer.bytes[:] = params

    def bound_launch() -> None:
        if recording or (stream := current_stream()) is None:
            long_way()
            return
        if queues:
            release_finished(stream)
        if status := send(stream, buffer.address, 0)[0]:
            _unless_elsewhere(status)
            long_way()

    return bound_launch


def _unless_elsewhere(status: int) -> bool:
    if status not in WRONG_CONTEXT:
        raise driver.failure("cuLaunchKernel", status)
    return False


def _sender(launch: GpuLaunch) -> Callable[[int, int, int], Any]:
    function = launch.function
    send = functools.partial(driver.api().cuLaunchKernel, function.handle, *launch.grid, *launch.block, launch.shared)
    vars(send)["loaded"] = function  # its module is unloaded when it dies
    return send


def _stream_finder(launch: GpuLaunch, flats: Sequence[Flat]) -> Callable[[], int | None] | None:
    """A function that gives the stream that all the arrays are on at the moment, or None if there is no such stream."""
    sources = frozenset(map(stream_source, launch.captured)).union(*(flat.streams for flat in flats))
    plain = not (launch.route.on_host or launch.function.fault_globals or launch.function.cooperative)
    if not plain or not all(source.stream_ordered for source in sources):
        return None
    fixed = {stream for _, stream, _ in sources if stream is not None}
    fixed.update([launch.stream.handle] if launch.stream else [] if sources else [0])
    finders = [library.stream_finder(launch.device) for library, stream, _ in sources if stream is None]
    finders += [handle.__index__ for handle in fixed]
    if len(fixed) > 1:
        return None

    def agreed() -> int | None:
        found = {find() for find in finders}
        return found.pop() if len(found) == 1 else None

    return finders[0] if len(finders) == 1 else agreed


def _packer(route: Route, parameters: Parameters, at: int, like: Flat) -> Callable[[Any], bytes]:
    kind, streams, slot, known, read = like.kind, like.streams, route.slots[at], by_identity.by_id.get, parameters.read
    unchanged: Any = route.comparison(at, like) if like.snapshot else lambda *_: False

    def pack(arg: Any) -> bytes:
        flat = known(id(arg)) or read(at, arg)
        if flat.kind is not kind or (flat.streams is not streams and flat.streams != streams):
            raise _Unlike
        if flat.snapshot and not unchanged(arg, flat.snapshot):
            raise _Unlike
        return flat.packed.get(slot) or route.pack_one(at, flat)

    return pack


def _number_packer(route: Route, parameters: Parameters, at: int, like: Any, flat: Flat) -> Any:
    """`struct` rounds as NumPy does, and refuses at least what `narrow` refuses."""
    leaf, cls = flat.kind.layout, type(like)
    if not isinstance(leaf, ScalarType) or leaf.enum or not parameters.takes_any_number(at):
        return None
    code = leaf.dtype.char.replace("l", "q").replace("L", "Q")
    if code not in {float: "fd", int: "bBhHiIqQ", leaf.dtype.type: "?bBhHiIqQfd"}.get(cls, "?" * (cls is bool)):
        return None
    convert = struct.Struct(f"={len(route.pack_one(at, flat)) - leaf.dtype.itemsize}x{code}").pack

    def pack(arg: Any) -> bytes:
        if type(arg) is not cls:
            raise _Unlike
        return convert(arg)

    return pack
