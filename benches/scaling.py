"""Time and peak memory at ten times the fields, and at ten times the elements. Linear growth is 10×."""

import copy
import tracemalloc
from collections.abc import Callable

import numpy as np

from adapt import adapt, kernel
from benches import wide
from benches.timing import QUICK, Work, medians, show

SMALL = 10 if QUICK else 1
"""Divides the sizes."""


def defining(count: int) -> Work:
    return lambda: wide.instance(count, 1)


def copying(count: int, size: int) -> Work:
    s = wide.instance(count, size)
    assert (wide.arrays(adapt(s, to="cpu", copy=True))[-1] == 1).all()
    return lambda: adapt(s, to="cpu", copy=True)


def packing(count: int) -> Work:
    """Every launch has a new struct, with a new scalar."""
    s, k, scalars = wide.instance(count), kernel(on="cpu")(wide.body(3)), iter(range(10**9))

    def launch() -> None:
        fresh = copy.copy(s)
        object.__setattr__(fresh, "alpha", np.float32(next(scalars)))
        k.over(wide.SIZE)(fresh)

    return launch


def compiling(count: int) -> Work:
    s = wide.instance(count)
    return lambda: kernel(on="cpu")(wide.body(count)).over(wide.SIZE)(s)


def running(size: int) -> Work:
    s, k = wide.instance(3, size), kernel(on="cpu")(wide.body(3))
    k.over(size)(s)
    assert (s.a0 == wide.expected(3)).all()
    return lambda: k.over(size)(s)


def peak(work: Work) -> int:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def row(name: str, make: Callable[[int], Work], size: int, rounds: int = 9) -> None:
    size //= SMALL
    small, large = make(size), make(10 * size)
    t, memory = medians({"small": small, "large": large}, rounds), (peak(small), peak(large))
    times = f"{show(t['small'])} → {show(t['large'])} | {t['large'] / t['small']:.1f}×"
    print(f"| {name} | {size:,} | {times} | {memory[0]:,} → {memory[1]:,} | {memory[1] / memory[0]:.1f}× |", flush=True)


def main() -> None:
    print("\n### Ten times the size\n\n| Work | From | Time | | Peak bytes | |\n|---|--:|--:|--:|--:|--:|")
    row("Fields: define and build a struct", defining, 100)
    row("Fields: `adapt(copy=True)`", lambda count: copying(count, 64), 100)
    row("Fields: launch of a new struct", packing, 100)
    row("Fields: compile a kernel that reads all", compiling, 20, rounds=3)
    row("Elements: `adapt(copy=True)`", lambda size: copying(1, size), 10**7)
    row("Elements: a kernel on the CPU", running, 10**7)


if __name__ == "__main__":
    main()
