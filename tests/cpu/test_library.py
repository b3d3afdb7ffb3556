"""Mathematics, integer intrinsics, arithmetic that would trap on the host, random numbers and print."""

import cmath
import math

import numpy as np
import pytest
from numba import cuda
from numba.cuda import libdevice
from numba.cuda import random as cuda_random
from numba.cuda.libdevicefuncs import functions as libdevice_functions

from adapt._cpu import builtins, compile_kernel
from tests.cpu.harness import dim, evaluate, launch, optimised_ir, pack

UNARY = """acos asin asinh atan atanh ceil cos cosh erf erfc exp exp2 expm1 fabs floor gamma lgamma log log10
    log1p log2 sin sinh sqrt tan tanh trunc degrees radians isfinite isinf isnan"""
BINARY = "atan2 copysign fmod hypot pow remainder"


@pytest.mark.parametrize(("dtype", "fastmath"), [(np.float64, False), (np.float32, False), (np.float32, True)])
def test_math(dtype, fastmath):
    expressions = [
        *(f"math.{name}(x)" for name in UNARY.split()),
        *(f"math.{name}(x, y)" for name in BINARY.split()),
        *("math.acosh(1 + x)", "math.ldexp(x, 3)", "math.frexp(y)[1]", "math.modf(y)[0]", "x ** 7"),
        *("x / y", "y % x", "y // x", "max(x, y)", "min(x, y)", "round(y)", "round(y, 1)", "abs(y)"),
    ]
    x, y = np.array([0.1, 0.45, 0.9], dtype), np.array([2.5, -3.72, 0.3], dtype)
    found = evaluate(expressions, float, {"math": math}, x=x, y=y, fastmath=fastmath)
    for expression, values in found.items():
        expected = [eval(expression, {"math": math, "x": float(a), "y": float(b)}) for a, b in zip(x, y, strict=True)]
        np.testing.assert_allclose(values, expected, rtol=20 * np.finfo(dtype).eps, err_msg=expression)


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16])
def test_min_and_max_of_floats_skip_nan_and_order_the_zeros(dtype):
    rising = np.array([-np.inf, -2, -0.0, 0.0, 1, np.inf, np.nan], dtype)
    i, j = np.indices((len(rising), len(rising))).reshape(2, -1)
    low, high = rising[np.minimum(i, j)], rising[np.maximum(i, j)]
    names = {"min": cuda.fp16.hmin, "max": cuda.fp16.hmax} if dtype == np.float16 else {}
    found = evaluate(["min(x, y)", "max(x, y)"], float, names, x=rising[i], y=rising[j])
    assert list(map(str, found["min(x, y)"].tolist())) == list(map(str, low.tolist()))
    assert list(map(str, found["max(x, y)"].tolist())) == list(map(str, np.where(np.isnan(high), low, high).tolist()))


def test_complex():
    names = "exp log sqrt sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh phase isnan"
    expressions = [*(f"cmath.{name}(z)" for name in names.split()), "z * z / (z + 1)", "abs(z)", "z ** z"]
    z = np.array([0.5 + 2j, -1.25 - 0.3j])
    for expression, values in evaluate(expressions, complex, {"cmath": cmath}, z=z).items():
        expected = [eval(expression, {"cmath": cmath, "z": complex(value)}) for value in z]
        np.testing.assert_allclose(values, expected, rtol=1e-13, err_msg=expression)


def test_intrinsics_and_libdevice():
    expected = {
        "cuda.popc(n)": [0, 2, 32],
        "cuda.clz(n)": [32, 28, 0],
        "cuda.ffs(n)": [0, 3, 1],
        "cuda.ffs(np.int64(n) << 32)": [0, 35, 33],
        "cuda.brev(np.uint32(n))": [0, 3 << 28, 2**32 - 1],
        "cuda.selp(n > 0, x, 1.0)": [1, -2.5, 1],
        "cuda.fma(x, x, x)": [72, 3.75, 0.75],
        "cuda.cbrt(x * x * x)": [8, -2.5, 0.5],
        "max(x, np.nan)": [8, -2.5, 0.5],
        "lib.sinpi(x)": [0, -1, 1],
        "lib.cospi(x)": [1, 0, 0],
        "lib.sincospi(x)[0]": [0, -1, 1],
        "lib.rsqrt(x * x)": [0.125, 0.4, 2],
        "lib.normcdf(x)": [(1 + math.erf(x / math.sqrt(2))) / 2 for x in (8, -2.5, 0.5)],
        "lib.saturatef(np.float32(x))": [1, 0, 0.5],
        "lib.double2int_rd(x)": [8, -3, 0],
        "lib.double2uint_ru(x)": [8, 0, 1],
        "lib.llround(x)": [8, -3, 1],
        "lib.signbitd(x)": [0, 1, 0],
        "lib.hiloint2double(lib.double2hiint(x), lib.double2loint(x))": [8, -2.5, 0.5],
        "lib.uint2double_rn(n)": [0, 12, 2**32 - 1],
        "lib.mulhi(n, 1 << 30)": [0, 3, -1],
        "lib.umulhi(n, 1 << 30)": [0, 3, 2**30 - 1],
        "lib.mul24(n, 0x1000003)": [0, 36, -3],
        "lib.hadd(n, 3)": [1, 7, 1],
        "lib.rhadd(n, 3)": [2, 8, 1],
        "lib.sad(n, 5, 100)": [105, 107, 106],
        "lib.byte_perm(n, 0x04030201, 0x4570)": [0x01020400, 0x0102040C, 0x010204FF],
    }
    names = {"cuda": cuda, "lib": libdevice, "np": np}
    found = evaluate(expected, float, names, n=np.array([0, 12, -1], np.int32), x=np.array([8, -2.5, 0.5]))
    for expression, values in found.items():
        np.testing.assert_allclose(values, expected[expression], rtol=1e-13, err_msg=expression)


def test_all_of_libdevice_loads_but_for_the_documented_gaps():
    spell = {"float32": "float", "float64": "double", "int16": "i16", "int32": "i32", "int64": "i64"}
    declarations, body = [], []
    for name, (result, arguments) in libdevice_functions.items():
        if not builtins.defines(name):
            inverse = any(stem in name for stem in ("erfinv", "erfcinv", "erfcx", "normcdfinv"))
            assert inverse or name.endswith(("_rd", "_ru", "_rz")), name
            continue
        kind = spell.get(str(result), "void")
        kinds = ["ptr" if argument.is_ptr else spell[str(argument.ty)] for argument in arguments]
        declarations.append(f"declare {kind} @{name}({', '.join(kinds)})")
        call = f"call {kind} @{name}({', '.join(f'{k} %{k}' for k in kinds)})"
        body += (
            [f"  {call}"] if kind == "void" else [f"  %{name} = {call}", f"  store volatile {kind} %{name}, ptr %ptr"]
        )
    parameters = ", ".join(f"{kind} %{kind}" for kind in ("ptr", *spell.values()))
    text = "\n".join([*declarations, f"define void @k({parameters}) {{", *body, "  ret void", "}"])
    assert compile_kernel([text], "k").size == 40


LOWEST, HIGHEST = -(2**31), 2**31 - 1


@pytest.mark.parametrize(
    ("instruction", "cases"),
    [
        ("sdiv i32 %x, %y", {(-7, 2): -3, (7, 0): -1, (LOWEST, -1): LOWEST}),
        ("srem i32 %x, %y", {(-7, 2): -1, (7, 0): 7, (LOWEST, -1): 0}),
        ("udiv i32 %x, %y", {(-1, 2): HIGHEST, (7, 0): -1}),
        ("urem i32 %x, %y", {(-1, 2): 1, (7, 0): 7}),
        ("shl i32 %x, %y", {(1, 31): LOWEST, (1, 32): 0, (1, -1): 0}),
        ("lshr i32 %x, %y", {(-1, 31): 1, (-1, 33): 0}),
        ("ashr i32 %x, %y", {(-8, 1): -4, (-8, 32): -1, (8, 33): 0}),
    ],
)
def test_integer_instructions_are_defined_for_all_operands(instruction, cases):
    text = f"define void @k(i32* %out, i32 %x, i32 %y) {{\n  %r = {instruction}\n"
    kernel = compile_kernel([text + "  store i32 %r, i32* %out\n  ret void\n}"], "k")
    out = np.zeros(1, np.int32)
    for operands, expected in cases.items():
        kernel.run(pack(out.ctypes.data, *np.int32(operands)), dim(1), dim(1))
        assert out[0] == expected, operands


def test_floats_saturate_as_integers():
    expected = {
        "np.int32(x)": [-2, HIGHEST, LOWEST, LOWEST],
        "np.int32(np.float32(x))": [-2, HIGHEST, LOWEST, 0],
        "np.uint32(np.float32(x))": [0, 2**32 - 1, 0, 0],
        "np.int64(x)": [-2, 2**63 - 1, -(2**63), -(2**63)],
    }
    found = evaluate(expected, np.int64, {"np": np}, x=np.array([-2.7, 1e30, -np.inf, np.nan]))
    assert {expression: values.tolist() for expression, values in found.items()} == expected


@pytest.mark.parametrize("fastmath", [False, True])
def test_only_fastmath_lets_llvm_reorder(fastmath):
    def kernel(x):
        x[0] = x[1] * x[2] + x[3]

    text = optimised_ir(kernel, np.zeros(4), fastmath=fastmath)
    assert ("reassoc" in text) == fastmath
    assert "nnan" not in text


def test_random_numbers_follow_xoroshiro128_plus():
    def kernel(states, out):
        i = cuda.grid(1)
        out[i] = cuda_random.xoroshiro128p_uniform_float64(states, i)

    words = np.random.default_rng(0).integers(0, 2**64, (64, 2), np.uint64)
    expected = (words.sum(1) >> 11) * 2.0**-53
    s0, s1 = words[:, 0].copy(), words[:, 0] ^ words[:, 1]
    out = np.zeros(64)
    launch(kernel, 2, 32, words.view(cuda_random.xoroshiro128p_dtype).ravel(), out)
    np.testing.assert_array_equal(out, expected)
    np.testing.assert_array_equal(words.T, [(s0 << 55 | s0 >> 9) ^ s1 ^ s1 << 14, s1 << 36 | s1 >> 28])


def test_print(capsys):
    def kernel(x):
        print("100% é @f( !dbg !1", cuda.threadIdx, -cuda.grid(1), x, x > 1, (np.uint64(2**63), 1.0))

    launch(kernel, 1, 2, np.float32(1.5))
    assert capsys.readouterr().out.splitlines() == [
        f"100% é @f( !dbg !1 ({t}, 0, 0) {-t} 1.500000 True ({2**63}, 1.000000)" for t in range(2)
    ]
