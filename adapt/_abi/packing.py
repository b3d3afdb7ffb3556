"""Where each leaf lies in a kernel's parameter buffer, and the packing of its bytes."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any

from adapt._abi.arg_types import ArgType, ArrayType, Constant, Group, ScalarType
from adapt._compile.compiler import Compiler
from adapt._compile.structs.struct_type import is_plain_tuple


class Abi:
    """Parameters follow each other at their natural alignment, as in a CUDA parameter buffer."""

    def __init__(self, compiler: Compiler, arguments: Sequence[ArgType]) -> None:
        self.parameters: list[tuple[int, int]] = []
        """The offset and size of each."""
        self.data_parameters: dict[int, tuple[int, int]] = {}
        """For each array's data pointer: its argument, and its place among that argument's passed leaves."""
        self.size = 0
        self.leaf_sizes: list[list[int]] = []
        self._compiler = compiler
        self._formats = [self._add_argument(layout) for layout in arguments]

    def _add_argument(self, layout: ArgType) -> struct.Struct:
        codes, sizes = ["="], list[int]()
        for leaf in _slots(layout):
            if isinstance(leaf, ArrayType):
                count, size = self._compiler.array_parameter_count(leaf.ndim), 8
                code = f"{count}q"
                pointer = len(self.parameters) + self._compiler.array_data_index
                self.data_parameters[pointer] = len(self.leaf_sizes), len(sizes)
            elif isinstance(leaf, ScalarType):
                count = 2 if leaf.dtype.kind == "c" and self._compiler.splits_complex else 1
                size, code = leaf.dtype.itemsize // count, f"{leaf.dtype.itemsize}s"
            elif self._compiler.passes_none:
                count, size, code = 1, 8, "8x"
            else:
                continue
            padding = -self.size % (leaf.dtype.alignment if isinstance(leaf, ScalarType) else 8)
            codes.append(f"{padding}x{code}")
            self.parameters += [(self.size + padding + size * part, size) for part in range(count)]
            self.size += padding + size * count
            sizes += [size * count] * leaf.leaves
        self.leaf_sizes.append(sizes)
        return struct.Struct("".join(codes))

    def pack(self, argument: int, leaves: Sequence[Any]) -> bytes:
        """One argument's part of the buffer, from a View for each array and the bytes of each scalar."""
        values: list[Any] = []
        for leaf in leaves:
            if type(leaf) is bytes:
                values.append(leaf)
            else:
                values += self._compiler.array_parameters(leaf)
        return self._formats[argument].pack(*values)


def _slots(layout: ArgType) -> Iterator[ArgType]:
    if not isinstance(layout, Group):
        yield layout
        return
    for child in layout.children.values():
        if isinstance(child, ArrayType | ScalarType | Group) or (
            isinstance(child, Constant) and is_plain_tuple(layout)
        ):
            yield from _slots(child)
