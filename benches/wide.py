"""Structs of any number of arrays, and kernels that read them all: `a0[i] = alpha * (a1[i] + a2[i] + ...)`."""

import dataclasses
import sys
from collections.abc import Callable
from typing import Any, Generic

import numpy as np
from numba import cuda

from adapt import A, array, f32, struct

SIZE = 256
ALPHA = 0.5


def names(count: int) -> list[str]:
    """Interned, as those in the body of a class are."""
    return [sys.intern(f"a{index}") for index in range(count)]


def instance(count: int, size: int = SIZE, frozen: bool = True) -> Any:
    fields: Any = [(name, A, array(np.float32, "n")) for name in names(count)] + [("alpha", f32)]
    cls = dataclasses.make_dataclass(f"Wide{count}", fields, bases=(Generic[A],), frozen=frozen)  # type: ignore[arg-type]
    return (struct(cls) if frozen else cls)(*[np.ones(size, np.float32) for _ in range(count)], ALPHA)


def arrays(wide: Any) -> list[Any]:
    return [getattr(wide, field.name) for field in dataclasses.fields(wide) if field.name != "alpha"]


def expected(count: int) -> float:
    return ALPHA * (count - 1)


def body(count: int, loose: bool = False, module: Any = cuda, scalar: bool = False) -> Callable[..., None]:
    """It takes the struct; with `scalar`, the struct and `alpha`; with `loose`, each array and `alpha`."""
    dot = "" if loose else "s."
    parameters = ", ".join([*names(count), "alpha"]) if loose else "s, alpha: f32" if scalar else "s"
    lines = [
        f"def combine({parameters}):",
        "    i = cuda.grid(1)",
        f"    if i < {dot}a0.shape[0]:",
        "        total = np.float32(0)",
        *(f"        total += {dot}{name}[i]" for name in names(count)[1:]),
        f"        {dot}a0[i] = {'' if scalar else dot}alpha * total",
    ]
    scope: dict[str, Any] = {"cuda": module, "np": np, "f32": f32, "__name__": __name__}
    exec(compile("\n".join(lines), f"<combine{count}>", "exec"), scope)
    return scope["combine"]
