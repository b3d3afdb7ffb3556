"""The files of ll/, with their constants filled in."""

import functools
import platform
import time
from importlib import resources
from string import Template

from adapt._cpu.abi import MAX_REGIONS, Outcome, State, Stop
from adapt._cuda.limits import MAX_THREADS
from adapt._llvm import reader
from adapt._llvm.toolchain import LLVM_VERSION

# Tells the processor that a loop only waits, so that it favours the other thread of its core.
_PAUSES = {"x86_64": "call void @llvm.x86.sse2.pause()", "aarch64": "call void @llvm.aarch64.hint(i32 1)"}

_CONSTANTS = {
    **{member.name: member.value for member in (*Stop, *State, *Outcome)},
    "monotonic_clock": time.CLOCK_MONOTONIC,
    "coarse_clock": 6,  # Linux's CLOCK_MONOTONIC_COARSE, which Python does not name
    "max_regions": MAX_REGIONS,
    "max_threads": MAX_THREADS,
    "end_result": "void" if LLVM_VERSION >= 22 else "i1",
    "lowest": -(2**63),
    "pause": _PAUSES.get(platform.machine(), ""),
}


def fill(*files: str, **constants: object) -> str:
    """The text of these files as one module, given the constants that depend on the kernel."""
    return Template("\n".join(map(_read, files))).substitute(_CONSTANTS, **constants)


@functools.cache
def functions(file: str) -> frozenset[str]:
    """The names of those that a file defines."""
    return frozenset(reader.functions(_read(file)))


@functools.cache
def _read(file: str) -> str:
    return (resources.files(__package__) / "ll" / f"{file}.ll").read_text()
