"""Runs a kernel's own function on Numba's simulator, in the same process as the real thing."""

import types
from typing import Any

from numba.cuda import simulator


def kernel(function: Any) -> Any:
    # The simulator swaps `cuda` for its own in a function's globals, so these two must find it there.
    scope = dict(function.__globals__)
    scope |= {"grid1": lambda: scope["cuda"].grid(1), "grid2": lambda: scope["cuda"].grid(2)}
    return simulator.jit(types.FunctionType(function.__code__, scope))
