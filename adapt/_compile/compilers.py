"""Chooses a compiler for a kernel, and loads its adapter."""

import functools
import importlib
import types
from typing import Any

from adapt._compile import members
from adapt._compile.compiler import Compiler
from adapt._errors import DeviceError

DISTRIBUTIONS = {"numba-cuda": "numba-cuda", "mlir": "numba-cuda-mlir"}
_ADAPTERS = {"numba-cuda": ("numba_cuda", "NumbaCuda", ""), "mlir": ("mlir.adapter", "Mlir", "[mlir]")}


@functools.cache
def load(name: str) -> Compiler:
    module, cls, extra = _ADAPTERS[name]
    try:
        compiler: Compiler = getattr(importlib.import_module(f"adapt._compile.{module}"), cls)()
    except (ImportError, OSError, RuntimeError) as error:
        fix = f'Install it: pip install "adapt-structs{extra}"'
        raise DeviceError.at("compiler", f"{DISTRIBUTIONS[name]}, importable", str(error), fix) from error
    return compiler


def owner(value: Any) -> str | None:
    """The compiler whose `cuda` module, or dispatcher, this is."""
    name = value.__name__ if isinstance(value, types.ModuleType) else ""
    name = type(value).__module__ if members.is_dispatcher(value) else name
    return "mlir" if name.startswith("numba_cuda_mlir") else "numba-cuda" if name.startswith("numba.cuda") else None


def choose(function: Any) -> str:
    """By what the function names, or else by the `cuda` of its module, as for a kernel that needs only `grid1`."""
    cells = [cell.cell_contents for cell in function.__closure__ or () if cell != types.CellType()]
    named = [function.__globals__.get(name) for name in (*function.__code__.co_names, "cuda")]
    modules_first = sorted([*cells, *named[:-1]], key=lambda value: not isinstance(value, types.ModuleType))
    return next(filter(None, map(owner, [*modules_first, named[-1]])), "numba-cuda")
