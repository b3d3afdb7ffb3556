"""The time to compile a long kernel for the CPU: a path tracer's shape, with many device functions on small vectors."""

from types import SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np
from numba import cuda, float64

from adapt import kernel
from benches.timing import QUICK, heading, medians, within

VECTORS = """
import math
import numpy as np
from numba import cuda

@cuda.jit(device=True)
def add(a, b):
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]

@cuda.jit(device=True)
def scaled(a, by):
    return a[0] * by, a[1] * by, a[2] * by

@cuda.jit(device=True)
def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]

@cuda.jit(device=True)
def unit(a):
    return scaled(a, 1 / math.sqrt(dot(a, a) + 1e-9))

@cuda.jit(device=True)
def stage0(ray, table, i):
    return unit(add(ray, (table[i, 0], table[i, 1], table[i, 2])))
"""
STAGE = """
@cuda.jit(device=True)
def stage{n}(ray, table, i):
    best = cuda.local.array(3, np.float64)
    best[:] = 0
    for k in range(table.shape[0]):
        centre = table[k, 0], table[k, 1], table[k, 2]
        if dot(ray, centre) > best[k % 3] + {n} / 100:
            best[k % 3] = dot(centre, centre)
    ray = unit(add(ray, (best[0], best[1], best[2])))
    if ray[0] > ray[1]:
        return stage{first}(ray, table, i)
    return stage{second}(scaled(ray, -1.0), table, (i + 1) % table.shape[0])
"""
KERNEL = """
def trace(table, out):
    i = cuda.grid(1)
    out[i, 0], out[i, 1], out[i, 2] = stage{last}((1.0, 0.5, 0.25), table, i)
"""


def new_kernel(functions: int) -> Any:
    """Each stage calls two earlier ones, so inlining them all would make hundreds of copies."""
    last = functions - 5
    stages = [STAGE.format(n=n, first=n - 1, second=n // 4) for n in range(1, last + 1)]
    namespace: dict[str, Any] = {"__name__": __name__}
    exec("".join([VECTORS, *stages, KERNEL.format(last=last)]), namespace)
    return namespace["trace"]


def first_launch(functions: int) -> None:
    table, out = np.random.default_rng(0).random((4, 3)), np.zeros((4, 3))
    kernel(new_kernel(functions), on="cpu", cache=False)[1, 4](table, out)
    np.testing.assert_allclose(np.linalg.norm(out, axis=1), 1)


def to_ptx(functions: int) -> None:
    """numba-cuda asks the GPU for its compute capability when it meets a device function."""
    with mock.patch(
        "numba.cuda.dispatcher.get_current_device", return_value=SimpleNamespace(compute_capability=(9, 0))
    ):
        cuda.compile_ptx(new_kernel(functions), (float64[:, ::1], float64[:, ::1]), cc=(9, 0))


def main() -> None:
    heading("Compiling for the CPU")
    for n in (6,) if QUICK else (9, 18, 36):
        t = medians({"ours": lambda n=n: first_launch(n), "ptx": lambda n=n: to_ptx(n)}, rounds=3)
        within(f"First launch, {n} device functions", t["ours"], "numba-cuda, to PTX", t["ptx"])


if __name__ == "__main__":
    main()
