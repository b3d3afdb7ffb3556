"""Chooses a compiler for a kernel, and loads its adapter."""

import functools

from adapt._compile.compiler import Compiler
from adapt._errors import DeviceError

DISTRIBUTIONS = {"numba-cuda": "numba-cuda"}


@functools.cache
def load(name: str) -> Compiler:
    try:
        from adapt._compile.numba_cuda import NumbaCuda
    except (ImportError, OSError, RuntimeError) as error:
        raise DeviceError.at(name, "a compiler that imports", str(error), "pip install adapt-structs") from error
    return NumbaCuda()
