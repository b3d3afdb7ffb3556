"""A launch on the CPU."""

from collections.abc import Sequence

from adapt._compile import exceptions
from adapt._cuda.devices import HOST
from adapt._errors import LaunchError
from adapt._launch.flatten import Flat
from adapt._launch.geometry import Geometry
from adapt._launch.route import Route

_MOST_SHARED = 227 * 1024  # that of the GPUs with the most


class CpuLaunch:
    """A route with a grid and block, ready for arguments."""

    device = HOST

    def __init__(self, route: Route, geometry: Geometry) -> None:
        self.route, self.kernel, self.shared = route, route.program.for_host(), geometry.shared
        route.captured_on(HOST)
        if geometry.grid and geometry.block:
            self.grid, self.block = geometry.grid, geometry.block
        else:
            assert geometry.shape is not None
            self.grid, self.block = self.kernel.cover(geometry.shape)
        if self.shared > _MOST_SHARED:
            raise LaunchError.at("shared_bytes", f"at most {_MOST_SHARED}", str(self.shared))

    def __call__(self, flats: Sequence[Flat]) -> None:
        self.run(self.route.pack(flats))

    def run(self, params: bytes) -> None:
        if fault := self.kernel.run(params, self.grid, self.block, self.shared):
            raise exceptions.decode(fault.status, self.route.name, fault.block, fault.thread)
