"""Each error names the item and the field, and writes nothing."""

from dataclasses import dataclass
from typing import Any, Generic

import numpy as np
import pytest

from adapt import A, FieldError, StructDefinitionError, Table, adapt, array, check, i32, stack, struct, swap
from tests.common import paths
from tests.tables.models import Cell, Material, Phase, Scene, Sphere, Vec3, cells, materials, plain, spheres


@struct
class Loose(Generic[A]):
    x: A


@struct
class Anything:
    x: Any


@struct
class Small(Sphere):
    pass


@dataclass(frozen=True)
class Unchecked(Generic[A]):
    count: i32
    x: A = array(np.float64, "n")
    edges: A = array(np.float64, "n+1")


@dataclass
class Mutable:
    x: float


def with_extra():
    v = Vec3(0, 0, 0)
    object.__setattr__(v, "w", 1)
    return v


def unchecked(count=0, n=1, edges=2):
    return Unchecked(count, np.zeros(n), np.zeros(edges))


@pytest.mark.parametrize(
    ("items", "path", "words"),
    [
        ([], "items", "an empty list"),
        (3, "items", "a list of structs"),
        ([1.0], "items[0]", "a struct or an array"),
        ([*spheres(2), Vec3(0, 0, 0)], "items[2]", "a Sphere, as in items[0], got a Vec3"),
        ([*spheres(1), Small(Vec3(0, 0, 0), 1)], "items[1]", "got a Small"),
        ([*spheres(1), None], "items[1]", "got None"),
        ([np.ones(2), Vec3(0, 0, 0)], "items[1]", "an array"),
        (
            [Loose(np.ones(2)), Loose(np.ones(2, "f4"))],
            "items[1].x",
            "dtype float64, as in items[0].x, got dtype float32",
        ),
        ([Loose(np.ones(2)), Loose(np.ones((2, 1)))], "items[1].x", "rank 2"),
        ([Loose(np.array(["a"]))], "items[0].x", "numbers or records"),
        ([Loose(np.ones(1)), Loose(np.ma.ones(1))], "items[1].x", "a masked array"),
        ([Cell(), Cell(), Cell(order=3)], "items[2].order", "2, as in items[0].order, got 3"),
        ([Cell(), Cell(limit=1)], "items[1].limit", "None, as in items[0].limit, got a value"),
        ([Anything(1), Anything(1.5)], "items[1].x", "int64, as in items[0].x, got float64"),
        ([Anything(1), Anything(2**70)], "items[1].x", "int64"),
        ([Anything((1, 2)), Anything((1,))], "items[1].x", "a tuple of 2"),
        ([Anything([np.ones(1)])], "items[0].x", "a list that holds an array"),
        ([Anything(stack(spheres()))], "items[0].x", "no Table inside an item"),
        ([unchecked(), unchecked(2**31)], "items[1].count", "int32"),
        ([unchecked(), unchecked(0.5)], "items[1].count", "a whole number"),
        ([unchecked(), unchecked(n=2)], "items[1].edges", "n = 2 from items[1].x"),
        ([Vec3(0, 0, 0), with_extra()], "items[1].w", "an attribute that is not one"),
        ([Mutable(1.0)], "items[0]", "mutable"),
    ],
)
def test_stack_refuses(items, path, words):
    with pytest.raises(FieldError) as raised:
        stack(items, ragged=True)
    assert paths(raised) == [path] and words in str(raised.value)


def test_shapes_that_differ_ask_for_ragged():
    with pytest.raises(
        FieldError, match=r"items\[1\]\.sigma: expected shape \(2,\).*got shape \(3,\)\nPass ragged=True"
    ):
        stack(materials())
    with pytest.raises(FieldError, match="layout"):
        stack(spheres(), layout="rows")


X = np.zeros(3, np.float32)


@pytest.mark.parametrize(
    ("cls", "columns", "path", "words"),
    [
        (Vec3, {"x": X, "y": X}, "Vec3.z", "no default"),
        (Vec3, {"x": X, "y": X, "z": X, "zz": X}, "Vec3.zz", "did you mean 'z'"),
        (Vec3, {"x": X, "y": X, "z": X[:2]}, "Vec3.z", "3 items, like the Table, got 2"),
        (Vec3, {"x": X, "y": np.zeros(3), "z": X}, "Vec3.y", "dtype float32, got float64"),
        (Vec3, {"x": X, "y": X[:, None], "z": X}, "Vec3.y", "one number for each item"),
        (Vec3, {"x": X, "y": X[0, ...], "z": X}, "Vec3.y", "no axes"),
        (Vec3, {"x": X, "y": [0, 0, 0], "z": X}, "Vec3.y", "an array"),
        (Vec3, {"x": X, "y": None, "z": X}, "Vec3.y", "not optional"),
        (Vec3, X, "Vec3", "a mapping"),
        (Vec3, np.zeros(3, [("x", "f4"), ("y", "f4")]), "Vec3.z", "no default"),
        (Sphere, {"centre": stack(spheres(3)), "radius": X}, "Sphere.centre", "a column of Vec3, got one of Sphere"),
        (Sphere, {"centre": {"x": X, "y": X, "z": X[1:]}, "radius": X}, "Sphere.centre.z", "3 items"),
        (Material, {"albedo": X, "sigma": X}, "Material.sigma", "rank 0"),
        (Material, {"albedo": X, "sigma": stack([np.ones(1)] * 3, ragged=True)}, "Material.sigma", "dtype float32"),
        (Cell, {"phase": np.array([0, 3])}, "Cell.phase[1]", "the number of a Phase"),
        (Cell, {"level": np.array([70], np.uint8)}, "Cell.level", "each Level"),
        (Cell, {}, "Cell", "at least one column"),
        (Mutable, {"x": np.zeros(1)}, "Mutable", "mutable"),
    ],
)
def test_wrapping_refuses(cls, columns, path, words):
    with pytest.raises(FieldError) as raised:
        Table(cls, columns)
    assert paths(raised) == [path] and words in str(raised.value)


@pytest.mark.parametrize(
    ("items", "item", "path"),
    [
        (spheres(), Vec3(1, 1, 1), "Table[Sphere][1]"),
        (spheres(), Small(Vec3(9, 9, 9), 1), "Table[Sphere][1]"),
        (materials(), Material(9, np.ones(1, np.float32)), "Table[Material][1].sigma"),
        (cells(), Cell(Phase.LIQUID, order=3), "Table[Cell][1].order"),
        (cells(), Cell(Phase.LIQUID, limit=1), "Table[Cell][1].limit"),
        ([Anything(1), Anything(2)], Anything(0.5), "Table[Anything][1].x"),
        ([Loose(np.ones(2))] * 2, Loose(np.zeros(2, np.float32)), "Table[Loose][1].x"),
    ],
)
def test_a_store_that_does_not_fit_writes_nothing(items, item, path, device):
    t = adapt(stack(items, ragged=True), to=device)
    with pytest.raises(FieldError) as raised:
        t[1] = item
    assert paths(raised) == [path] and plain(t) == plain(items)


def test_a_store_to_a_read_only_column_writes_nothing():
    t = stack(spheres())
    t.material.flags.writeable = False
    with pytest.raises(FieldError, match=r"\[0\]\.material.*read-only"):
        t[0] = t[1]
    assert list(t) == spheres()


@pytest.mark.parametrize(
    ("index", "error"),
    [(4, IndexError), (-5, IndexError), ([0, 4], IndexError), ([True], IndexError), (2**70, IndexError)]
    + [
        (index, TypeError)
        for index in (1.0, True, "radius", (0, 1), None, [0.5], slice(0, 2, 0), np.zeros((1, 1), int))
    ],
)
def test_a_bad_index(index, error):
    t = stack(spheres())
    with pytest.raises(error, match=r"Table\[Sphere\]") as raised:
        t[index]
    assert isinstance(raised.value, FieldError)
    with pytest.raises(FieldError, match=r"Table\[Sphere\]"):
        t[index] = t[0]


def test_an_unknown_column_and_a_number_that_is_no_member():
    t = stack(cells())
    with pytest.raises(AttributeError, match="Did you mean 'phase'"):
        t.phaze  # noqa: B018
    t.phase[2] = -1
    with pytest.raises(FieldError, match=r"\[2\]\.phase: expected the number of a Phase"):
        t[2]


@struct
class Weighted(Generic[A]):
    points: Table[Vec3] = array(shape="n")
    weights: A = array(np.float32, "n")
    rows: Table[A] | None = array(np.float64, default=None)


def test_a_field_checks_its_table():
    points = stack(spheres(3)).centre
    assert len(Weighted(points, X, stack([np.ones(2)])).rows) == 1
    for arguments, path, words in [
        ((points[1:], X), "Weighted.weights", "n = 2 from Weighted.points"),
        ((stack(spheres(3)), X), "Weighted.points", "a Table of Vec3, got one of Sphere"),
        ((list(points), X), "Weighted.points", "stack() makes one"),
        ((points, points), "Weighted.weights", "an array"),
        ((points, X, points), "Weighted.rows", "a Table of arrays"),
        ((points, X, stack([X])), "Weighted.rows", "dtype float64"),
    ]:
        with pytest.raises(FieldError) as raised:
            Weighted(*arguments)
        assert paths(raised) == [path] and words in str(raised.value)


def test_an_array_of_structs_points_to_table():
    for cls in (Sphere, Material[A]):
        with pytest.raises(StructDefinitionError, match=r"Table\[(Sphere|Material)\]"):
            array(cls)


def test_swap_and_check_find_columns_that_do_not_fit():
    scene = Scene(stack(spheres()), stack(materials(), ragged=True))
    for first, second, path in [
        ("spheres.radius", "spheres.material", "Scene.spheres.radius"),
        ("spheres.centre", "materials.sigma", "Scene.spheres.centre"),
        ("spheres", "materials", "Scene.spheres"),
        ("materials.sigma.data", "spheres.radius", "Scene.materials.sigma.data"),
    ]:
        with pytest.raises(FieldError) as raised:
            swap(scene, first, second)
        assert path in paths(raised)
    t = Table(Anything, {"x": np.zeros(3)})
    t.x.resize(2, refcheck=False)
    with pytest.raises(FieldError, match=r"Table\.x: expected 3 items"):
        check(t)


@pytest.mark.driver
def test_items_on_two_devices_are_refused(driver):
    with pytest.raises(FieldError, match=r"items\[1\]\.x: expected an array on cpu, like items\[0\]\.x"):
        stack([Loose(X), adapt(Loose(X), to="cuda")])
