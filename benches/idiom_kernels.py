"""The forms that CUDA courses teach, each in more than one spelling, with the `prange` loop that does the same job."""

from typing import Any

import numpy as np
from numba import cuda, get_num_threads, prange

from benches.cpu_kernels import by_hand

THREADS, TILE, BINS = 256, 16, 256
FULL_WARP = 0xFFFFFFFF
ZERO = np.float32(0)


def grid_stride(a: Any, x: Any, y: Any) -> None:
    for i in range(cuda.grid(1), x.shape[0], cuda.gridsize(1)):
        y[i] += a * x[i]


def grid_stride_while(a: Any, x: Any, y: Any) -> None:
    i = cuda.blockIdx.x * cuda.blockDim.x + cuda.threadIdx.x
    while i < x.shape[0]:
        y[i] += a * x[i]
        i += cuda.blockDim.x * cuda.gridDim.x


def grid_stride_2d(a: Any, x: Any, y: Any) -> None:
    (first_column, first_row), (columns, rows) = cuda.grid(2), cuda.gridsize(2)
    for i in range(first_row, x.shape[0], rows):
        for j in range(first_column, x.shape[1], columns):
            y[i, j] += a * x[i, j]


def atomic_sum(x: Any, out: Any) -> None:
    i = cuda.grid(1)
    if i < x.shape[0]:
        cuda.atomic.add(out, 0, x[i])


def atomic_sum_by_strides(x: Any, out: Any) -> None:
    for i in range(cuda.grid(1), x.shape[0], cuda.gridsize(1)):
        cuda.atomic.add(out, 0, x[i])


@by_hand
def sum_by_hand(x: Any, out: Any) -> None:
    total = ZERO
    for i in prange(x.shape[0]):
        total += x[i]
    out[0] += total


def histogram(x: Any, counts: Any) -> None:
    i = cuda.grid(1)
    if i < x.shape[0]:
        cuda.atomic.add(counts, np.int32(x[i] * np.float32(BINS)), 1)


def histogram_in_shared_memory(x: Any, counts: Any) -> None:
    own = cuda.shared.array(BINS, np.int32)
    own[cuda.threadIdx.x] = 0
    cuda.syncthreads()
    for i in range(cuda.grid(1), x.shape[0], cuda.gridsize(1)):
        cuda.atomic.add(own, np.int32(x[i] * np.float32(BINS)), 1)
    cuda.syncthreads()
    cuda.atomic.add(counts, cuda.threadIdx.x, own[cuda.threadIdx.x])


@by_hand
def _histogram_in_parts(x: Any, counts: Any, parts: int) -> None:
    own = np.zeros((parts, BINS), np.int32)
    for part in prange(parts):
        for i in range(part * x.shape[0] // parts, (part + 1) * x.shape[0] // parts):
            own[part, np.int32(x[i] * np.float32(BINS))] += 1
    for part in range(parts):
        for k in range(BINS):
            counts[k] += own[part, k]


def histogram_by_hand(x: Any, counts: Any) -> None:
    _histogram_in_parts(x, counts, get_num_threads())


def block_sums(x: Any, out: Any) -> None:
    partial = cuda.shared.array(THREADS, np.float32)
    i, t = cuda.grid(1), cuda.threadIdx.x
    partial[t] = x[i] if i < x.shape[0] else ZERO
    cuda.syncthreads()
    half = cuda.blockDim.x // 2
    while half > 0:
        if t < half:
            partial[t] += partial[t + half]
        cuda.syncthreads()
        half //= 2
    if t == 0:
        out[cuda.blockIdx.x] = partial[0]


@cuda.jit(device=True)
def _sum_of_block(value: Any, t: Any) -> Any:
    partial = cuda.shared.array(THREADS, np.float32)
    partial[t] = value
    for level in range(7, -1, -1):
        cuda.syncthreads()
        if t < 1 << level:
            partial[t] += partial[t + (1 << level)]
    cuda.syncthreads()
    return partial[0]


def block_sums_2d(x: Any, out: Any) -> None:
    """In blocks of 16 by 16, with the barriers in a device function."""
    t = cuda.threadIdx.y * cuda.blockDim.x + cuda.threadIdx.x
    total = _sum_of_block(x[cuda.blockIdx.x * THREADS + t], t)
    if t == 0:
        out[cuda.blockIdx.x] = total


def block_sums_interleaved(x: Any, out: Any) -> None:
    """The first form in most courses, in which each thread divides to learn whether it has work."""
    partial = cuda.shared.array(THREADS, np.float32)
    t, reach = cuda.threadIdx.x, 1
    partial[t] = x[cuda.grid(1)]
    while reach < cuda.blockDim.x:
        cuda.syncthreads()
        if t % (2 * reach) == 0:
            partial[t] += partial[t + reach]
        reach *= 2
    if t == 0:
        out[cuda.blockIdx.x] = partial[0]


@by_hand
def block_sums_by_hand(x: Any, out: Any) -> None:
    for block in prange(out.shape[0]):
        total = ZERO
        for i in range(block * THREADS, (block + 1) * THREADS):
            total += x[i]
        out[block] = total


def warp_sum(x: Any, out: Any) -> None:
    i = cuda.grid(1)
    value = x[i] if i < x.shape[0] else ZERO
    distance = 16
    while distance > 0:
        value += cuda.shfl_down_sync(FULL_WARP, value, distance)
        distance //= 2
    if cuda.laneid == 0:
        cuda.atomic.add(out, 0, value)


def warp_sum_by_exchanges(x: Any, out: Any) -> None:
    value = x[cuda.grid(1)]
    for level in range(5):
        value += cuda.shfl_xor_sync(FULL_WARP, value, 1 << level)
    if cuda.threadIdx.x % 32 == 0:
        cuda.atomic.add(out, 0, value)


def warp_sum_with_a_mask(x: Any, out: Any) -> None:
    """This one runs on coroutines."""
    value, mask = x[cuda.grid(1)], cuda.activemask()
    for level in range(5):
        value += cuda.shfl_down_sync(mask, value, 16 >> level)
    if cuda.laneid == 0:
        cuda.atomic.add(out, 0, value)


def tiled_product(a: Any, b: Any, c: Any) -> None:
    tile_a, tile_b = cuda.shared.array((TILE, TILE), np.float32), cuda.shared.array((TILE, TILE), np.float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = ZERO
    for start in range(0, a.shape[1], TILE):
        tile_a[y, x] = a[row, start + x] if row < a.shape[0] and start + x < a.shape[1] else ZERO
        tile_b[y, x] = b[start + y, column] if start + y < b.shape[0] and column < b.shape[1] else ZERO
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[y, k] * tile_b[k, x]
        cuda.syncthreads()
    if row < c.shape[0] and column < c.shape[1]:
        c[row, column] = total


def tiled_product_x_on_rows(a: Any, b: Any, c: Any) -> None:
    tile_a, tile_b = cuda.shared.array((TILE, TILE), np.float32), cuda.shared.array((TILE, TILE), np.float32)
    row, column = cuda.grid(2)
    if row >= c.shape[0] and column >= c.shape[1]:
        return
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = ZERO
    for tile in range(cuda.gridDim.x):
        tile_a[x, y] = a[row, y + tile * TILE]
        tile_b[x, y] = b[x + tile * TILE, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[x, k] * tile_b[k, y]
        cuda.syncthreads()
    c[row, column] = total


@by_hand
def product_by_hand(a: Any, b: Any, c: Any) -> None:
    """In the order of loops that LLVM can vectorise."""
    for row in prange(a.shape[0]):
        c[row] = 0
        for k in range(a.shape[1]):
            factor = a[row, k]
            for column in range(b.shape[1]):
                c[row, column] += factor * b[k, column]
