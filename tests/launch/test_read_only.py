"""No write reaches memory that is read-only or has been freed."""

from typing import Generic

import numpy as np
import pytest
from numba import cuda

from adapt import A, KernelError, LaunchError, adapt, array, f64, graph, kernel, struct
from tests.common import S, fetch, run_once


@struct
class Table(Generic[A]):
    x: A = array(readonly=True)


@cuda.jit(device=True)
def put(x):
    x[0] = 1


@cuda.jit(device=True)
def put_later(x, n):
    if n <= 0:
        x[0] = 1
        return 0
    return put_later(x, n - 1)


@cuda.jit(device=True)
def swap_later(read, written, n):
    if n <= 0:
        written[0] = read[0]
        return 0
    return swap_later(read, written, n - 1)


def in_a_callee(table, out):
    put(table.x)


def through_a_view(table, out):
    table.x.view(np.int64)[0] = 1


def through_recursion(table, out):
    put_later(table.x, len(out))


def through_another_struct(table, out):
    put(S(table.x).x[1:])


def through_a_choice(table, out):
    (table.x if out[0] else out)[0] = 1


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize(
    "body", [in_a_callee, through_a_view, through_recursion, through_another_struct, through_a_choice]
)
def test_a_write_is_refused(body, debug, device):
    with pytest.raises(KernelError, match=r"Table\.x: expected only reads"):
        run_once(kernel(body, debug=debug), device, Table(np.zeros(2)))


@pytest.mark.parametrize("debug", [False, True])
def test_a_read_beside_a_write_is_not(debug, device):
    def body(table, out):
        swap_later(Table(table.x).x, out, len(out))

    assert run_once(kernel(body, debug=debug), device, Table(np.full(2, 3.0)))[0] == 3


@pytest.mark.parametrize("debug", [False, True])
def test_a_write_through_a_read_only_field_of_a_struct_built_in_the_kernel(debug, device):
    def body(out):
        put(Table(out).x)

    with pytest.raises(KernelError, match=r"Table\.x: expected only reads"):
        run_once(kernel(body, debug=debug), device)


HITS = np.zeros(1)
HOLDER = S(HITS)


def count_hit(out):
    cuda.atomic.add(HITS, 0, 1)


@pytest.mark.parametrize("body", [count_hit, lambda out: put(HOLDER.x)])
def test_a_write_to_a_captured_host_array_is_an_error(body, device):
    with pytest.raises(KernelError, match=r"(?i)read-?only"):
        run_once(kernel(body), device)


@struct
class Fill(Generic[A]):
    x: A
    value: f64 = 1


@kernel
def fill_first(s):
    s.x[0] = s.value


def launched_twice():
    s = Fill(np.zeros(4))
    for _ in range(2):
        fill_first[1, 1](s)
    s.x[:] = 0
    return s


@pytest.mark.filterwarnings("ignore:.*Move them once")
def test_setflags_after_a_launch_is_seen(device):
    s = launched_twice()
    s.x.setflags(write=False)
    with pytest.raises(KernelError, match="only reads"):
        fill_first[1, 1](s)
    assert not s.x.any()


@pytest.mark.filterwarnings("ignore:.*Move them once")
def test_resize_after_a_launch_is_seen(device):
    s = launched_twice()
    s.x.resize(100_000, refcheck=False)
    in_the_freed_memory = [np.zeros(4) for _ in range(50)]
    fill_first[1, 1](s)
    assert (s.x[0], np.sum(in_the_freed_memory)) == (1, 0)


@pytest.mark.parametrize("field", ["x", "value"])
def test_a_field_rebound_behind_a_frozen_structs_back_is_seen(field, device):
    s = adapt(Fill(np.zeros(4)), to=device)
    for _ in range(3):
        fill_first[1, 1](s)
    object.__setattr__(s, field, adapt(np.zeros(4), to=device) if field == "x" else np.float64(5))
    fill_first[1, 1](s)
    assert fetch(s.x)[0] == s.value


@pytest.mark.parametrize(
    ("change", "words"),
    [(lambda x: x.resize(100_000, refcheck=False), "freed"), (lambda x: x.setflags(write=False), "read-only")],
)
def test_a_bound_launch_or_a_graph_refuses_an_array_that_has_changed(change, words):
    s = Fill(np.zeros(4))
    bound = fill_first[1, 1].bind(s)
    with graph() as recorded:
        fill_first[1, 1](s)
    change(s.x)
    for earlier in (bound, recorded):
        with pytest.raises(LaunchError, match=rf"(?s)Fill\.x: .*{words}"):
            earlier()
    assert not s.x.any()
