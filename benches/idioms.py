"""Everyday CUDA idioms on the CPU, against the `prange` loop that does the same job, and against Warp."""

import functools
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import warp as wp

from benches import cpu_kernels, warp_idioms
from benches import idiom_kernels as written
from benches.cpu import PAUSE, RANDOM, on_cpu, warp
from benches.idiom_kernels import BINS, THREADS, TILE
from benches.timing import QUICK, Work, medians, ratio, show

N = 2**12 if QUICK else 2**22
X = RANDOM.random(N, np.float32)
EACH = N // THREADS, THREADS
"""A launch with a thread for each element."""
FEW = 4 if QUICK else 256, THREADS
"""One for a grid-stride loop."""


def launch(function: Callable[..., None], shape: tuple[Any, Any], *args: Any) -> Work:
    k = on_cpu(function)
    return lambda: k[shape](*args)


def compare(ours: Mapping[str, Work], by_hand: Work, with_warp: Work | None, out: Any, expected: Any) -> None:
    """A row for each of our spellings. Warp's is beside the first."""
    work = {**ours, "hand": by_hand} | ({"warp": with_warp} if with_warp else {})
    for name, run in work.items():
        out[...] = 0
        run()
        np.testing.assert_allclose(out, expected, rtol=1e-3, atol=1e-6, err_msg=name)
    t = medians(work, rounds=15, calls=3, settle=lambda: time.sleep(PAUSE))
    beside = f"{show(t['warp'])}, {ratio(t['warp'], t['hand'])}" if with_warp else ""
    for name in ours:
        print(f"| {name} | {show(t[name])} | {show(t['hand'])} | {ratio(t[name], t['hand'])} | {beside} |", flush=True)
        beside = ""


def strides() -> None:
    a, y, side = np.float32(2), np.zeros(N, np.float32), round(N**0.5)
    squares = X.reshape(side, side), y.reshape(side, side)
    ours = {
        "**Grid-stride loop**": launch(written.grid_stride, FEW, a, X, y),
        "As a `while` loop": launch(written.grid_stride_while, FEW, a, X, y),
        "Over two axes, in blocks of 32 by 8": launch(written.grid_stride_2d, ((8, 32), (32, 8)), a, *squares),
    }
    threads = FEW[0] * THREADS
    peers = lambda: cpu_kernels.axpy_by_hand(a, X, y), warp(warp_idioms.grid_stride, threads, a, X, y, threads)
    compare(ours, *peers, y, a * X)


def sums() -> None:
    out = np.zeros(1, np.float32)
    by_hand, total = functools.partial(written.sum_by_hand, X, out), X.sum(dtype=float)
    ours = {
        "**Sum by `atomic.add` on one element**": launch(written.atomic_sum, EACH, X, out),
        "In a grid-stride loop": launch(written.atomic_sum_by_strides, FEW, X, out),
    }
    compare(ours, by_hand, warp(warp_idioms.atomic_sum, N, X, out), out, total)
    ours = {
        "**Warp reduction by shuffles**": launch(written.warp_sum, EACH, X, out),
        "By `shfl_xor_sync`": launch(written.warp_sum_by_exchanges, EACH, X, out),
        "With the mask from `activemask`, on coroutines": launch(written.warp_sum_with_a_mask, EACH, X, out),
    }
    compare(ours, by_hand, None, out, total)


def histograms() -> None:
    counts = np.zeros(BINS, np.int32)
    ours = {
        "**Histogram by atomics**": launch(written.histogram, EACH, X, counts),
        "By way of shared memory": launch(written.histogram_in_shared_memory, FEW, X, counts),
    }
    peers = lambda: written.histogram_by_hand(X, counts), warp(warp_idioms.histogram, N, X, counts)
    compare(ours, *peers, counts, np.bincount((X * BINS).astype(int), minlength=BINS))


def block_reductions() -> None:
    out = np.zeros(N // THREADS, np.float32)
    ours = {
        "**Block reduction in shared memory**": launch(written.block_sums, EACH, X, out),
        "In blocks of 16 by 16, by a device function": launch(written.block_sums_2d, (len(out), (16, 16)), X, out),
        "With `if t % (2 * reach) == 0`": launch(written.block_sums_interleaved, EACH, X, out),
    }
    peers = lambda: written.block_sums_by_hand(X, out), warp(warp_idioms.block_sums, len(out), X, out, tiled=True)
    compare(ours, *peers, out, X.reshape(-1, THREADS).sum(1))


def products() -> None:
    n = 32 if QUICK else 512
    a, b, c = RANDOM.random((3, n, n), np.float32)
    shape = (n // TILE, n // TILE), (TILE, TILE)
    ours = {
        "**Tiled matrix product, 512²**": launch(written.tiled_product, shape, a, b, c),
        "With x on rows, and an early `return`": launch(written.tiled_product_x_on_rows, shape, a, b, c),
    }
    peers = lambda: written.product_by_hand(a, b, c), warp(warp_idioms.tiled_product, shape[0], a, b, c, tiled=True)
    compare(ours, *peers, c, a @ b)


def time_steps() -> None:
    for n in (32,) if QUICK else (256, 512):
        _time_steps(n)


def _time_steps(n: int) -> None:
    start, (u, v) = RANDOM.random((n, n), np.float32), np.zeros((2, n, n), np.float32)
    k, for_warp = on_cpu(cpu_kernels.stencil_x_on_rows), [wp.array(x, device="cpu", copy=False) for x in (u, v)]

    def steps(step: Callable[..., object], old: Any = u, new: Any = v) -> None:
        u[:] = v[:] = start
        for _ in range(150):
            step(old, new)
            step(new, old)

    there, back = k.over((n, n)).bind(u, v), k.over((n, n)).bind(v, u)
    steps(cpu_kernels.stencil_by_hand)
    compare(
        {
            f"**300 steps of a {n}² stencil**": lambda: steps(k.over((n, n))),
            "Through `.bind`": lambda: steps(lambda launch, _: launch(), there, back),
        },
        lambda: steps(cpu_kernels.stencil_by_hand),
        lambda: steps(lambda *two: wp.launch(cpu_kernels.stencil_warp, (n, n), two, device="cpu"), *for_warp),
        u,
        u.copy(),
    )


def main(names: list[str]) -> None:
    wp.config.log_level = wp.LOG_WARNING
    print("\n### Idioms on the CPU\n\n| Idiom | adapt | `njit(parallel=True)` | Ratio | Warp, and its ratio |")
    print("|---|--:|--:|--:|--:|", flush=True)
    for suite in (strides, sums, histograms, block_reductions, products, time_steps):
        if not names or suite.__name__ in names:
            suite()


if __name__ == "__main__":
    main(sys.argv[1:])
