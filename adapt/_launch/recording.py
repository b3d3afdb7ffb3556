"""A launch with its arguments packed, and the threads that are collecting such launches instead of running them."""

import threading
from collections.abc import Sequence
from typing import NoReturn

from adapt._arrays.libraries.numpy_arrays import NUMPY
from adapt._arrays.numpy_headers import Headers, header_of
from adapt._arrays.ordering import GpuArrays
from adapt._compile.program import Leaf
from adapt._cuda.devices import HOST, device_name
from adapt._errors import LaunchError, Problem
from adapt._launch.flatten import Flat
from adapt._launch.on_cpu import CpuLaunch
from adapt._launch.on_gpu import GpuLaunch


class Step:
    """One launch with its arguments already packed. It keeps their arrays alive."""

    def __init__(self, launch: CpuLaunch | GpuLaunch, flats: Sequence[Flat]) -> None:
        route = launch.route
        if launch.device != HOST and route.on_host:
            where = device_name(launch.device)
            problems = [
                Problem(route.path(flats, leaf), f"an array on {where}", "a host array") for leaf in route.on_host
            ]
            raise LaunchError.of(
                problems, 'bind() and graph() never copy. Move them first, with adapt(obj, to="cuda").'
            )
        self.launch, self.flats, self.params = launch, flats, route.pack(flats)
        self.arrays = launch.arrays(flats) if isinstance(launch, GpuLaunch) else GpuArrays([], list)
        passed = [(leaf, route.leaf(flats, leaf)) for leaf in route.on_host + route.on_gpu]
        self._tensors = [(leaf, view) for leaf, view in passed if view.library.resizable]
        self._numpy_arrays = [(leaf, view) for leaf, view in passed if view.library is NUMPY]
        self._headers = Headers([header_of(view.owner) for _, view in self._numpy_arrays])
        self.resizable = bool(self._tensors or self._numpy_arrays)

    def check(self) -> None:
        """Refuses to go on if an array no longer has the memory that was packed, or may no longer be written."""
        for leaf, view in self._tensors:
            if not view.library.still_holds(view):
                raise self._freed(leaf)
        if self._headers.unchanged():
            return
        route = self.launch.route
        for leaf, view in self._numpy_arrays:
            now = NUMPY.view(view.owner)
            if now.span != view.span:
                raise self._freed(leaf)
            if now.readonly and leaf in route.program.written:
                raise LaunchError.at(route.path(self.flats, leaf), "an array that may be written", "a read-only one")

    def _freed(self, leaf: Leaf) -> LaunchError:
        path = self.launch.route.path(self.flats, leaf)
        fix = "Its memory has been freed, as by a resize. Bind or record the launch again."
        return LaunchError.at(path, "the memory that it had when the launch was packed", "other memory", fix)

    def __reduce__(self) -> NoReturn:
        raise LaunchError.at(self.launch.route.name, "a kernel to pickle or copy", "a packed launch, with its pointers")

    def __call__(self) -> None:
        if record([self]):
            return
        self.check()
        if isinstance(self.launch, GpuLaunch):
            self.launch.run(self.params, self.arrays, self.flats)
        else:
            self.launch.run(self.params)


recording: dict[int, list[list[Step]]] = {}
"""For each thread that is inside `with graph()`, the steps of each such block, the innermost last."""


def is_recording() -> bool:
    return threading.get_ident() in recording


def record(steps: Sequence[Step]) -> bool:
    """Adds to the graph that this thread is recording. Returns False if there is none."""
    if not (recording and is_recording()):
        return False
    recorded = recording[threading.get_ident()][-1]
    for step in steps:
        if recorded and step.launch.device != (device := recorded[0].launch.device):
            expected = f"a launch on {device_name(device)}, like those before it in this graph"
            raise LaunchError.at(step.launch.route.name, expected, f"one on {device_name(step.launch.device)}")
        recorded.append(step)
    return True


def begin(steps: list[Step]) -> None:
    recording.setdefault(threading.get_ident(), []).append(steps)


def end() -> None:
    blocks = recording[threading.get_ident()]
    blocks.pop()
    if not blocks:
        del recording[threading.get_ident()]
