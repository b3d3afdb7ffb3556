"""Tables outside kernels, with their columns on any device."""

import dataclasses
import tracemalloc
from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np
import pytest

from adapt import A, AdaptError, FieldError, Table, adapt, array, f32, host, stack, struct
from tests.common import fetch, view
from tests.tables.models import (
    Cell,
    Level,
    Material,
    Named,
    Phase,
    Span,
    Sphere,
    Vec3,
    cells,
    materials,
    plain,
    spheres,
)  # fmt: skip

layouts = pytest.mark.parametrize("layout", ["columns", "records"])


@layouts
@pytest.mark.parametrize("items", [spheres(), materials(), cells(), [Named(1, "a"), Named(2, ["b"])]])
def test_items_come_back_as_they_went_in(items, layout, device):
    t = adapt(stack(items, ragged=True, layout=layout), to=device)
    assert len(t) == len(items) and plain(t) == plain(items) == plain(fetch(t))
    assert plain(t[-1]) == plain(t[np.int8(len(t) - 1)]) == plain(items[-1])
    assert plain(list(reversed(t))) == plain(items[::-1])


def test_a_column_is_an_array_or_a_table():
    t, m, c = stack(spheres()), stack(materials(), ragged=True), stack(cells())
    assert t.radius.dtype == np.float32 and t.radius is t.radius and t.centre.x.tolist() == [0, 1, 2, 3]
    assert t.centre[1] == Vec3(1, 2, -1) and m.sigma[1].tolist() == [10, 11, 12] and c.pair[1] == (1.5, 255)
    assert (c.phase.tolist(), c.level.tolist(), c.marks.tolist()) == ([0, 2, 1], [-5, 70, -5], [1, 5, 0])
    assert (c.limit, c.order) == (None, 2)
    t.centre.x[2] = 9
    t.radius += 1
    assert t[2] == Sphere(Vec3(9, 4, -2), 3.5, 0)
    assert [name for name in dir(t) if name[0] != "_"] == ["centre", "material", "radius"]
    assert [name for name in dir(m.sigma) if name[0] != "_"] == []


@layouts
def test_storing_an_item(layout, device):
    t, c = (adapt(stack(items, layout=layout), to=device) for items in (spheres(), cells()))
    t[-1], c[0] = t[1], c[1]
    t.centre[0] = Vec3(7, 8, 9)
    assert list(t) == [Sphere(Vec3(7, 8, 9), 0.5), *spheres()[1:3], spheres()[1]]
    assert plain(c) == plain([cells()[1], *cells()[1:]])


def test_an_items_arrays_are_views(device):
    m = adapt(stack(materials(), ragged=True), to=device)
    assert view(m[1].sigma).ptr == view(m[0].sigma).ptr + 8
    m[1] = Material(3, np.array([7, 8, 9], np.float32))
    m[2] = Material(4, np.zeros(0, np.float32))
    assert [(x.albedo, x.sigma.tolist()) for x in fetch(m)] == [(0, [0, 1]), (3, [7, 8, 9]), (4, []), (0.75, [30])]


@struct
class Two(Generic[A]):
    a: A
    b: A


def test_an_item_made_of_the_tables_own_views_is_read_before_it_is_written(device):
    t = adapt(stack([Two(np.zeros(2), np.ones(2))]), to=device)
    t[0] = Two(t[0].b, t[0].a)
    assert plain(t) == plain([Two(np.ones(2), np.zeros(2))])


def test_storing_into_a_strided_column(device):
    t = adapt(Table(Two, {"a": np.zeros((2, 3, 2), order="F"), "b": np.zeros((2, 4))[:, ::2]}), to=device)
    item = Two(np.arange(6.0).reshape(3, 2), np.array([1.0, 2.0]))
    t[1] = item
    assert plain(t) == plain([Two(np.zeros((3, 2)), np.zeros(2)), item])


@pytest.mark.parametrize(
    "index", [slice(1, 3), slice(None, None, -1), slice(3, 0, -2), slice(9, None), slice(-9, -9, -1)]
)
def test_a_slice_is_a_view(index, device):
    items = materials()
    t = adapt(stack(items, ragged=True), to=device)
    part = t[index]
    assert plain(part) == plain(items[index])
    for k, i in enumerate(range(4)[index]):
        part[k] = items[i] = Material(9, items[i].sigma + 1)
    assert plain(t) == plain(items)


@pytest.mark.parametrize("index", [[3, 0, 0], [-1], [], [True, False, True, True], np.array([1, 2], np.uint8)])
def test_an_index_array_or_a_mask_gives_a_copy(index, device):
    t = adapt(stack(materials(), ragged=True), to=device)
    picked = t[adapt(index, to=device)]
    assert plain(picked) == plain([materials()[i] for i in np.arange(4)[index]])
    assert type(picked.albedo) is type(t.albedo)
    for k, item in enumerate(fetch(picked)):
        picked[k] = Material(9, item.sigma + 1)
    assert plain(t) == plain(materials())


@pytest.mark.parametrize("shapes", [[(2, 3), (0, 4), (1, 1)], [(2, 1, 2), (1, 3, 2)], [(), ()], [(0,), (0,)]])
def test_a_table_of_arrays(shapes, device):
    items = [
        np.asfortranarray(np.arange(np.prod(s, dtype=int)).reshape(s) + k).reshape(s) for k, s in enumerate(shapes)
    ]
    assert plain(adapt(stack(items, ragged=True), to=device)) == plain(items)


def test_stack_leaves_the_table_where_the_arrays_are(device):
    moved = adapt(materials(), to=device)
    t = stack(moved, ragged=True)
    assert type(t.albedo) is type(t[0].sigma) is type(moved[0].sigma) and plain(t) == plain(materials())
    assert view(t[0].sigma).ptr != view(moved[0].sigma).ptr


def test_an_array_of_a_fixed_shape_is_never_ragged():
    @struct
    class Track(Generic[A]):
        start: A = array(np.float64, "3")
        hits: A = array(np.float64, "n 3")

    t = stack([Track(np.ones(3), np.ones((2, 3)))] * 2, ragged=True)
    assert t.start.shape == (2, 3) and isinstance(t.hits, Table)


@struct
class Padded:
    flag: bool
    weight: float


@pytest.mark.parametrize(("items", "size"), [(spheres(), 20), ([Padded(True, 1)] * 50, 16), (cells(), 56)])
def test_records_lie_side_by_side_on_every_device(items, size, device):
    t = adapt(stack(items, layout="records"), to=device, copy=True)
    columns = [getattr(t, name) for name in dir(t) if name[0] != "_"]
    views = [view(column) for column in columns if hasattr(column, "shape")]
    assert {one.strides for one in views} == {(size,)}
    assert max(one.ptr for one in views) - min(one.ptr for one in views) < size


def test_wrapping_columns_copies_nothing(device):
    x, radius = adapt((np.arange(3, dtype=np.float32), np.ones(3, np.float32)), to=device)
    t = Table(Sphere, {"centre": {"x": x, "y": x, "z": x}, "radius": radius})
    assert t.centre.y is x and t.radius is radius and type(t.material) is type(x)
    assert list(t) == [Sphere(Vec3(i, i, i), 1, 0) for i in range(3)]
    assert Table(Sphere, {"centre": t.centre, "radius": x}).centre.z is x


@pytest.mark.usefixtures("numba_arrays")
def test_wrapping_a_record_array(device):
    vec = [(name, "f4") for name in "xyz"]
    records = np.zeros(3, [("radius", "f4"), ("centre", vec), ("material", "i4")])
    records["centre"]["y"] = 1, 2, 3
    records = adapt(records, to=device)
    t = Table(Sphere, records)
    assert t[2] == Sphere(Vec3(0, 3, 0), 0, 0)
    t[0] = Sphere(Vec3(1, 2, 3), 4, 5)
    assert fetch(records)[0].tolist() == (4, (1, 2, 3), 5)


def test_wrapping_enums_tuples_and_host_values():
    pair = np.ones(2, np.float32), np.array([3, 4], np.uint8)
    t = Table(Cell, {"phase": np.array([2, 0], np.uint8), "level": np.array([70, -5]), "pair": pair, "order": 3})
    assert list(t) == [Cell(Phase.GAS, Level.HIGH, pair=(1, 3), order=3), Cell(pair=(1, 4), order=3)]
    assert list(Table(Named, {"mass": np.ones(2), "name": ["a", "b"]})) == [Named(1, "a"), Named(1, "b")]
    assert list(Table(Named, np.array([(2, "c")], [("mass", "f8"), ("name", "U3")]))) == [Named(2, "c")]
    assert len(Table(Named, {"mass": np.ones(0)})) == 0


def test_each_item_gets_its_own_default_from_a_factory():
    @struct
    class Logged:
        x: float
        log: list[str] = host(default_factory=list)

    t = Table(Logged, {"x": np.zeros(2)})
    t[0].log.append("seen")
    assert [item.log for item in t] == [["seen"], []]


def test_a_copy_has_its_own_host_values_and_a_slice_shares_them():
    t = stack([Named(1, "a"), Named(2, "b")])
    copied = adapt(t, to="cpu", copy=True)
    copied[0], t[1:][0] = Named(3, "c"), Named(4, "d")
    assert list(t) == [Named(1, "a"), Named(4, "d")] and list(copied) == [Named(3, "c"), Named(2, "b")]


def test_a_plain_frozen_dataclass_is_narrowed_and_never_constructed_again():
    built = []

    @dataclass(frozen=True, slots=True)
    class Point:
        x: f32
        span: Span
        note: str
        extra: Any
        double: float = dataclasses.field(init=False)

        def __post_init__(self):
            built.append(self)
            object.__setattr__(self, "double", 2 * self.x)

    t = stack(Point(i, Span(0.0, i + 1.0), f"p{i}", np.int16(i)) for i in range(2))
    assert (t.x.dtype, t.extra.dtype, t.span.high.tolist()) == (np.float32, np.int16, [1, 2])
    assert list(t) == built and len(built) == 2 and type(t[0].span) is Span


def test_assigning_to_an_items_field_gives_the_fix():
    t = stack(spheres())
    with pytest.raises(dataclasses.FrozenInstanceError, match=r"t\.radius\[i\] = v") as raised:
        t[0].radius = 2
    assert isinstance(raised.value, AdaptError) and list(t) == spheres()
    with pytest.raises(FieldError, match=r"t\.radius\[\.\.\.\] = values"):
        t.radius = np.ones(4, np.float32)
    t.radius[0] = 2
    t.radius[...] = t.radius + 1
    assert t[0] == replace(spheres()[0], radius=3)


def test_a_million_items_are_a_few_arrays():
    x = np.zeros(1_000_000, np.float32)
    tracemalloc.start()
    t = Table(Sphere, {"centre": dict.fromkeys("xyz", x), "radius": x})
    text = repr(adapt(t[::2], to="cpu"))
    blocks = sum(statistic.count for statistic in tracemalloc.take_snapshot().statistics("filename"))
    tracemalloc.stop()
    assert text == "Table[Sphere](500,000 items: centre, radius, material)" and blocks < 5000
