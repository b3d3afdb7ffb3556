import copy
import dataclasses
import math
import pickle
from fractions import Fraction
from typing import Generic

import numpy as np
import pytest

from adapt import A, FieldError, StructDefinitionError, array, check, f32, host, i32, static, struct, u64
from tests.common import Pair, S, arange, paths


@struct
class Mesh(Generic[A]):
    points: A = array(np.float32, "n 3")
    offsets: A = array(np.int32, "n+1")
    mask: A | None = array(bool, "n _", default=None)
    rate: f32 = 0.5
    order: tuple = static(default=(1,))
    notes: list = host(default_factory=list)


def mesh(**changes):
    return Mesh(**{"points": np.zeros((4, 3), np.float32), "offsets": np.zeros(5, np.int32), **changes})


def holder(hint):
    return struct(type("Holder", (), {"__annotations__": {"v": hint}}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"points": np.zeros((4, 3), np.float16)}, "Mesh.points: expected dtype float32, got float16"),
        ({"points": np.zeros(4, np.float32)}, r"Mesh.points: .* rank 2, got float32\[4\]"),
        ({"points": np.zeros((4, 2), np.float32)}, r'Mesh.points: expected shape "n 3", got float32\[4, 2\]'),
        ({"offsets": np.zeros(4, np.int32)}, "Mesh.offsets: .* n = 4 from Mesh.points"),
        ({"mask": np.zeros((5, 9), bool)}, "Mesh.mask: .* n = 4 from Mesh.points"),
        ({"points": [[0, 0, 0]]}, "Mesh.points: expected an array, got list"),
        ({"points": None}, "Mesh.points: expected an array, got None"),
        ({"order": ([],)}, "Mesh.order: expected a hashable"),
    ],
)
def test_a_value_that_does_not_fit_is_refused_at_once(changes, message):
    with pytest.raises(FieldError, match=message):
        mesh(**changes)


def test_every_fault_is_in_one_error():
    with pytest.raises(ValueError) as raised:
        mesh(offsets=np.zeros(5), rate="fast")
    assert paths(raised) == ["Mesh.offsets", "Mesh.rate"]


@pytest.mark.parametrize(
    ("hint", "value"),
    [
        (i32, 2**31), (i32, -(2**31) - 1), (i32, 1.5), (i32, math.nan), (i32, np.int64(2**40)), (i32, "1"),
        (np.uint8, -1), (np.uint8, np.int8(-1)), (u64, 2**64), (int, 2**63), (f32, 1e40), (f32, -1e40),
        (f32, 10**400), (f32, 1j), (f32, None), (f32, np.ones(())), (np.float16, 70000), (bool, 2),
        (np.complex64, 1e40j), (tuple[i32, i32], (1, 2, 3)), (i32, Fraction(1, 2)),
    ],
)  # fmt: skip
def test_scalars_out_of_range(hint, value):
    with pytest.raises(FieldError) as raised:
        holder(hint)(value)
    assert paths(raised) == ["Holder.v"]


@pytest.mark.parametrize(
    ("hint", "value", "stored"),
    [
        (f32, 0.1, np.float32(0.1)), (f32, 3, np.float32(3)), (f32, math.inf, np.float32("inf")),
        (i32, 3.0, np.int32(3)), (u64, 2**64 - 1, np.uint64(2**64 - 1)), (float, 2, 2.0), (bool, np.True_, True),
        (np.complex64, 2, np.complex64(2)), (f32 | None, None, None), (f32 | None, 1, np.float32(1)),
        (tuple[f32, ...], (1, 2), (np.float32(1), np.float32(2))),
    ],
)  # fmt: skip
def test_scalars_are_stored_narrowed(hint, value, stored):
    assert repr(holder(hint)(value).v) == repr(stored)


def test_a_nested_plain_dataclass_is_checked_with_its_parent():
    @dataclasses.dataclass
    class Part(Generic[A]):
        x: A = array(np.float32)

    @struct
    class Sim(Generic[A]):
        layers: tuple[Part[A], ...]

    with pytest.raises(FieldError) as raised:
        Sim((Part(arange()), Part(np.zeros(3))))
    assert paths(raised) == ["Sim.layers[1].x"]
    with pytest.raises(FieldError, match=r"Sim.layers\[0\]: expected a Part, got S"):
        Sim((S(arange()),))
    with pytest.raises(FieldError, match=r"Part\.x"):
        check(Part(np.zeros(3)))


def test_a_subclass_shares_named_sizes_with_its_base():
    @struct(kw_only=True)
    class Weighted(Mesh[A]):
        weight: A = array(shape="n")

    base = mesh()
    assert Weighted(base.points, base.offsets, weight=arange(4)).rate == 0.5
    with pytest.raises(FieldError, match=r"Weighted\.weight"):
        Weighted(base.points, base.offsets, weight=arange(5))


def test_it_is_a_frozen_dataclass():
    m = mesh(notes=["a"])
    with pytest.raises(dataclasses.FrozenInstanceError):
        m.rate = 1
    with pytest.raises(FieldError):
        dataclasses.replace(m, rate=1e99)
    assert dataclasses.replace(m, rate=2).rate == 2
    assert copy.copy(m) == m
    restored = pickle.loads(pickle.dumps(m))
    assert (restored.points.shape, restored.rate, restored.notes) == ((4, 3), 0.5, ["a"])


def test_equality_takes_arrays_by_identity_and_constants_by_bits():
    m, x = mesh(), arange()
    assert m == dataclasses.replace(m) and hash(m) == hash(dataclasses.replace(m))
    assert m != mesh() and m != dataclasses.replace(m, rate=1)
    assert Pair(x, x) == Pair(x, x) != Pair(x, x.copy())
    orders = [(1,), (1.0,), (True,), (0.0,), (-0.0,)]
    assert len({dataclasses.replace(m, order=order) for order in orders + orders}) == len(orders)


def test_slots_work_with_a_subscripted_class():
    @struct
    @dataclasses.dataclass(frozen=True, slots=True)
    class Slim(Generic[A]):
        x: A
        rate: f32

    assert type(Slim[np.ndarray](arange(), 1).rate) is np.float32


@pytest.mark.parametrize("arguments", [{"shape": "n, 3"}, {"shape": (4, 3)}, {"shape": "2n"}, {"dtype": "real"}])
def test_a_malformed_specifier(arguments):
    with pytest.raises(StructDefinitionError, match=r"array\("):
        array(**arguments)
