"""A launch on a GPU: the choice of a stream, its ordering with the arrays' own, and copies of host arrays."""

import functools
import math
import warnings
import weakref
from collections.abc import Sequence

from adapt._arrays import ordering
from adapt._arrays.libraries.numba_arrays import NUMBA
from adapt._arrays.libraries.numpy_arrays import NUMPY
from adapt._arrays.ordering import GpuArrays
from adapt._arrays.view import View
from adapt._compile import exceptions
from adapt._compile.program import Leaf, Program
from adapt._cuda import driver, in_flight, streams
from adapt._cuda.devices import device_name
from adapt._cuda.function import Function
from adapt._cuda.streams import Stream
from adapt._errors import LaunchError, TransferWarning
from adapt._launch import geometry as geometries
from adapt._launch.flatten import Flat
from adapt._launch.geometry import Geometry
from adapt._launch.route import OLD_PARAMETER_BYTES, Route
from adapt._transfer import overlap
from adapt._transfer.targets import HOST_TARGET, Target
from adapt._transfer.transfer import transfer

_loaded: weakref.WeakKeyDictionary[Program, dict[int, Function]] = weakref.WeakKeyDictionary()


def loaded_functions(program: Program) -> list[Function]:
    return list(_loaded.get(program, {}).values())


def check_stream(stream: Stream | None, device: int) -> None:
    if stream is not None and not streams.belongs_to(stream.handle, device):
        raise LaunchError.at("stream", f"a stream of {device_name(device)}", "one of another GPU")


class GpuLaunch:
    """A route with a device, grid, block and stream, ready for arguments."""

    def __init__(
        self, route: Route, geometry: Geometry, device: int, stream: Stream | None, flats: Sequence[Flat]
    ) -> None:
        self.route, self.device, self.stream, self.shared = route, device, stream, geometry.shared
        program, cc = route.program, driver.compute_capability(device)
        if cc < (7, 0):
            route.check_size(flats, OLD_PARAMETER_BYTES)
        loaded = _loaded.setdefault(program, {})
        if device not in loaded:
            loaded.setdefault(device, Function(program.for_gpu(cc), device, program.abi.parameters))
        self.function = function = loaded[device]
        self.captured = route.captured_on(device)
        """The device arrays that the kernel reads as globals. Their addresses are part of its code."""
        if geometry.grid and geometry.block:
            self.grid, self.block = geometry.grid, geometry.block
        else:
            assert geometry.shape is not None
            self.grid, self.block = geometries.cover_on_gpu(geometry.shape, function.most_threads)
        if math.prod(self.block) > function.most_threads:
            expected = f"at most {function.most_threads} threads, for this kernel's registers and launch bounds"
            raise LaunchError.at("block", expected, str(math.prod(self.block)))
        if self.shared > function.most_shared:
            raise LaunchError.at("shared_bytes", f"at most {function.most_shared}", str(self.shared))
        check_stream(stream, device)
        function.allow_shared(self.shared)

    def __call__(self, flats: Sequence[Flat]) -> None:
        if self.route.on_host:
            self._with_copies(flats)
        else:
            self.run(self.route.pack(flats), self.arrays(flats), flats)

    def arrays(self, flats: Sequence[Flat]) -> GpuArrays:
        """Those that the kernel reads, after the first of its arguments' GPU arrays, which gives the stream."""
        route, captured = self.route, self.captured
        first = [flats[argument].leaves[index] for argument, index in route.gpus.values()]

        def written() -> list[View]:
            leaves = route.program.maybe_written.intersection(route.on_gpu)
            return [route.leaf(flats, leaf) for leaf in leaves] + [view for view in captured if not view.readonly]

        return GpuArrays([*first, *(route.leaf(flats, leaf) for leaf in route.on_gpu), *captured], written)

    def run(self, params: bytes, arrays: GpuArrays, owners: object) -> None:
        ordering.run_ordered(functools.partial(self.enqueue, params), self.device, self.stream, arrays, (self, owners))

    def enqueue(self, params: bytes, stream: int) -> None:
        if self.function.fault_globals:
            self._refuse_capture(stream, "a debug=True kernel, which is waited for", "Capture it without debug.")
        if fault := self.function.launch(params, self.grid, self.block, self.shared, stream):
            raise exceptions.decode(fault[0], self.route.name, tuple(fault[1:4]), tuple(fault[4:]))

    def _refuse_capture(self, stream: int, got: str, fix: str) -> None:
        if streams.is_capturing(stream):
            raise LaunchError.at(self.route.name, "a launch that a stream capture can record", got, fix)

    def _with_copies(self, flats: Sequence[Flat]) -> None:
        route, arrays = self.route, self.arrays(flats)
        views = [route.leaf(flats, leaf) for leaf in route.on_host]
        paths = [route.path(flats, leaf) for leaf in route.on_host]
        names = ", ".join(paths[:20]) + f" and {len(paths) - 20} more" * (len(paths) > 20)
        stream = Stream(ordering.choose(self.stream, arrays.streams()), None)
        self._refuse_capture(stream.handle, f"one that copies {names}", 'Move them first, with adapt(obj, to="cuda").')
        message = f"{route.name} copies {names} to {device_name(self.device)} at every launch"
        warnings.warn(f'{message}. Move them once, with adapt(obj, to="cuda").', TransferWarning, stacklevel=4)

        groups = overlap.groups(views, range(len(views)))
        moved = transfer(views, paths, groups, Target(NUMBA, self.device), stream)
        copies: dict[Leaf, View] = {leaf: moved[index] for index, leaf in enumerate(route.on_host)}
        parts = [
            route.program.abi.pack(at, [copies.get((at, i)) or route.leaf(flats, (at, i)) for i in range(len(passed))])
            for at, passed in enumerate(route.passed)
        ]
        self.run(b"".join(parts), arrays, flats)

        written = route.program.maybe_written.difference(route.readonly)
        back = [index for index, leaf in enumerate(route.on_host) if leaf in written]
        results = [moved[index] for index in range(len(views))]
        for index, result in transfer(results, paths, overlap.groups(results, back), HOST_TARGET, stream).items():
            # Element by element, so that whatever lies between a view's elements stays as it is.
            NUMPY.wrap(views[index])[...] = NUMPY.wrap(result)
        if not back:
            with driver.on(self.device):
                driver.call("cuStreamSynchronize", stream.handle)
        in_flight.release_finished()
