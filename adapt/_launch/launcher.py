"""`k[grid, block]` and `k.over(shape)`: a kernel with its launch shape, waiting for arguments."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, ParamSpec, Self

from adapt._cuda import streams
from adapt._cuda.devices import HOST
from adapt._errors import LaunchError, Unusable
from adapt._launch import direct
from adapt._launch.flatten import Flat
from adapt._launch.geometry import Geometry
from adapt._launch.on_cpu import CpuLaunch
from adapt._launch.on_gpu import GpuLaunch
from adapt._launch.recording import Step, is_recording, recording
from adapt._launch.route import Route
from adapt._launch.specialisations import Specialisations

P = ParamSpec("P")
_MOST_SHORTCUTS = 64


class Launcher(Generic[P]):
    """Call it with the kernel's arguments."""

    def __init__(self, kernel: Specialisations, geometry: Geometry, stream: object, maker: Callable[..., Any]) -> None:
        self._recipe = maker, (None, geometry, stream)
        self._kernel, self._geometry, self._stream = kernel, geometry, parse_stream(stream)
        self.forget()
        kernel.launchers.add(self)

    def forget(self) -> None:
        """Drops all that earlier launches have left, once the kernel has changed."""
        self._positional = self._kernel.parameters.positional
        self._launches: dict[tuple[Any, ...], CpuLaunch | GpuLaunch] = {}
        self._shortcuts: dict[tuple[Any, ...], Callable[[Sequence[Any]], bool] | None] = {}
        self._repeat: Callable[[Sequence[Any]], bool] | None = None
        """The shortcut for the latest launch."""

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> None:
        values: tuple[Any, ...] = args
        if kwargs or len(args) != self._positional:
            self._kernel.refresh()
            values = self._kernel.parameters.bind(args, kwargs)
        if (repeat := self._repeat) and not recording and repeat(values):
            return
        if self._kernel.refresh():
            values = self._kernel.parameters.bind(args, kwargs)
        flats, route = self._kernel.read(values)
        if not (launch := self._launch_for(flats, route)):
            return
        if recording and is_recording():
            Step(launch, flats)()
        else:
            launch(flats)
            self._repeat = self._shortcut(launch, values, flats) if isinstance(launch, GpuLaunch) else None

    def bind(self, *args: P.args, **kwargs: P.kwargs) -> Callable[[], None]:
        """Checks, compiles and packs once. Calling the result launches.

        Scalars, pointers and the code are frozen as they are now, and the arrays are kept alive.

        Raises:
            LaunchError: A GPU launch would have to copy a host array.
        """
        self._kernel.refresh()
        flats, route = self._kernel.read(self._kernel.parameters.bind(args, kwargs))
        if not (launch := self._launch_for(flats, route)):
            return lambda: None
        step = Step(launch, flats)
        if isinstance(launch, GpuLaunch) and not step.resizable:
            return direct.bound(launch, step.params, flats, step)
        return step

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _shortcut(self, launch: GpuLaunch, values: tuple[Any, ...], flats: list[Flat]) -> Any:
        key = launch, *[(flat.streams, not flat.snapshot) for flat in flats], *map(type, values)
        try:
            return self._shortcuts[key]
        except KeyError:
            if len(self._shortcuts) >= _MOST_SHORTCUTS:
                self._shortcuts.clear()
            return self._shortcuts.setdefault(key, direct.repeater(launch, self._kernel.parameters, values, flats))

    def _launch_for(self, flats: list[Flat], route: Route) -> CpuLaunch | GpuLaunch | None:
        device = route.device(flats, self._kernel.settings.on)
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


def parse_stream(stream: object) -> streams.Stream | None:
    try:
        return streams.parse(stream)
    except Unusable as fault:
        raise LaunchError.at("stream", fault.expected, fault.got) from None
