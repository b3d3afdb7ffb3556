"""Atomics, under contention from every core."""

import numpy as np
import pytest
from numba import cuda

from tests.cpu.harness import launch

N = 200 * 1000


@pytest.mark.parametrize("dtype", [np.int32, np.uint64, np.float32, np.float64])
def test_arithmetic(dtype):
    def kernel(x, out, tickets):
        i = cuda.grid(1)
        tickets[i] = cuda.atomic.add(out, 0, 1)
        cuda.atomic.sub(out, 1, 2)
        cuda.atomic.max(out, 2, x[i])
        cuda.atomic.min(out, 3, x[i])

    x = np.random.default_rng(0).permutation(N).astype(dtype) + 5
    out, tickets = np.array([0, 3 * N, 100, 100], dtype), np.zeros(N, dtype)
    launch(kernel, 200, 1000, x, out, tickets)
    assert out.tolist() == [N, N, N + 4, 5]
    np.testing.assert_array_equal(np.sort(tickets), np.arange(N))


@pytest.mark.parametrize("dtype", [np.uint32, np.uint64])
def test_counters_bits_and_exchanges(dtype):
    def kernel(out, previous):
        i = cuda.grid(1)
        cuda.atomic.inc(out, 0, 6)
        cuda.atomic.dec(out, 1, 6)
        cuda.atomic.or_(out, 2, 1 << i % 20)
        cuda.atomic.and_(out, 3, 255 ^ 1 << i % 4)
        cuda.atomic.xor(out, 4, i * 7)
        previous[i] = cuda.atomic.exch(out, 5, i + 1)
        while True:
            seen = cuda.atomic.add(out, 6, 0)
            if cuda.atomic.cas(out, 6, seen, seen + 1) == seen:
                break

    out, previous = np.array([0, 0, 0, 255, 0, 0, 0], dtype), np.zeros(N, dtype)
    launch(kernel, 200, 1000, out, previous)
    assert out[:5].tolist() == [N % 7, -N % 7, 2**20 - 1, 240, np.bitwise_xor.reduce(np.arange(N) * 7)]
    np.testing.assert_array_equal(np.sort([*previous, out[5]]), np.arange(N + 1))
    assert out[6] == N


def test_extremes_with_nan():
    def kernel(out, new):
        i = cuda.grid(1)
        cuda.atomic.max(out, (0, i), new[i])
        cuda.atomic.min(out, (1, i), new[i])
        cuda.atomic.nanmax(out, (2, i), new[i])
        cuda.atomic.nanmin(out, (3, i), new[i])

    old, new = np.array([1, np.nan, 1, 3]), np.array([np.nan, 2, 2, 2])
    out = np.tile(old, (4, 1))
    launch(kernel, 1, 4, out, new)
    expected = [[1, np.nan, 2, 3], [1, np.nan, 1, 2], np.fmax(old, new), np.fmin(old, new)]
    np.testing.assert_array_equal(out, expected)


def test_a_lock_with_fences_and_cache_hints():
    def kernel(lock, total):
        while cuda.atomic.compare_and_swap(lock, 0, 1) != 0:
            pass
        cuda.threadfence()
        cuda.stcg(total, 0, cuda.ldcv(total, 0) + 1)
        cuda.threadfence_block()
        cuda.threadfence_system()
        cuda.atomic.exch(lock, 0, 0)

    total = np.zeros(1, np.float32)
    launch(kernel, 200, 100, np.zeros(1, np.int32), total)
    assert total[0] == 20_000
