"""Where things lie in memory: arguments in the parameter buffer, and arrays in shared memory."""

import re
from typing import NamedTuple

from adapt._errors import KernelError
from adapt._llvm import reader
from adapt._llvm.toolchain import Module, Toolchain

_SCALAR_BYTES = {"i1": 1, "i8": 1, "i16": 2, "i32": 4, "i64": 8, "half": 2, "float": 4, "double": 8, "ptr": 8}
_CACHE_LINE = 64


class Parameters(NamedTuple):
    """The entry's signature, as laid out in a CUDA parameter buffer."""

    fields: list[tuple[str, int]]  # each argument's IR type and offset
    size: int
    returns_status: bool  # if so, a pointer to the result comes before the arguments


class SharedMemory(NamedTuple):
    """A block's shared arrays. All dynamic arrays begin where the static ones end."""

    offsets: dict[str, int]
    static_size: int


def parameters(text: str, entry: str) -> Parameters:
    """Places each argument of `entry` at its natural alignment."""
    function = reader.functions(text).get(entry)
    if function is None:
        raise KernelError.at("kernel", f"a definition of {entry}", "IR without one")
    result, kinds = function.result, list(function.parameters.values())
    returns_status = result == "i32" and kinds[:1] == ["ptr"]
    if result != "void" and not returns_status:
        raise KernelError.at("kernel", "a function that returns a status or nothing", f"a result of {result}")
    fields, end = [], 0
    for kind in kinds[returns_status:]:
        pair = re.fullmatch(r"\{ (float|double), \1 \}", kind)  # a complex number
        part = pair[1] if pair else kind
        if part not in _SCALAR_BYTES:
            raise KernelError.at("kernel", "arguments flattened to scalars", f"an argument of type {kind}")
        offset = _round_up(end, _SCALAR_BYTES[part])
        fields.append((kind, offset))
        end = offset + _SCALAR_BYTES[part] * (2 if pair else 1)
    return Parameters(fields, end, returns_status)


def alignment(text: str) -> int:
    """An alignment that satisfies every shared and local array."""
    return max([_CACHE_LINE, *map(int, re.findall(r", align (\d+)$", text, re.M))])


def shared_memory(tools: Toolchain, module: Module, align: int) -> SharedMemory:
    """Places each shared array at a multiple of `align`."""
    arrays = [symbol for symbol in module.global_variables if str(symbol.type) == "ptr addrspace(3)"]
    offsets, end = {}, 0
    for array in arrays:
        if not array.is_declaration:
            offsets[array.name] = end
            end += _round_up(tools.size_of(str(array.global_value_type)), align)
    return SharedMemory({array.name: end for array in arrays} | offsets, end)


def _round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple
