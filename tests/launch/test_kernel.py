import dataclasses
import enum
import math
import re
from typing import Generic

import numpy as np
import pytest
from numba import cuda

from adapt import (
    A,
    Array,
    FieldError,
    KernelError,
    LaunchError,
    StructDefinitionError,
    adapt,
    f32,
    grid2,
    grid3,
    i32,
    kernel,
    struct,
)
from tests.common import Pair, S, arange, array_parameters, double, fetch, paths, run_once


@struct
class Scaled(Generic[A]):
    x: A
    dt: f32 = 0.5


def scale(s: Scaled[Array]):
    i = cuda.grid(1)
    if i < s.x.shape[0]:
        s.x[i] *= s.dt


def test_nested_and_inherited_structs(device):
    @struct
    class Shifted(Scaled[A]):
        shift: i32 = 3

    @struct
    class Sim(Generic[A]):
        inner: Shifted[A]
        pair: Pair[A]

    @kernel
    def step(sim: Sim[Array]):
        i = cuda.grid(1)
        sim.pair.b[i] = sim.inner.x[i] * sim.inner.dt + sim.inner.shift + sim.pair.a[i]

    sim = adapt(Sim(Shifted(arange()), Pair(arange(), np.zeros(32))), to=device)
    step[2, 16](sim)
    kernel(scale).over(32)(sim.inner)
    np.testing.assert_array_equal(fetch(sim).pair.b, 1.5 * arange() + 3)
    np.testing.assert_array_equal(fetch(sim).inner.x, 0.5 * arange())


def test_grids_of_two_and_three_axes(device):
    @kernel
    def number(plane, cube):
        x, y, z = grid3()
        if x < cube.x.shape[0] and y < cube.x.shape[1] and z < cube.x.shape[2]:
            cube.x[x, y, z] += (x * cube.x.shape[1] + y) * cube.x.shape[2] + z
            i, j = grid2()
            cuda.atomic.add(plane, (i, j), 1)

    for launch in (
        number.over((37, 5, 70)),
        number.over((37, 5, 70), block=(4, 2, 8)),
        number[(5, 5, 9), (8, 1, 8)],
    ):
        plane, cube = adapt((np.zeros((37, 5), np.int32), S(np.zeros((37, 5, 70)))), to=device)
        launch(plane, cube)
        assert (fetch(plane) == 70).all()
        np.testing.assert_array_equal(fetch(cube).x.ravel(), np.arange(37 * 5 * 70))


def test_an_existing_kernel_with_device_functions_and_math(device):
    @cuda.jit(device=True)
    def length(a, b):
        return math.sqrt(a * a + b * b)

    @kernel
    @cuda.jit(fastmath=True)
    def total(p, out):
        i = cuda.grid(1)
        if i < p.a.size:
            cuda.atomic.add(out, 0, length(p.a[i], math.sin(p.b[i])))

    x = np.linspace(0, 1, 5000)
    pair, out = adapt((Pair(x, 2 * x), np.zeros(1)), to=device)
    total.over(5000)(pair, out)
    assert fetch(out)[0] == pytest.approx(np.hypot(x, np.sin(2 * x)).sum())


class Level(enum.IntEnum):
    LOW = 3


def test_every_kind_of_loose_argument(device):
    @kernel
    def read(flag, z, small, pair, nothing, half, level, out, last: f32 = 0.1):
        out[0] = flag + z.imag + small + pair[1][1] + pair[0] + level.value
        out[1] = nothing is None
        out[2] = half
        out[3] = last

    args = True, np.complex64(2j), np.int8(-4), (8.0, arange()), None, np.float16(1.5), Level.LOW
    assert run_once(read, device, *args) == [11, 1, 1.5, float(np.float32(0.1))]
    out = adapt(np.zeros(4), to=device)
    read[1, 1](*adapt(args, to=device), last=2, out=out)
    assert fetch(out)[3] == 2


def test_star_arguments(device):
    @kernel
    def add(out, *terms):
        for term in terms:
            out[0] += term.x[1]

    out, *terms = adapt([np.zeros(1), S(arange()), S(2 * arange())], to=device)
    add[1, 1](out, *terms)
    assert fetch(out)[0] == 3


def test_a_scalar_travels_by_value():
    ptx = kernel(scale).ptx(Scaled(arange()))
    assert re.findall(r"\.param \.(\w+)", ptx)[array_parameters() :] in (["f32"], ["b32"])


def test_a_python_float_is_float32_in_the_kernel():
    @kernel
    def loose(x, dt: f32):
        x[cuda.grid(1)] *= dt

    for ptx in (kernel(scale).ptx(Scaled(arange(), 0.1)), loose.ptx(arange(), 0.1, cc=(8, 0))):
        assert "mul.f32" in ptx and ".f64" not in ptx


def test_an_annotated_parameter_is_range_checked(device):
    @kernel
    def store(n: i32, other, out):
        out[0] = n

    for args, path in [((2**31, 0), "n"), ((0.5, 0), "n"), ((0, 2**63), "other")]:
        with pytest.raises(FieldError) as raised:
            run_once(store, device, *args)
        assert paths(raised) == [path]


def test_one_compile_for_many_instances(device):
    k = kernel(scale)
    for n in range(1, 101):
        s = adapt(Scaled(np.ones(n, np.float32), n), to=device)
        k.over(n)(s)
        assert fetch(s).x.tolist() == [n] * n
    assert k.signatures == ["(Scaled(x=array(float32, 1d, C), dt=float32))"]


def test_classes_of_one_name_are_never_confused(device):
    def define(names):
        return struct(type("Twin", (), {"__annotations__": dict.fromkeys(names, float)}))

    @kernel
    def subtract(t, out):
        out[0] = t.a - t.b

    first, second, third = define("ab"), define("ba"), define("ab")
    assert [run_once(subtract, device, cls(5, 3))[0] for cls in (first, second, third, first)] == [
        2,
        -2,
        2,
        2,
    ]

    @kernel
    def strict(t: first, out):
        out[0] = t.a

    with pytest.raises(LaunchError, match="another class of that name"):
        run_once(strict, device, third(5, 3))


def test_assigning_a_field(device):
    @kernel
    def count(s):
        s.dt += 1

    with pytest.raises(KernelError, match=r"test_kernel\.py:\d+: Scaled\.dt") as raised:
        count[1, 1](adapt(Scaled(arange()), to=device))
    assert "pass by value" in str(raised.value) and "one-element array" in str(raised.value)


@pytest.mark.parametrize(
    ("launch", "path"),
    [
        (lambda k, s: k[1, 1](S(s.x)), "s"),
        (lambda k, s: k[1, 1](), "scale"),
        (lambda k, s: k[1, 1](s, s), "scale"),
        (lambda k, s: k[1, 1](t=s), "scale"),
        (lambda k, s: k[1, 2048](s), "block"),
        (lambda k, s: k[1, (32, 32, 2)](s), "block"),
        (lambda k, s: k[1, (1, 1, 128)](s), "block"),
        (lambda k, s: k[(1, 70000), 1](s), "grid"),
        (lambda k, s: k[0, 32](s), "grid"),
        (lambda k, s: k[1.5, 32](s), "grid"),
        (lambda k, s: k[1, 1, 0, -1](s), "shared_bytes"),
        (lambda k, s: k[1, 1, 0, 2**20](s), "shared_bytes"),
        (lambda k, s: k[1, 1, "fast"](s), "stream"),
        (lambda k, s: k[32](s), "scale[...]"),
        (lambda k, s: k.over(-1)(s), "shape"),
        (lambda k, s: k.over((1, 1, 1, 1))(s), "shape"),
        (lambda k, s: k(s), "scale"),
        (lambda k, s: double[1, 1]([s]), "s"),
    ],
)
def test_launches_that_do_not_fit(launch, path, device, k=kernel(scale)):  # noqa: B008
    s = adapt(Scaled(arange()), to=device)
    with pytest.raises(LaunchError) as raised:
        launch(k, s)
    assert paths(raised) == [path]
    np.testing.assert_array_equal(fetch(s).x, arange())


def test_a_size_of_zero_launches_nothing(device):
    s = adapt(S(arange()), to=device)
    double.over(0)(s)
    double.over((4, 0), block=32)(s)
    np.testing.assert_array_equal(fetch(s).x, arange())


def test_over_needs_a_block_when_threads_cooperate(device):
    @kernel
    def reverse(s):
        value = s.x[31 - cuda.threadIdx.x]
        cuda.syncthreads()
        s.x[cuda.threadIdx.x] = value

    s = adapt(S(arange()), to=device)
    with pytest.raises(LaunchError, match="block="):
        reverse.over(32)(s)
    reverse.over(32, block=32)(s)
    np.testing.assert_array_equal(fetch(s).x, arange()[::-1])


def test_a_plain_dataclass_is_checked_and_narrowed_at_launch(device):
    @dataclasses.dataclass
    class Plain:
        rate: f32

    @kernel
    def store(p, out):
        out[0] = p.rate

    assert run_once(store, device, Plain(0.1))[0] == float(np.float32(0.1))
    with pytest.raises(FieldError, match=r"Plain\.rate"):
        store[1, 1](Plain(1e40), arange())


def test_what_cannot_be_a_kernel():
    with pytest.raises(KernelError, match=r"cuda\.jit"):
        kernel(cuda.jit(device=True)(scale))
    with pytest.raises(KernelError, match=r"cuda\.jit"):
        kernel(device=True)(scale)
    with pytest.raises(KernelError, match="Did you mean 'fastmath'"):
        kernel(fast_math=True)(scale)

    def concrete(s: dataclasses.make_dataclass("Old", [("x", np.ndarray)])):
        pass

    with pytest.raises(StructDefinitionError, match=r"Old\.x"):
        kernel(concrete)
