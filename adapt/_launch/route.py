"""What is settled once for a kernel and the kinds of its arguments: the program, its leaves and its device."""

from collections.abc import Sequence
from typing import Any

from adapt._arrays.detect import library_of, summary, view_of
from adapt._arrays.view import View
from adapt._compile.program import Leaf, Program
from adapt._compile.read_only import DROP_THE_DECLARATION
from adapt._cuda import devices
from adapt._cuda.devices import HOST, device_name
from adapt._errors import LaunchError, Problem
from adapt._launch.flatten import Flat
from adapt._launch.snapshot import Comparison, comparison

PARAMETER_BYTES = 32764
OLD_PARAMETER_BYTES = 4096
"""The limit before compute capability 7.0."""


class Route:
    """Holds nothing of the arguments that it was made from: it outlives them."""

    def __init__(self, name: str, program: Program, passed: list[tuple[int, ...]], flats: Sequence[Flat]) -> None:
        self.name, self.program = name, program
        self.passed = passed
        """For each argument, the positions of the leaves that the kernel reads."""
        self.slots = [object() for _ in flats]
        """The keys under which a Flat keeps its packed bytes."""
        self.gpus: dict[int, tuple[int, int]] = {}
        """Each GPU that holds an array, passed or not, with the argument and leaf of the first."""
        for argument, flat in enumerate(flats):
            for index, place in enumerate(flat.kind.places):
                if place and place[0] != HOST:
                    self.gpus.setdefault(place[0], (argument, index))
        places = {leaf: flats[leaf[0]].kind.places[self.passed[leaf[0]][leaf[1]]] for leaf in self._leaves()}
        self.on_host = [leaf for leaf, place in places.items() if place and place[0] == HOST]
        self.on_gpu = [leaf for leaf, place in places.items() if place and place[0] != HOST]
        self.readonly = [(a, i) for a, i in places if self.passed[a][i] in flats[a].kind.readonly]
        self._comparisons: dict[int, Comparison] = {}
        self.check_size(flats, PARAMETER_BYTES)

    def _leaves(self) -> list[Leaf]:
        return [(argument, i) for argument, passed in enumerate(self.passed) for i in range(len(passed))]

    def comparison(self, argument: int, flat: Flat) -> Comparison:
        if argument not in self._comparisons:
            used = self.program.request.arguments[argument]
            self._comparisons[argument] = comparison(flat.kind.layout, used, self.passed[argument])
        return self._comparisons[argument]

    def leaf(self, flats: Sequence[Flat], leaf: Leaf) -> Any:
        return flats[leaf[0]].leaves[self.passed[leaf[0]][leaf[1]]]

    def path(self, flats: Sequence[Flat], leaf: Leaf) -> str:
        return flats[leaf[0]].paths[self.passed[leaf[0]][leaf[1]]]

    def device(self, flats: Sequence[Flat], pinned: str) -> int:
        if len(self.gpus) > 1 or (self.gpus and pinned == "cpu"):
            expected = "an array on the CPU, where the kernel is pinned" if pinned == "cpu" else "one GPU for all"
            problems = [Problem(flats[a].paths[i], expected, device_name(gpu)) for gpu, (a, i) in self.gpus.items()]
            raise LaunchError.of(problems, "Move them first, with adapt(obj, to=...).")
        if not self.gpus:
            if pinned != "cuda":
                return devices.parse(pinned, "on")
            default = devices.default()
            return devices.gpu(None, "on") if default == HOST else default
        (gpu,) = self.gpus
        if pinned.startswith("cuda:") and devices.parse(pinned, "on") != gpu:
            argument, index = self.gpus[gpu]
            raise LaunchError.at(flats[argument].paths[index], f"an array on {pinned}", device_name(gpu))
        return gpu

    def captured_on(self, device: int) -> list[View]:
        """The device arrays that the compiled kernel reads as globals, once they are known to be on `device`."""
        views = []
        for array in self.program.ir.captured:
            library = library_of(array)
            assert library is not None
            views.append(view := view_of(array, library))
            if view.size and view.device != device:
                got = f"a global {summary(array, library)} on {device_name(view.device)}"
                expected = f"globals on {device_name(device)}, where it runs"
                raise LaunchError.at(self.name, expected, got, "Pass that array as an argument.")
        return [view for view in views if view.size]

    def pack_one(self, argument: int, flat: Flat) -> bytes:
        packed = self.program.abi.pack(argument, [flat.leaves[index] for index in self.passed[argument]])
        flat.packed[self.slots[argument]] = packed
        return packed

    def pack(self, flats: Sequence[Flat]) -> bytes:
        return b"".join([flat.packed.get(self.slots[at]) or self.pack_one(at, flat) for at, flat in enumerate(flats)])

    def check_size(self, flats: Sequence[Flat], limit: int) -> None:
        abi = self.program.abi
        if abi.size <= limit:
            return
        sizes: dict[str, int] = {}
        for argument, index in self._leaves():
            field = self.path(flats, (argument, index)).partition("[")[0]
            sizes[field] = sizes.get(field, 0) + abi.leaf_sizes[argument][index]
        largest = sorted(sizes.items(), key=lambda item: -item[1])[:5]
        lines = [
            f"{self.name} needs {abi.size} bytes of parameters, and a GPU takes {limit}. The largest fields:",
            *(f"  {field}: {size} bytes" for field, size in largest),
            "Only fields that the kernel reads count. Stack arrays of one dtype into one, or split the kernel.",
        ]
        raise LaunchError("\n".join(lines), [Problem(f, f"{limit} bytes in all", f"{n} bytes") for f, n in largest])

    def check_readonly(self, flats: Sequence[Flat]) -> None:
        written = self.program.written if self.readonly else set()
        for leaf in self.readonly:
            if leaf in written:
                declared = not self.leaf(flats, leaf).readonly
                fix = DROP_THE_DECLARATION if declared else "Pass a writable copy of it."
                raise self.program.refuse_write(leaf, self.path(flats, leaf), fix)
