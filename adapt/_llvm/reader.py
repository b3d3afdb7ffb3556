"""Reads one function from IR as LLVM prints it, with every value named. It is for analyses, and edits nothing.

llvmlite's own view has no predicates, and prints the whole function to show one instruction.
"""

import re
from typing import Any, NamedTuple

NAME = r'(?:"[^"]*"|[-\w.$]+)'

_LOCAL = re.compile(rf"%{NAME}")
_PARAMETER = re.compile(rf"(\{{[^}}]*\}}|\w+)[^%]* (%{NAME})")  # a complex number's type is a pair in braces
_LABEL = re.compile(rf"({NAME}):")
_INSTRUCTION = re.compile(rf"  (?:(%{NAME}) = )?(?:tail )?(\w+) ?(.*)")
_CALLEE = re.compile(rf"@({NAME})\(")
_FLAGS = re.compile(r"^(?:(?:nuw|nsw|exact|disjoint|nneg|samesign) )+")


class Ir(NamedTuple):
    """NVVM IR. The entry is `i32 status(ptr result, parameters...)` or `void(parameters...)`."""

    modules: tuple[str, ...]
    entry: str
    captured: tuple[Any, ...] = ()
    """The device arrays whose addresses are in the code, which must not outlive them."""


class Instruction(NamedTuple):
    """One line of a function. Names keep their `%`."""

    name: str  # empty if there is no result
    opcode: str
    rest: str  # what follows the opcode, less the flags that make an integer poison

    @property
    def uses(self) -> list[str]:
        """The values and blocks that it names."""
        return _LOCAL.findall(self.rest)

    @property
    def callee(self) -> str:
        """The function that it calls, if it is a call."""
        match = _CALLEE.search(self.rest) if self.opcode == "call" else None
        return match[1] if match else ""

    def match(self, pattern: str) -> tuple[str, ...]:
        """The groups of `pattern`, in which `{}` is a value or a block, or nothing if it differs from `rest`."""
        match = re.fullmatch(pattern.replace("{}", rf"(%{NAME}|-?\d+|true|false)"), self.rest)
        return match.groups() if match else ()


class Function(NamedTuple):
    """A definition."""

    parameters: dict[str, str]  # the type of each, by name
    blocks: dict[str, list[Instruction]]  # the entry block is first
    values: dict[str, Instruction]


def read(text: str, name: str) -> Function:
    """The function of this name in a module."""
    definition = re.search(rf'^define [^@\n]*@"?{re.escape(name)}"?\((.*)\n((?:(?!}}).*\n)*)', text, re.M)
    assert definition is not None
    parameters = {name: kind for kind, name in _PARAMETER.findall(definition[1])}
    blocks: dict[str, list[Instruction]] = {}
    for line in definition[2].split("\n"):
        if label := _LABEL.match(line):
            block = blocks[f"%{label[1]}"] = []
        elif parts := _INSTRUCTION.match(line):
            block.append(Instruction(parts[1] or "", parts[2], _FLAGS.sub("", parts[3])))
    values = {instruction.name: instruction for block in blocks.values() for instruction in block if instruction.name}
    return Function(parameters, blocks, values)
