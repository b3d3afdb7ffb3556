"""Whatever is done to a Table and to a plain list of the same structs, they hold the same values."""

import copy
import pickle
from dataclasses import replace
from typing import Generic

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

from adapt import A, adapt, array, host, i32, kernel, stack, struct
from tests.common import fetch
from tests.tables.models import Cell, Level, Marks, Phase, Rate, Sphere, Vec3, plain


@struct
class Particle:
    ball: Sphere
    cell: Cell


@struct
class Patch(Generic[A]):
    corner: A = array(np.int64, "2")
    line: A = array(np.int16, "n")
    sheet: A = array(np.int32, "_ _")
    weight: i32 = 0
    name: str = host(default="")


def integers(dtype):
    return npst.from_dtype(np.dtype(dtype)).map(int)


floats = st.floats(width=32, allow_nan=False)
cells = st.builds(
    Cell,
    *map(st.sampled_from, (Phase, Level, Rate, [Marks(0), Marks.SEEN, Marks.SEEN | Marks.KEPT])),
    st.booleans(),
    integers(np.int64),
    st.builds(complex, floats, floats),
    st.tuples(floats, integers(np.uint8)),
)
particles = st.builds(
    Particle, st.builds(Sphere, st.builds(Vec3, floats, floats, floats), floats, integers("i4")), cells
)
sizes = st.integers(0, 3)
patches = st.builds(
    Patch,
    npst.arrays(np.int64, 2),
    npst.arrays(np.int16, st.tuples(sizes)),
    npst.arrays(np.int32, st.tuples(sizes, sizes)),
    integers(np.int32),
    st.text(max_size=2),
)
layouts = st.sampled_from(["columns", "records"])


def lists(items):
    return st.lists(items, min_size=1, max_size=7)


def positions(items):
    return st.integers(-len(items), len(items) - 1)


@pytest.mark.parametrize("kind", [particles, patches], ids=["particles", "ragged"])
@settings(max_examples=60)
@given(data=st.data())
def test_picking_moving_and_pickling_on_the_host(kind, device, data):
    items = data.draw(lists(kind))
    table = adapt(stack(items, ragged=True, layout=data.draw(layouts)), to=device)
    for step in data.draw(st.lists(st.sampled_from(["slice", "indices", "mask", "move", "pickle"]), max_size=4)):
        if step == "slice":
            part = data.draw(st.slices(len(items) + 1))
            table, items = table[part], items[part]
        elif step == "indices":
            indices = data.draw(lists(positions(items))) if items else []
            table, items = table[np.array(indices, np.int64)], [items[i] for i in indices]
        elif step == "mask":
            mask = data.draw(npst.arrays(bool, len(items)))
            table, items = table[mask], [item for item, kept in zip(items, mask, strict=True) if kept]
        elif step == "move":
            table = adapt(table, to=data.draw(st.sampled_from(["cpu", device])), copy=True)
        else:
            table = pickle.loads(pickle.dumps(table))
        assert len(table) == len(items)
    assert plain(table) == plain(items) == plain([table[i] for i in range(-len(items), 0)])


@settings(max_examples=60)
@given(items=lists(particles), layout=layouts, data=st.data())
def test_storing_items_through_a_slice_on_the_host(device, items, layout, data):
    table, part = adapt(stack(items, layout=layout), to=device), data.draw(st.slices(len(items)))
    places = range(len(items))[part]
    for index, item in data.draw(lists(st.tuples(positions(places), particles))) if places else ():
        table[part][index] = items[places[index]] = item
    assert plain(table) == plain(items)
    assert fetch(table.ball.centre.y).tolist() == [item.ball.centre.y for item in items]


def edit(t, edits):
    """Each row of `edits` is what to do, and the two positions to do it to."""
    for row in range(len(edits)):
        what, i, j = edits[row, 0], edits[row, 1], edits[row, 2]
        if what == 0:
            t[i] = t[j]
        elif what == 1:
            t[i], t[j] = t[j], t[i]
        elif what == 2:
            t[i] = Particle(replace(t[i].ball, radius=t[j].ball.centre.z), t[j].cell)
        elif what == 3:
            t[i] = replace(t[i], cell=replace(t[i].cell, phase=Phase.GAS, alive=t[j].cell.rate == Rate.FAST))
        elif what == 4:
            count = 0
            for item in t[i:j]:
                count = 2 * count + (item.cell.phase == Phase.SOLID)
            t[j] = replace(t[j], ball=replace(t[j].ball, material=count))
        else:
            t[i] = t[::-1][j]


edit_kernel = kernel(edit)


@settings(max_examples=60)
@given(items=lists(particles), layout=layouts, data=st.data())
def test_loads_and_stores_in_a_kernel(device, items, layout, data):
    edits = np.array(data.draw(lists(st.tuples(st.integers(0, 5), positions(items), positions(items)))))
    table = adapt(stack(items, layout=layout), to=device)
    edit_kernel[1, 1](table, adapt(edits, to=device))
    edit(items, edits)
    assert plain(table) == plain(items)


def smear(t, out):
    """Reads every element of every item in order, and leaves in it the digest so far."""
    digest = 0
    for n, patch in enumerate(t):
        digest = (digest * 31 + int(patch.weight) + int(patch.corner[-1]) % 1000) % 30011
        for i in range(len(patch.line)):
            digest = (digest * 31 + int(patch.line[i])) % 30011
            patch.line[i] = digest
        for i in range(patch.sheet.shape[0]):
            for j in range(patch.sheet.shape[1]):
                digest = (digest * 31 + int(patch.sheet[i, j])) % 30011
                patch.sheet[i, j] = digest
        patch.corner[0] = patch.sheet.shape[1]
        out[n] = digest


smear_kernel = kernel(smear)


@settings(max_examples=60)
@given(items=lists(patches), data=st.data())
def test_ragged_arrays_of_a_slice_in_a_kernel(device, items, data):
    table, part = adapt(stack(items, ragged=True), to=device), data.draw(st.slices(len(items)))
    items, expected, out = list(map(copy.deepcopy, items)), np.zeros(7), adapt(np.zeros(7), to=device)
    smear_kernel[1, 1](table[part], out)
    smear(items[part], expected)
    assert plain(table) == plain(items) and fetch(out).tolist() == expected.tolist()
