"""`k[grid, block]` and `k.over(shape)`: a kernel with its launch shape, waiting for arguments."""

from typing import Any, Generic, ParamSpec

from adapt._errors import LaunchError
from adapt._launch.flatten import Flat, Kind
from adapt._launch.geometry import Geometry
from adapt._launch.on_cpu import CpuLaunch
from adapt._launch.on_gpu import GpuLaunch
from adapt._launch.specialisations import Specialisations
from adapt._memory import streams
from adapt._memory.view import HOST, Unusable

P = ParamSpec("P")


class Launcher(Generic[P]):
    """Call it with the kernel's arguments."""

    def __init__(self, kernel: Specialisations, geometry: Geometry, stream: object) -> None:
        try:
            self._stream = streams.parse(stream)
        except Unusable as fault:
            raise LaunchError.at("stream", fault.expected, fault.got) from None
        self._kernel, self._geometry = kernel, geometry
        self._launches: dict[tuple[Any, ...], CpuLaunch | GpuLaunch] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> None:
        flats = self._kernel.parameters.read(args, kwargs)
        if launch := self._launch_for(flats):
            launch(flats)

    def _launch_for(self, flats: list[Flat]) -> CpuLaunch | GpuLaunch | None:
        kinds: tuple[Kind, ...] = tuple([flat.kind for flat in flats])
        route = self._kernel.route(kinds, flats)
        device = route.device(flats, self._kernel.on)
        if launch := self._launches.get((route, device)):
            return launch
        geometry = self._geometry
        if geometry.empty:
            return None
        if device == HOST:
            launch = CpuLaunch(route, geometry)
        else:
            launch = GpuLaunch(route, geometry, device, self._stream, flats)
        if geometry.block is None and route.program.threads_cooperate:
            got = "none, for a kernel with shared memory, barriers or warp operations"
            fix = f"Its result depends on the block's shape: write {route.name}.over(shape, block=...)."
            raise LaunchError.at("block", "the block that the kernel was written for", got, fix)
        route.check_readonly(flats)
        self._launches[route, device] = launch
        return launch
