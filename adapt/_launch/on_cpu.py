"""A launch on the CPU."""

from collections.abc import Sequence
from typing import Any

from adapt._compile import exceptions
from adapt._cuda.devices import HOST
from adapt._errors import LaunchError
from adapt._launch.geometry import Geometry
from adapt._launch.plan import LaunchPlan, Views

MOST_SHARED = 227 * 1024  # that of the GPUs with the most


class CpuLaunch:
    """A plan with a grid and block, ready for arguments."""

    device = HOST
    can_repeat = True

    def __init__(self, plan: LaunchPlan, geometry: Geometry) -> None:
        self.plan, self.kernel, self.shared = plan, plan.program.for_host(), geometry.shared
        self.captured = plan.captured_on(HOST)
        self.grid, self.block = geometry.grid_and_block(self.kernel.cover)
        if self.shared > MOST_SHARED:
            raise LaunchError.at("shared_bytes", f"at most {MOST_SHARED}", str(self.shared))

    def repeat(self, args: Sequence[Any]) -> bool:
        """Launches and returns True, if the arguments fit the same plan and nothing else has changed."""
        plan, views = self.plan, Views() if self.plan.needs_views else None
        if not (plan.program.watch and plan.program.watch.untouched() and (packed := plan.pack(args, views))):
            return False
        if is_here := plan.device() == HOST:
            if packed[3]:
                plan.note_writes(packed[3])
            self.run(packed[0], views)
        return is_here

    def run(self, params: bytes, views: Views | None) -> None:
        if fault := self.kernel.run(params, self.grid, self.block, self.shared):
            raise exceptions.decode(fault.status, self.plan.name, fault.block, fault.thread)
