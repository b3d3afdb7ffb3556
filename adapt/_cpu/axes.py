"""Chooses the order of the loops over a block's threads and over the blocks. It affects only speed.

In `i, j = cuda.grid(2)`, `a[i, j]` is contiguous along y and `a[j, i]` along x. The wrong inner loop
misses the cache at every step, and cannot be vectorised.
"""

from adapt._cpu.abi import NATURAL
from adapt._cpu.builtins import memory
from adapt._cuda.limits import Dim
from adapt._llvm.reader import Function, Instruction

_THREAD_INDEX = {f"nvvm.read.ptx.sreg.tid.{letter}": axis for axis, letter in enumerate("xyz")}
# Instructions whose result moves by one when an operand does.
_KEEP_STEP = {"add", "sub", "sext", "zext", "trunc", "select", "phi", "freeze", "getelementptr"}


def loop_order(kernel: Function) -> Dim:
    """The axes from the inner loop to the outer: first that along which most accesses are contiguous."""
    accesses = _contiguous_accesses(kernel)
    inner, middle, outer = sorted(NATURAL, key=lambda axis: -accesses[axis])
    return inner, middle, outer


def block_order(kernel: Function, declared: list[str], order: Dim) -> Dim:
    """`order`, unless the kernel may print, fail or wait for an earlier block, all of which go by CUDA's order."""
    instructions = (instruction for block in kernel.blocks.values() for instruction in block)
    return NATURAL if any(_shows_order(instruction, declared) for instruction in instructions) else order


def _shows_order(instruction: Instruction, declared: list[str]) -> bool:
    if instruction.opcode == "call":
        callee = instruction.callee
        return callee not in declared or callee == "cpu.report" or memory.find(callee) is not None
    if instruction.opcode == "ret":
        return instruction.rest not in ("void", "i32 0", "i32 -2")
    return instruction.opcode in ("atomicrmw", "cmpxchg", "fence") or instruction.rest.startswith(
        ("atomic", "volatile")
    )


def _contiguous_accesses(kernel: Function) -> list[int]:
    """For each axis, the loads and stores whose address moves by one element with the thread's index."""
    accesses = [0, 0, 0]
    steps_with: dict[str, set[int]] = {}
    for block in kernel.blocks.values():
        for instruction in block:
            if instruction.callee in _THREAD_INDEX:
                steps_with[instruction.name] = {_THREAD_INDEX[instruction.callee]}
            elif instruction.opcode in _KEEP_STEP:
                steps_with[instruction.name] = {axis for name in instruction.uses for axis in steps_with.get(name, ())}
            elif instruction.opcode in ("load", "store"):
                for address in instruction.uses[-1:]:
                    for axis in steps_with.get(address, ()):
                        accesses[axis] += 1
    return accesses
