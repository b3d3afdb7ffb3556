"""The idioms that Warp's CPU back end can run. It has tiles in the place of shared arrays, and no shuffles."""

import warp as wp

from benches.idiom_kernels import BINS, THREADS, TILE


@wp.kernel
def grid_stride(a: float, x: wp.array[float], y: wp.array[float], threads: int) -> None:
    for i in range(wp.tid(), x.shape[0], threads):
        y[i] = y[i] + a * x[i]


@wp.kernel
def atomic_sum(x: wp.array[float], out: wp.array[float]) -> None:
    wp.atomic_add(out, 0, x[wp.tid()])


@wp.kernel
def histogram(x: wp.array[float], counts: wp.array[int]) -> None:
    wp.atomic_add(counts, int(x[wp.tid()] * float(BINS)), 1)


@wp.kernel
def block_sums(x: wp.array[float], out: wp.array[float]) -> None:
    block = wp.tid()
    wp.tile_store(out, wp.tile_sum(wp.tile_load(x, shape=THREADS, offset=block * THREADS)), offset=block)


@wp.kernel
def tiled_product(a: wp.array2d[float], b: wp.array2d[float], c: wp.array2d[float]) -> None:
    i, j = wp.tid()
    total = wp.tile_zeros(shape=(TILE, TILE), dtype=float)
    for k in range(a.shape[1] // TILE):
        left = wp.tile_load(a, shape=(TILE, TILE), offset=(i * TILE, k * TILE))
        right = wp.tile_load(b, shape=(TILE, TILE), offset=(k * TILE, j * TILE))
        wp.tile_matmul(left, right, total)
    wp.tile_store(c, total, offset=(i * TILE, j * TILE))
