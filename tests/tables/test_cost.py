"""A kernel on a Table is the kernel that one would have flattened by hand."""

import re
from dataclasses import replace

import numpy as np
import pytest

from adapt import adapt, grid1, kernel, stack
from benches import loose_photons
from kernels import photons
from tests.common import array_parameters, fetch
from tests.compile.test_cost import resources
from tests.tables.models import Scene, Vec3, materials, spheres


def assert_no_dearer(ptx, twin, folder):
    (registers, stack_bytes), (twin_registers, twin_stack_bytes) = resources(ptx, folder), resources(twin, folder)
    assert 0 < registers <= twin_registers and stack_bytes <= twin_stack_bytes


def beam():
    return photons.beam(*np.random.default_rng(0).uniform([[-2], [-2], [1]], [[2], [2], [10]], (3, 500)))


def test_the_flattened_photon_transport_is_a_true_twin(device):
    ours, twin = adapt(beam(), to=device), beam()
    photons.fly.over(500)(adapt(photons.phantom(), to=device), ours)
    loose = adapt(loose_photons.arguments(photons.phantom(), twin), to=device)
    loose_photons.fly.over(500)(*loose)
    path, collisions, fate = fetch(loose[-3:])
    np.testing.assert_allclose(fetch(ours.path), path, atol=1e-9)
    assert (fetch(ours.collisions) == collisions).all() and (fetch(ours.fate) == fate).all() and collisions.max() > 3


def test_registers_and_stack_of_the_photon_transport(tmp_path):
    args = photons.phantom(), beam()
    assert_no_dearer(photons.fly.ptx(*args), loose_photons.fly.ptx(*loose_photons.arguments(*args)), tmp_path)


@pytest.mark.parametrize("layout", ["columns", "records"])
def test_registers_and_stack_of_a_load_and_a_store(layout, tmp_path):
    @kernel
    def ours(t):
        i = grid1()
        if i < len(t):
            ball = t[i]
            t[i] = replace(ball, centre=ball.centre + Vec3(ball.radius, ball.radius, ball.radius))

    @kernel
    def twin(x, y, z, radius, material):
        i = grid1()
        if i < len(x):
            r = radius[i]
            x[i], y[i], z[i], radius[i], material[i] = x[i] + r, y[i] + r, z[i] + r, r, material[i]

    t = stack(spheres(), layout=layout)
    assert_no_dearer(ours.ptx(t), twin.ptx(t.centre.x, t.centre.y, t.centre.z, t.radius, t.material), tmp_path)


def by_index(s, out):
    out[0] = s.spheres[1].centre.y


def by_a_property(s, out):
    out[0] = s.spheres[1:][0].diameter


def by_a_loop(s, out):
    for i, (ball, _) in enumerate(zip(s.spheres, s.materials)):  # noqa: B905
        out[i] = ball.radius


def by_a_ragged_item(s, out):
    out[0] = s.materials[1].sigma[0]


def by_length(s, out):
    out[0] = len(s.spheres)


@pytest.mark.parametrize(
    ("body", "used"), [(by_index, 1), (by_a_property, 1), (by_a_loop, 1), (by_a_ragged_item, 2), (by_length, 0)]
)
def test_columns_that_are_not_touched_are_not_passed(body, used):
    """Beside `out` and the columns, there are at most two lengths and the second axis of a ragged column's places."""
    ptx = kernel(body).ptx(Scene(stack(spheres()), stack(materials(), ragged=True)), np.zeros(4))
    parameters = len(re.findall(r"\.param ", ptx.partition(".entry")[2].partition(")")[0]))
    assert 0 <= parameters - (used + 1) * array_parameters() <= 3
