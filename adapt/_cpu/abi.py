"""What the compiler hands to the launcher, and what the launcher and the compiled code share."""

import ctypes
from enum import IntEnum
from typing import NamedTuple

from adapt._cuda.limits import Dim

NATURAL = (0, 1, 2)  # the order of the axes in which x varies fastest

WORK_SYMBOL = "adapt_work"
PRINT_SYMBOL = "adapt_print"

# With more cores than this, several begin in the same region of a launch's blocks.
MAX_REGIONS = 64


class ObjectCode(NamedTuple):
    """A compiled kernel as plain data, fit for a disk cache."""

    image: bytes  # a relocatable object file that exports WORK_SYMBOL
    processor: str  # the only kind of processor that may run it
    size: int  # bytes of the parameter buffer
    order: Dim  # the axes of a block, from the inner loop to the outer


class Stop(IntEnum):
    """The statuses with which the back end itself stops a launch, far from any of Numba's."""

    DEADLOCK = -(2**31)
    DIVERGENT_BARRIER = DEADLOCK + 1
    OUTSIDE_MASK = DEADLOCK + 2
    NO_MEMORY = DEADLOCK + 3


class Launch(ctypes.Structure):
    """One launch's shape and progress. `%Launch` in ll/grid.ll describes the fields."""

    _fields_ = (
        *((f"{shape}_{axis}", ctypes.c_uint32) for shape in ("grid", "block") for axis in "xyz"),
        ("shared_bytes", ctypes.c_uint32),
        ("chunk", ctypes.c_uint64),
        ("limit", ctypes.c_uint64),
        ("share", ctypes.c_uint64),
        ("busy", ctypes.c_uint64),
        ("status", ctypes.c_int32),
        ("thread", ctypes.c_uint32),
        ("lock", ctypes.c_uint32),
        ("regions", ctypes.c_uint32),
        ("taken", ctypes.c_uint64 * MAX_REGIONS),
        ("paused_next", ctypes.c_uint64),
        ("paused_end", ctypes.c_uint64),
    )


Work = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p, ctypes.POINTER(Launch), ctypes.c_uint64, ctypes.c_uint32)
