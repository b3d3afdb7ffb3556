"""Chooses the order of the loops over a block's threads. It affects only speed.

In `i, j = cuda.grid(2)`, `a[i, j]` is contiguous along y and `a[j, i]` along x. The wrong inner loop
misses the cache at every step, and cannot be vectorised.
"""

from adapt._backends.cpu.abi import Dim
from adapt._backends.cpu.llvm import Module, Toolchain

NATURAL = (0, 1, 2)

_THREAD_INDEX = {f"nvvm.read.ptx.sreg.tid.{letter}": axis for axis, letter in enumerate("xyz")}
# Instructions whose result moves by one when an operand does.
_KEEP_STEP = {"add", "sub", "sext", "zext", "trunc", "select", "phi", "freeze", "getelementptr"}


def loop_order(tools: Toolchain, kernel: Module, entry: str) -> Dim:
    """The axes from the inner loop to the outer: first that along which most accesses are contiguous."""
    if not any(_THREAD_INDEX.get(function.name) for function in kernel.functions):
        return NATURAL
    accesses = _contiguous_accesses(tools.simplified(kernel, entry), entry)
    inner, middle, outer = sorted(NATURAL, key=lambda axis: -accesses[axis])
    return inner, middle, outer


def _contiguous_accesses(module: Module, entry: str) -> list[int]:
    """For each axis, the loads and stores whose address moves by one element with the thread's index."""
    accesses = [0, 0, 0]
    steps_with: dict[str, set[int]] = {}
    for block in module.get_function(entry).blocks:
        for instruction in block.instructions:
            opcode = instruction.opcode
            if opcode not in _KEEP_STEP and opcode not in ("call", "load", "store"):
                continue
            operands = [operand.name for operand in instruction.operands]
            # The last operand is a call's function, and an access's address.
            if opcode == "call" and operands[-1] in _THREAD_INDEX:
                steps_with[instruction.name] = {_THREAD_INDEX[operands[-1]]}
            elif opcode in _KEEP_STEP:
                steps_with[instruction.name] = {axis for name in operands for axis in steps_with.get(name, ())}
            elif opcode != "call":
                for axis in steps_with.get(operands[-1], ()):
                    accesses[axis] += 1
    return accesses
