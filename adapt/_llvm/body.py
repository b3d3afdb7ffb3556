"""A function whose blocks and instructions can be changed, and then printed again."""

import copy
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Self

from adapt._llvm import flow, reader
from adapt._llvm.reader import LOCAL, Function, Instruction

Blocks = dict[str, list[Instruction]]
Incoming = list[tuple[str, str]]
"""The sources of a phi: each value, and the block from which it comes."""


class Body:
    """A function as `Toolchain.simplify` leaves it: all values and blocks have names, and there is no `switch`.

    Attributes:
        blocks: The instructions of each, by label.
        types: The type of each value and parameter.
    """

    def __init__(self, function: Function, result_types: Sequence[str]) -> None:
        self.name, self.result, self.parameters = function.name, function.result, function.parameters
        self.entry = next(iter(function.blocks))
        self.blocks: Blocks = function.blocks
        self.types = {step.name: kind for (_, step), kind in zip(self.steps(), result_types, strict=True) if step.name}
        self.types |= self.parameters
        self.blocks = {label: list(self.blocks[label]) for label in flow.in_order(self.graph(), self.entry)}
        self._names_made = 0

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.blocks, twin.types = {label: list(block) for label, block in self.blocks.items()}, dict(self.types)
        return twin

    def __str__(self) -> str:
        blocks = {label: self.blocks[label] for label in flow.in_order(self.graph(), self.entry)}
        return definition(self.result, self.name, self.parameters, blocks)

    def steps(self, labels: Iterable[str] | None = None) -> Iterator[tuple[str, Instruction]]:
        """The instructions of these blocks, or of all, each with its block's label."""
        return ((label, step) for label in (self.blocks if labels is None else labels) for step in self.blocks[label])

    def values(self) -> dict[str, Instruction]:
        """The instructions that have a result, by its name."""
        return {step.name: step for _, step in self.steps() if step.name}

    def homes(self) -> dict[str, str]:
        """The block of each value."""
        return {step.name: label for label, step in self.steps() if step.name}

    def used(self, labels: Iterable[str] | None = None) -> set[str]:
        """The names that the instructions of these blocks, or of all, mention."""
        return {name for _, step in self.steps(labels) for name in step.uses}

    def operands(self, step: Instruction) -> list[str]:
        """The values that an instruction uses."""
        return [name for name in step.uses if name in self.types]

    def graph(self) -> dict[str, list[str]]:
        return {label: targets(block[-1]) for label, block in self.blocks.items()}

    def phis(self, label: str) -> list[Instruction]:
        return [step for step in self.blocks[label] if step.opcode == "phi"]

    def new_name(self, words: str, kind: str = "") -> str:
        """A name for a block, or for a value of type `kind`. No name from Python has a space, so none can clash."""
        self._names_made += 1
        name = f'%"{words} {self._names_made}"'
        if kind:
            self.types[name] = kind
        return name

    def replace(self, label: str, old: Instruction, new: Iterable[Instruction]) -> None:
        block = self.blocks[label]
        place = next(place for place, step in enumerate(block) if step is old)
        block[place : place + 1] = new

    def phi(self, name: str, sources: Incoming) -> Instruction:
        listed = ", ".join(f"[ {value}, {label} ]" for value, label in sources)
        return Instruction(name, "phi", f"{self.types[name]} {listed}")

    def cut(self, label: str, place: int) -> str:
        """Moves a block's instructions from `place` on to a new block, to which it then jumps."""
        block, rest = self.blocks[label], self.new_name("rest")
        self.blocks[label], self.blocks[rest] = [*block[:place], jump(rest)], block[place:]
        for successor in dict.fromkeys(targets(block[-1])):
            for phi in self.phis(successor):
                self.replace(successor, phi, [renamed(phi, {label: rest})])
        return rest

    def gather(self, sources: Sequence[str], target: str) -> str:
        """Sends the jumps from `sources` to `target` through one new block."""
        label, block = self.new_name("way"), []
        for phi in self.phis(target):
            moved, kept = divided(phi, sources)
            value = moved[0][0]
            if any(other != value for other, _ in moved):
                value = self.new_name("gathered", self.types[phi.name])
                block.append(self.phi(value, moved))
            self.replace(target, phi, [self.phi(phi.name, [*kept, (value, label)])])
        for source in sources:
            self.blocks[source][-1] = renamed(self.blocks[source][-1], {target: label})
        self.blocks[label] = [*block, jump(target)]
        return label


def definition(result: str, name: str, parameters: Mapping[str, str], blocks: Blocks) -> str:
    """The text of a function, as LLVM would print it."""
    lines = [f'define {result} @"{name}"({", ".join(f"{kind} {value}" for value, kind in parameters.items())}) {{']
    for label, block in blocks.items():
        lines += [f"{label[1:]}:", *map(str, block)]
    return "\n".join([*lines, "}", ""])


def jump(label: str) -> Instruction:
    return Instruction("", "br", f"label {label}")


def targets(end: Instruction) -> list[str]:
    """The blocks to which a block's last instruction may jump. That for a true condition is first."""
    return re.findall(rf"label ({LOCAL})", end.rest)


def condition(end: Instruction) -> str | None:
    """What a branch with two ways goes by."""
    return reader.value_of(reader.operands(end.rest)[0]) if end.opcode == "br" and end.rest.startswith("i1 ") else None


def incoming(phi: Instruction) -> Incoming:
    return [(value, label) for value, label in map(reader.last_operands, reader.operands(phi.rest))]


def divided(phi: Instruction, labels: Container[str]) -> tuple[Incoming, Incoming]:
    """The sources of a phi that come from these blocks, and the others."""
    sources = incoming(phi)
    return [pair for pair in sources if pair[1] in labels], [pair for pair in sources if pair[1] not in labels]


def renamed(step: Instruction, names: Mapping[str, str]) -> Instruction:
    """The instruction with other operands or labels."""
    return step._replace(rest=re.sub(LOCAL, lambda name: names.get(name[0], name[0]), step.rest))
