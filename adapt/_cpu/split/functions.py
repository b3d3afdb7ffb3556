"""Writes each region as two functions.

The *work* is the region as one thread runs it. It begins by loading or computing the values that come from earlier
regions, and ends by saving the thread's own values for later ones.

The *steering* runs once for the group, after the work. It has only the common values, saves those that later regions
need, and returns how the group goes on: a `State` and the numbers of two regions, the second only for a fork.
"""

import functools
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from adapt._cpu import instructions
from adapt._cpu.abi import MAX_JOINED_THREADS, State
from adapt._cpu.instructions import THREAD, call
from adapt._cpu.split.regions import Regions, way_out
from adapt._cuda.limits import MAX_THREADS
from adapt._llvm import flow, reader
from adapt._llvm.body import Blocks, condition, definition, incoming, jump, renamed, targets
from adapt._llvm.reader import Instruction

NEXT = "{ i32, i32, i32 }"

# An index that takes more instructions than this to compute is saved instead.
_MOST_REPEATED = 32
_RETURN = Instruction("", "ret", "void")


class Region(NamedTuple):
    """The text of a region's functions."""

    work: str | None  # None if threads have nothing to do
    steering: str


class Split(NamedTuple):
    """A kernel as regions. It begins with the first."""

    regions: list[Region]
    common: dict[str, str]  # the type of each common value that is kept, by the parameter that takes it
    positions: int  # the most threads that it runs together
    own_bytes: int  # of the arrays of own values, for that many


def write(regions: Regions, size_of: Callable[[str], int], alignment: int) -> Split:
    writer = _Writer(regions, functools.cache(size_of), alignment)
    made = [Region(writer.work(start), writer.steering(start)) for start in regions.blocks]
    return Split(made, writer.common, writer.positions, writer.own_bytes)


def finished(name: str) -> str:
    """The steering of a region that is a whole kernel."""
    return definition(NEXT, name, {THREAD: "ptr"}, {"%entry": [_go_on(State.FINISHED)]})


def _go_on(state: int, first: int = 0, second: int = 0) -> Instruction:
    return Instruction("", "ret", f"{NEXT} {{ i32 {int(state)}, i32 {first}, i32 {second} }}")


class _Writer:
    def __init__(self, regions: Regions, size_of: Callable[[str], int], alignment: int) -> None:
        self._regions, self._body, self._size_of, self._alignment = regions, regions.body, size_of, alignment
        self._numbers = {start: number for number, start in enumerate(regions.blocks)}
        self.positions = MAX_JOINED_THREADS if regions.joins_blocks else MAX_THREADS
        self.own_bytes = 0
        self._place_local_arrays()
        self._values = self._body.values()
        self._graph = self._body.graph()
        self._dominators = flow.Dominators(self._graph, self._body.entry)
        self._repeated = self._cheap_to_repeat()
        kept = self._kept()
        self.common = {name: self._body.types[name] for name in kept if name not in regions.varying}
        self._own = {
            name: self._own_array(self._size_of(self._stored_as(name))) for name in kept if name in regions.varying
        }

    def work(self, start: str) -> str | None:
        blocks: Blocks = {}
        for label in self._regions.blocks[start]:
            *steps, end = self._inside(label)
            if label in self._regions.forks:
                choose = call("", "void", "cpu.choose", f"i1 {condition(end)}")
                blocks[label] = [*steps, *self._save_own(label), choose, _RETURN]
            else:
                blocks[label] = [*steps, end]
                self._end_at_ways_out(blocks, label, lambda source, target: [*self._save_own(source, target), _RETURN])
        # A thread returns as soon as it has nothing left to do, which guards.py can see.
        earlier = flow.backwards({label: targets(block[-1]) for label, block in blocks.items()})
        busy = flow.reachable(earlier, [label for label, block in blocks.items() if any(map(_has_effect, block))])
        blocks = {label: block if label in busy else [_RETURN] for label, block in blocks.items()}
        return self._define("void", f"cpu.work.{self._numbers[start]}", blocks) if busy else None

    def steering(self, start: str) -> str:
        """Where threads diverge, it takes the shortest path to where they meet. No common value depends on which."""
        regions, blocks = self._regions, Blocks()
        distance = regions.paths[start].distance
        for label in regions.blocks[start]:
            *steps, end = self._inside(label)
            steps = [step for step in steps if step.name and step.name not in regions.varying]
            steps += [
                save for step in steps if step.name in self.common for save in self._save_common(step.name, step.name)
            ]
            ways = targets(end)
            if label in regions.forks:
                blocks[label] = [*steps, _go_on(State.FORKED, *(self._numbers[target] for target in ways))]
                continue
            if not ways:
                end = _go_on(State.FINISHED)
            elif condition(end):
                first, second = (distance.get(way_out(label, to) if to in regions.blocks else to) for to in ways)
                if label in regions.diverged or condition(end) in regions.varying:
                    takes_first = second is None or (first is not None and first <= second)
                    end = Instruction("", "br", f"i1 {str(takes_first).lower()}, label {ways[0]}, label {ways[1]}")
            blocks[label] = [*steps, end]
            self._end_at_ways_out(blocks, label, self._steer_into)
        return self._define(NEXT, f"cpu.steering.{self._numbers[start]}", blocks)

    def _inside(self, label: str) -> list[Instruction]:
        """A block's instructions. The phis of a region's first block get their values from outside."""
        is_first = label in self._regions.blocks
        return [step for step in self._body.blocks[label] if not (is_first and step.opcode == "phi")]

    def _end_at_ways_out(self, blocks: Blocks, label: str, ending: Callable[[str, str], list[Instruction]]) -> None:
        for target in self._graph[label]:
            if target in self._regions.blocks:
                last = self._body.new_name("way out")
                blocks[last] = ending(label, target)
                blocks[label][-1] = renamed(blocks[label][-1], {target: last})

    def _steer_into(self, label: str, target: str) -> list[Instruction]:
        given = [(name, value) for name, value in self._passed(label, target) if name in self.common]
        saves = [step for name, value in given for step in self._save_common(name, value)]
        return [*saves, _go_on(self._regions.waits.get(target, State.READY), self._numbers[target])]

    def _passed(self, label: str, target: str) -> list[tuple[str, str]]:
        """Each phi of `target` that a jump from `label` changes, with its new value."""
        phis = self._body.phis(target)
        return [
            (phi.name, value)
            for phi in phis
            for value, source in incoming(phi)
            if source == label and value != phi.name
        ]

    # Which values are kept

    def _place_local_arrays(self) -> None:
        """A stack slot would be one for all threads, so each becomes an own value."""
        for label, step in list(self._body.steps()):
            if step.opcode == "alloca":
                kind, *count = reader.operands(step.rest)
                size = self._size_of(kind) * int(reader.value_of(count[0]) if count else 1)
                size += -size % int(step.rest.rpartition("align ")[2])
                self._body.replace(label, step, [call(step.name, "ptr", "cpu.own", *self._own_array(size))])

    def _own_array(self, size: int) -> tuple[str, str]:
        """The arguments of `@cpu.own` for a new array. The gap after it keeps arrays out of each other's cache sets."""
        offset = self.own_bytes
        self.own_bytes += size * self.positions + self._alignment
        self.own_bytes += -self.own_bytes % self._alignment
        return f"i64 {offset}", f"i64 {size}"

    def _cheap_to_repeat(self) -> set[str]:
        """The values that a later region computes again. All common ones but phis are among them."""
        varying = self._regions.varying
        costs: dict[str, int] = {}
        for _, step in self._body.steps(self._regions.region):
            if step.name and instructions.is_pure(step):
                operands = [name for name in self._body.operands(step) if name in varying]
                cost = 1 + sum(costs.get(name, _MOST_REPEATED) for name in operands)
                if (
                    operands
                    and re.match(r"cpu\.[su](div|rem)", step.callee)
                    and instructions.arguments(step)[1][0] == "%"
                ):
                    cost += _MOST_REPEATED
                costs[step.name] = cost
        return {name for name, cost in costs.items() if cost <= _MOST_REPEATED}

    def _kept(self) -> list[str]:
        """The values that some region loads."""
        regions = self._regions
        kept = {phi.name: None for start in regions.blocks for phi in self._body.phis(start)}
        for start, labels in regions.blocks.items():
            steps = [step for label in labels for step in self._inside(label)]
            used = [name for step in steps for name in self._body.operands(step)]
            for label in labels:
                used += [
                    value for to in self._graph[label] if to in regions.blocks for _, value in self._passed(label, to)
                ]
            outside = [name for name in used if name in self._values and regions.region[regions.home[name]] != start]
            kept |= dict.fromkeys(name for name in self._with_operands(outside) if name not in self._repeated)
        return list(kept)

    def _with_operands(self, names: Iterable[str]) -> list[str]:
        """These values, each after the operands from which it is computed again."""
        graph = {"": list(names)}
        pending = list(graph[""])
        for name in pending:
            if name not in graph:
                operands = self._body.operands(self._values[name]) if name in self._repeated else []
                graph[name] = [operand for operand in operands if operand in self._values]
                pending += graph[name]
        return flow.in_order(graph, "")[:0:-1]

    # Loads and saves

    def _define(self, result: str, name: str, blocks: Blocks) -> str:
        """A function of these blocks, after one that gets the values that they lack."""
        steps = [step for block in blocks.values() for step in block]
        defined = {step.name for step in steps}
        used = [name for step in steps for name in step.uses if name in self._values and name not in defined]
        needed = self._with_operands(used)
        first = [step for name in needed if name not in self.common for step in self._get(name)]
        mentioned = {name for step in (*first, *steps) for name in step.uses} | {THREAD}
        parameters = {name: kind for name, kind in self._body.parameters.items() if name in mentioned}
        parameters |= {name: self.common[name] for name in needed if name in self.common}
        return definition(result, name, parameters, {'%"from before"': [*first, jump(next(iter(blocks)))]} | blocks)

    def _get(self, name: str) -> list[Instruction]:
        if name in self._repeated:
            return [self._values[name]]
        kind, place = self._stored_as(name), self._body.new_name("place")
        find = call(place, "ptr", "cpu.own", *self._own[name])
        if kind == self._body.types[name]:
            return [find, Instruction(name, "load", f"{kind}, ptr {place}")]
        byte = self._body.new_name("byte")
        return [find, Instruction(byte, "load", f"i8, ptr {place}"), Instruction(name, "trunc", f"i8 {byte} to i1")]

    def _save_own(self, label: str, target: str | None = None) -> list[Instruction]:
        """Saves what the region has computed on the way to the end of `label`, and the phis of `target`."""
        regions = self._regions
        blocks = [block for block in regions.blocks[regions.region[label]] if self._dominators.dominates(block, label)]
        given = [(step.name, step.name) for block in blocks for step in self._inside(block)]
        saves = []
        for name, value in given + (self._passed(label, target) if target else []):
            if name in self._own:
                kind, place, stored = self._stored_as(name), self._body.new_name("place"), value
                if kind != self._body.types[name]:
                    stored = self._body.new_name("byte")
                    saves.append(Instruction(stored, "zext", f"i1 {value} to i8"))
                saves.append(call(place, "ptr", "cpu.own", *self._own[name]))
                saves.append(Instruction("", "store", f"{kind} {stored}, ptr {place}"))
        return saves

    def _stored_as(self, name: str) -> str:
        """LLVM does not vectorise a loop that loads or stores single bits."""
        return "i8" if self._body.types[name] == "i1" else self._body.types[name]

    def _save_common(self, name: str, value: str) -> list[Instruction]:
        return [call("", "void", f"cpu.keep_common.{list(self.common).index(name)}", f"{self.common[name]} {value}")]


def _has_effect(step: Instruction) -> bool:
    if step.opcode == "call":
        return not instructions.is_pure(step)
    return step.opcode in ("store", "atomicrmw", "cmpxchg", "fence")
