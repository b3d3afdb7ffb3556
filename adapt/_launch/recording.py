"""A launch with its arguments packed, and the threads that are collecting such launches instead of running them."""

import threading
from collections.abc import Callable, Sequence
from typing import NoReturn

from adapt._arrays.libraries.numpy_arrays import NUMPY
from adapt._arrays.ordering import GpuArrays, stream_finder
from adapt._cuda.devices import HOST, device_name
from adapt._errors import LaunchError, Problem
from adapt._launch.on_cpu import CpuLaunch
from adapt._launch.on_gpu import GpuLaunch
from adapt._launch.plan import Views
from adapt._tree.paths import Keys


class PackedLaunch:
    """One launch with its arguments already packed. It keeps their arrays alive."""

    def __init__(self, launch: CpuLaunch | GpuLaunch, params: bytes, views: Views) -> None:
        plan = launch.plan
        if launch.device != HOST and plan.on_host:
            expected = f"an array on {device_name(launch.device)}"
            fix = 'bind() and graph() never copy. Move them first, with adapt(obj, to="cuda").'
            raise LaunchError.of([Problem(plan.paths[keys], expected, "a host array") for keys in plan.on_host], fix)
        self.launch, self.params, self._views = launch, params, views
        self.arrays = launch.arrays(views) if isinstance(launch, GpuLaunch) else GpuArrays([], list)
        passed = [(keys, views[keys]) for keys in plan.on_host + plan.on_gpu]
        self._tensors = [(keys, view) for keys, view in passed if view.library.resizable]
        self._numpy_arrays = [(keys, view, NUMPY.watcher(view.owner)) for keys, view in passed if view.library is NUMPY]
        self.resizable = bool(self._tensors or self._numpy_arrays)

    def check(self) -> None:
        """Refuses to go on if an array no longer has the memory that was packed, or may no longer be written."""
        plan = self.launch.plan
        for keys, view in self._tensors:
            if not view.library.still_holds(view):
                raise self._freed(keys)
        for keys, view, unchanged in self._numpy_arrays:
            if unchanged(view.owner):
                continue
            now = NUMPY.view(view.owner)
            if now.span != view.span or now.extent != view.extent:
                raise self._freed(keys)
            if now.readonly and keys in plan.program.written:
                raise LaunchError.at(plan.paths[keys], "an array that may be written", "a read-only one")

    def _freed(self, keys: Keys) -> LaunchError:
        fix = "Its memory has been freed, as by a resize. Bind or record the launch again."
        expected = "the memory that it had when the launch was packed"
        return LaunchError.at(self.launch.plan.paths[keys], expected, "other memory", fix)

    def __reduce__(self) -> NoReturn:
        raise LaunchError.at(self.launch.plan.name, "a kernel to pickle or copy", "a packed launch, with its pointers")

    def as_function(self) -> Callable[[], None]:
        """What `.bind` returns: `run`, but straight to the driver whenever there is only one stream to mind."""
        if not isinstance(self.launch, GpuLaunch):
            return self.run
        send, params, check = self.launch.send, self.params, self.resizable and self.check
        stream = self.launch.common_stream(*(stream_finder(self._views[keys]) for keys in self.launch.plan.ordered))

        def bound_launch() -> None:
            if check:
                check()
            if recording or not send(params, stream):
                self.run()

        return bound_launch

    def run(self) -> None:
        if record([self]):
            return
        self.check()
        if isinstance(self.launch, GpuLaunch):
            self.launch.run_ordered(self.params, self.arrays)
        else:
            self.launch.run(self.params, self._views)


recording: dict[int, list[list[PackedLaunch]]] = {}
"""For each thread that is inside `with graph()`, the steps of each such block, the innermost last."""


def is_recording() -> bool:
    return threading.get_ident() in recording


def record(steps: Sequence[PackedLaunch]) -> bool:
    """Adds to the graph that this thread is recording. Returns False if there is none."""
    if not is_recording():
        return False
    recorded = recording[threading.get_ident()][-1]
    for step in steps:
        if recorded and step.launch.device != (device := recorded[0].launch.device):
            expected = f"a launch on {device_name(device)}, like those before it in this graph"
            raise LaunchError.at(step.launch.plan.name, expected, f"one on {device_name(step.launch.device)}")
        recorded.append(step)
    return True


def begin(steps: list[PackedLaunch]) -> None:
    recording.setdefault(threading.get_ident(), []).append(steps)


def end() -> None:
    blocks = recording[threading.get_ident()]
    blocks.pop()
    if not blocks:
        del recording[threading.get_ident()]
