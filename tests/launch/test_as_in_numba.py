"""Signatures, `forall`, `py_func`, and a kernel that calls a kernel."""

import pickle

import numba
import numpy as np
import pytest

from adapt import KernelError, LaunchError, adapt, cuda, kernel
from tests.common import Pair, arange, fetch, run_once


def scaled(x, by, out):
    out[0] = x[0] * by


@pytest.mark.parametrize(
    "signature",
    [
        "void(float64[:], float32, float64[::1])",
        "float64[:], float32, float64[:]",
        numba.void(numba.float64[:], numba.float32, numba.float64[:]),
        (numba.float64[:], numba.float32, numba.float64[:]),
    ],
    ids=["text", "arguments as text", "object", "tuple"],
)
def test_a_signature_narrows_scalars_and_refuses_other_arrays(signature, device):
    k = cuda.jit(signature)(scaled)
    assert run_once(k, device, np.ones(4)[::2], 0.1)[0] == np.float32(0.1)
    for x in (np.ones(1, np.float32), np.ones((1, 1)), 1.0):
        with pytest.raises(LaunchError, match=r"scaled: expected arguments that match \(.*float32"):
            run_once(k, device, x, 0.1)


def test_the_nearest_of_several_signatures_is_taken():
    first = kernel(["void(f8[:], f4, f8[::1])", "void(f8[:], f8, f8[::1])", "void(i8[:], i1, f8[:])"])(scaled)
    for k in (first, kernel(first, debug=True), pickle.loads(pytest.importorskip("cloudpickle").dumps(first))):
        assert [run_once(k, "cpu", np.ones(1), by)[0] for by in (0.1, np.float32(0.1), 2)] == [0.1, np.float32(0.1), 2]
        with pytest.raises(LaunchError, match="by: expected int8"):
            run_once(k, "cpu", np.ones(1, int), 300)
        with pytest.raises(LaunchError, match="arguments that match"):
            k[1, 1](np.ones(1), 0.1, np.ones(4)[::2])


@pytest.mark.parametrize(
    "signature", ["float32(f8[:], f4, f8[:])", "void(f8[:])", "void(flot32[:], f4, f8[:])", (1, 2, 3)]
)
def test_a_bad_signature(signature):
    with pytest.raises(KernelError, match="scaled: expected"):
        kernel(signature)(scaled)


def test_a_device_function_with_a_signature_needs_no_gpu(device):
    @cuda.jit("float32(float32)", device=True)
    def same(x):
        return x

    @cuda.jit
    def k(out):
        out[0] = same(0.1)

    assert run_once(k, device)[0] == np.float32(0.1)


@cuda.jit
def add_one(pair, i):
    pair.b[i] = pair.a[i] + 1


@cuda.jit
def twice(x):
    return 2 * x


def test_a_kernel_calls_a_kernel(device):
    @cuda.jit
    def outer(pair):
        i = cuda.grid(1)
        if i == 0:
            add_one(pair, i)
        elif i < len(pair.a):
            add_one.py_func(pair, i)
            pair.b[i] = twice(pair.b[i])

    pair = adapt(Pair(arange(3), arange(3)), to=device)
    outer.forall(3)(pair)
    assert fetch(pair.b).tolist() == [1, 4, 6] and twice.py_func(4) == 8


def test_forall(device):
    @cuda.jit
    def shape(out):
        room = cuda.shared.array(1, np.int64)
        room[0] = cuda.blockDim.x
        cuda.syncthreads()
        out[0], out[1] = cuda.gridDim.x, room[0]

    def launched(*args, **options):
        shape.forall(*args, **options)(out := cuda.to_device(np.zeros(2)))
        return out.copy_to_host().tolist()

    assert (launched(600), launched(np.int32(65), 32, stream=cuda.stream()), launched(0)) == ([3, 256], [3, 32], [0, 0])
    with pytest.raises(ValueError, match="negative"):
        shape.forall(-1)
