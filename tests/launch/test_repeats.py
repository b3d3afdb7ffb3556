"""What is remembered between launches: it must never give a stale value, nor keep an array alive."""

import dataclasses
import enum
import gc
import threading
import weakref
from typing import Annotated, Any, Generic

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import cuda

from adapt import (
    A,
    DeviceError,
    FieldError,
    KernelError,
    LaunchError,
    adapt,
    f32,
    host,
    i32,
    kernel,
    register_structure,
    struct,
    swap,
    synchronize,
)
from adapt._cuda import driver as memory_driver
from tests.common import Pair, S, arange, copy_a_to_b, double, fetch, paths, side_stream, view


@dataclasses.dataclass
class Mutable(Generic[A]):
    x: A
    gain: f32 = 2


def positive_f32():
    pytest.importorskip("pydantic")
    return Annotated[f32, pytest.importorskip("annotated_types").Gt(0)]


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


@kernel
def scale(s):
    i = cuda.grid(1)
    if i < len(s.x):
        s.x[i] *= s.gain


@kernel
def store(s, value):
    s.x[0] = value


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


def test_short_lived_structs_that_reuse_ids_and_addresses(device):
    for n in [*range(1, 20)] * 2:
        s = adapt(S(arange(n)), to=device)
        for _ in range(3):
            double.over(32)(s)
        assert fetch(s).x.tolist() == (8 * arange(n)).tolist()
        del s


@pytest.mark.parametrize("hold", [S, Mutable, lambda x: Pair(x, x)])
def test_a_dropped_array_dies_at_once(device, hold, no_collector):
    @kernel
    def touch(held, loose):
        loose[0] = 1

    touch[1, 1](hold(adapt(arange(), to=device)), adapt(arange(), to=device))  # the compiler leaves cycles
    x = adapt(arange(), to=device)
    held, watcher = hold(x), weakref.ref(x)
    for _ in range(3):
        touch[1, 1](held, x)
        adapt(held, to=device)
    synchronize()
    del x, held
    assert watcher() is None


def test_a_rebound_field_lets_go_of_its_array(device, no_collector):
    scale.over(32)(adapt(Mutable(arange()), to=device))
    s = adapt(Mutable(arange()), to=device)
    watcher = weakref.ref(s.x)
    for _ in range(3):
        scale.over(32)(s)
    synchronize()
    s.x = None
    assert watcher() is None


def test_a_mutable_struct_is_read_again_whatever_changes(device):
    s = adapt(Mutable(np.ones(4, np.float32)), to=device)
    first = s.x
    for gain in (2, 2, 3, 2.5, 2):
        s.gain = gain
        scale.over(4)(s)
    s.x = first[::2]
    for s.gain in (0.0, -0.0):
        scale.over(4)(s)
    assert fetch(first).tolist() == [0, 60, 0, 60] and np.signbit(fetch(first)[0])
    s.gain = 1e40
    with pytest.raises(FieldError) as raised:
        scale.over(4)(s)
    assert paths(raised) == ["Mutable.gain"]


def test_only_the_scalars_change(device):
    @dataclasses.dataclass
    class Clock(Generic[A]):
        step: i32
        x: A
        level: Level
        dt: positive_f32()
        anything: Any

    @kernel
    def read(c):
        c.x[0], c.x[1], c.x[2], c.x[3] = c.step, c.level.value, c.dt, c.anything[1]

    x = adapt(np.zeros(4), to=device)
    for step in (1, 2, 2, 3.0, 4.0, Level.HIGH, 1):
        level = Level(1 + step % 2)
        read[1, 1](Clock(step, x, level, step / 4, (True, -2 * step)))
        assert fetch(x).tolist() == [step, level, step / 4, -2 * step]
    for field, bad in [("step", 2**31), ("step", 2.5), ("dt", -0.25), ("anything", (True, 2**63))]:
        with pytest.raises(FieldError) as raised:
            read[1, 1](dataclasses.replace(Clock(1, x, Level.HIGH, 0.25, (True, -2)), **{field: bad}))
        assert paths(raised)[0].startswith(f"Clock.{field}")


def test_a_loose_array_is_read_again():
    @kernel
    def count(x):
        x[0, 0] = x.shape[0]

    x = np.zeros((2, 3))
    count[1, 1](x)
    x.shape = 3, 2
    count[1, 1](x)
    assert x[0, 0] == 3
    x.flags.writeable = False
    with pytest.raises(KernelError, match="read-only"):
        count[1, 1](x)


def test_each_scalar_keeps_its_own_type(device):
    s = adapt(S(np.zeros(1)), to=device)
    for value in [1.5, 2.5, 3, 4, True, False, np.float32(0.1), np.float32(0.2), np.uint8(200), np.int8(-3), 2**62]:
        for _ in range(2):
            store[1, 1](s, value)
        assert fetch(s).x[0] == value
    with pytest.raises(LaunchError, match="int64"):
        store[1, 1](s, 2**63)


@pytest.mark.parametrize(
    ("annotation", "good", "bad"),
    [(f32, 0.1, 1e40), (i32, -7, 2**31), (np.uint8, 255, -1), (i32, 2.0, 2.5), (positive_f32, 0.1, 1e-50)],
)
def test_scalars_are_checked_at_every_launch(device, annotation, good, bad):
    annotation = annotation() if annotation is positive_f32 else annotation

    @kernel
    def put(flag: bool, value: annotation, s):
        s.x[0] = value

    s = adapt(S(np.zeros(1)), to=device)
    for _ in range(3):
        put[1, 1](True, good, s)
    with pytest.raises(FieldError) as raised:
        put[1, 1](True, bad, s)
    assert paths(raised) == ["value"] and fetch(s).x[0] == np.float32(good)


def test_the_annotation_is_checked_for_a_struct_that_another_kernel_took(device):
    @kernel
    def only_pairs(p: Pair):
        pass

    pair, s = adapt((Pair(arange(), arange()), S(arange())), to=device)
    double.over(32)(s)
    for _ in range(2):
        only_pairs[1, 1](pair)
    with pytest.raises(LaunchError, match="a Pair"):
        only_pairs[1, 1](s)


@pytest.mark.driver
def test_repeats_follow_each_struct_to_its_stream_and_gpu(driver, numba_arrays):
    stream = side_stream()
    structs = [
        adapt(S(arange()), to=to, stream=on) for to, on in [("cuda:0", None), ("cuda:0", stream), ("cuda:1", None)]
    ]
    for s in structs * 2:
        for _ in range(3):
            double.over(32)(s)
    expected = [(0, 0)] * 3 + [(0, int(stream))] * 3 + [(1, 0)] * 3
    assert [(launch.device, launch.stream) for launch in driver.launches] == expected * 2
    assert [fetch(s).x[1] for s in structs] == [64] * 3 and memory_driver.current_gpu() == 0


@pytest.mark.driver
def test_a_repeat_reports_the_drivers_error(driver):
    s = adapt(S(arange()), to="cuda")
    bound = double.over(32).bind(s)
    double.over(32)(s)
    for launch in (bound, lambda: double.over(32)(s)):
        driver.fail("cuLaunchKernel", 701)
        with pytest.raises(DeviceError, match="OUT_OF_RESOURCES"):
            launch()
    assert fetch(s).x[1] == 2


def test_threads_share_a_launcher(device):
    @kernel
    def add(s, amount):
        s.x[0] += amount

    def work(s, amount):
        for _ in range(200):
            add[1, 1](s, amount)

    structs = [adapt(S(np.zeros(1)), to=device) for _ in range(4)]
    threads = [threading.Thread(target=work, args=(s, float(i))) for i, s in enumerate(structs)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [fetch(s).x[0] for s in structs] == [0, 200, 400, 600]


@struct
class Buffers(Generic[A]):
    inner: Pair[A]
    other: Pair[A]
    c: A
    spare: object = host(default=None)


@kernel
def report(b, out):
    out[0], out[1], out[2], out[3], out[4] = b.inner.a[0], b.inner.b[0], b.other.a[0], b.other.b[0], b.c[0]


ARRAYS = ["inner.a", "inner.b", "other.a", "other.b", "c", "spare"]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(ARRAYS), st.sampled_from(ARRAYS)) | st.just(("inner", "other")), max_size=4))
def test_any_run_of_swaps_launches_the_arrays_that_it_should(device, swaps):
    a, b, c, d, e, f, out = adapt([np.full(5, float(i)) for i in range(7)], to=device)
    buffers, model = Buffers(Pair(a, b), Pair(c, d), e, f), dict(zip(ARRAYS, range(6), strict=True))
    for first, second in swaps * 4:
        buffers = swap(buffers, first, second)
        for x, y in [(first + end, second + end) for end in ((".a", ".b") if first == "inner" else ("",))]:
            model[x], model[y] = model[y], model[x]
        report[1, 1](buffers, out)
        assert fetch(out).tolist() == list(model.values())[:5]


def test_swapped_structs_die_with_their_arrays(device, no_collector):
    copy_a_to_b.over(32)(adapt(Pair(arange(), arange()), to=device))
    pair = adapt(Pair(arange(), arange()), to=device)
    watchers = weakref.ref(pair.a), weakref.ref(pair.b)
    for _ in range(5):
        copy_a_to_b.over(32)(pair)
        pair = swap(pair, "a", "b")
    synchronize()
    del pair
    assert [watcher() for watcher in watchers] == [None, None]


def test_a_settled_struct_still_moves_and_copies(device):
    s = adapt(S(arange()), to=device)
    assert adapt(s, to=device) is s and type(fetch(s).x) is np.ndarray
    assert view(adapt(s, to=device, copy=True).x).ptr != view(s.x).ptr


def test_what_can_change_never_settles():
    @struct
    class Listed(Generic[A]):
        xs: list[A]

    mutable, listed = adapt(Mutable(arange()), to="cpu"), adapt(Listed([arange()]), to="cpu")
    mutable.x = listed.xs[0] = np.ma.array([1.0])
    for changed in (mutable, listed):
        with pytest.raises(FieldError, match="masked"):
            adapt(changed, to="cpu")


def test_a_new_rule_applies_to_a_settled_struct():
    @struct
    class Own(Generic[A]):
        x: A

    own = adapt(Own(arange()), to="cpu")
    register_structure(Own, split=lambda o: ({"x": o.x}, None), join=lambda children, _: "joined")
    assert adapt(own, to="cpu") == "joined"


@struct
class Outer:
    inner: Any


@pytest.mark.parametrize("wrap", [S, lambda x: Outer(S(x)), lambda x: Outer((S(arange()), S(x)))])
def test_an_awkward_array_on_the_target_is_not_taken_for_settled(wrap):
    plain, swapped = wrap(arange()), wrap(arange().astype(">f4"))
    assert adapt(plain, to="cpu") is plain and adapt(swapped, to="cpu") is not swapped
    for bad in (np.ma.array([1.0]), np.array(["text"]), np.lib.stride_tricks.as_strided(arange(), (40,))):
        with pytest.raises(FieldError):
            adapt(wrap(bad), to="cpu")


@pytest.mark.driver
def test_a_collection_that_falls_due_between_two_pending_launches(driver, no_collector):
    s = adapt(S(arange()), to="cuda")
    launch = kernel(double.__wrapped__).over(32).bind(s)
    garbage = [adapt(arange(), to="cuda")]
    garbage.append(garbage)
    synchronize()
    del garbage
    launch()
    launch()
    usual = gc.get_threshold()
    gc.set_threshold(gc.get_count()[0] + 100)
    gc.enable()
    synchronize()
    gc.set_threshold(*usual)
    assert driver.violations == [] and fetch(s).x[1] == 4
