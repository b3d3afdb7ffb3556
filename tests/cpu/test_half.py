"""float16, over all of its values."""

import math

import numpy as np
import pytest
from numba import cuda
from numba.cuda import fp16

from tests.cpu.harness import evaluate, launch

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

EVERY = np.arange(2**16, dtype=np.uint16).view(np.float16)
NAMES = {"np": np, "math": math, "fp16": fp16}


def assert_same(found, expected):
    for expression, values in expected.items():
        wanted = np.asarray(values).astype(found[expression].dtype)
        np.testing.assert_array_equal(found[expression], wanted, expression)
        assert (np.signbit(found[expression]) == np.signbit(wanted))[~np.isnan(wanted)].all(), expression


def test_operations():
    x, y = EVERY, np.random.default_rng(0).permutation(EVERY)
    wide = x.astype(float)
    operators = ("x", "-x", "abs(x)", *(f"x {op} y" for op in ("+", "-", "*", "/", "<", ">=", "==", "!=")))
    expected = {expression: eval(expression, {"x": x, "y": y}) for expression in operators} | {
        "fp16.hfma(x, y, x)": (wide * y + wide).astype(np.float16),
        "fp16.hmax(x, y)": np.fmax(x, y),
        "fp16.hne(x, y)": (x < y) | (x > y),
        "fp16.hrcp(x)": 1 / x,
        "math.sqrt(x)": np.sqrt(x),
        "math.floor(x)": np.floor(x),
        "math.exp(x)": np.exp(wide).astype(np.float16),
        "x * 2.5": wide * 2.5,
    }
    assert_same(evaluate(expected, float, NAMES, x=x, y=y), expected)


def test_rounding_to_float16():
    finite = np.unique(EVERY[np.isfinite(EVERY)]).astype(float)
    ties = (finite[1:] + finite[:-1]) / 2
    edges = [65519.99, 65520, -1e300, 1e-300, np.inf, np.nan]
    x = np.concatenate([finite, ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf), edges])
    single = x.astype(np.float32)
    nearest = single.astype(np.float16)
    expected = {
        "x": x,
        "np.float32(x)": single,
        "fp16.__float2half_rd(np.float32(x))": np.where(nearest > single, np.nextafter(nearest, -np.inf), nearest),
        "fp16.__float2half_ru(np.float32(x))": np.where(nearest < single, np.nextafter(nearest, np.inf), nearest),
    }
    assert_same(evaluate(expected, np.float16, NAMES, x=x), expected)


def test_conversions_with_integers():
    n = np.array([0, -7, 2049, 2051, 70000], np.int32)
    expected = {"n": n, "np.uint8(n)": n.astype(np.uint8), "fp16.__half(n)": n}
    assert_same(evaluate(expected, np.float16, NAMES, n=n), expected)
    expected = {"np.int32(x)": [2, -4, 2**31 - 1, 0], "fp16.__half2int_rz(x)": [2, -3, 2**31 - 1, 0]}
    assert_same(evaluate(expected, np.int64, NAMES, x=np.float16([2.5, -3.5, np.inf, np.nan])), expected)


def test_arithmetic_in_a_long_loop_does_not_grow_the_stack():
    def kernel(x):
        total = x[0]
        for _ in range(2_000_000):
            total += x[1]
        cuda.syncthreads()
        x[0] = total

    x = np.float16([0, 1])
    launch(kernel, 1, 1, x)
    assert x[0] == 2048
