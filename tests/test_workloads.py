import numpy as np
import pytest

from adapt import adapt
from kernels import cavity, conjugate_gradients, nbody
from tests.common import fetch


def test_nbody_matches_its_oracle(device):
    random = np.random.default_rng(0)
    start = nbody.Bodies(random.normal(size=(300, 3)), random.normal(size=(300, 3)), random.random(300), 1e-4)
    bodies = adapt(start, to=device, copy=True)
    nbody.advance(bodies, 3)
    np.testing.assert_allclose(fetch(bodies).vel, nbody.oracle(start, 3).vel, rtol=1e-9)


def test_the_solar_system_has_the_published_energy(device):
    bodies = adapt(nbody.solar_system(), to=device)
    assert nbody.energy(bodies) == pytest.approx(-0.169075164, abs=5e-10)
    nbody.advance(bodies, 1000)
    assert nbody.energy(bodies) == pytest.approx(-0.169087605, abs=5e-10)


def test_the_cavity_matches_its_oracle(device):
    start = cavity.at_rest(12)
    end = cavity.advance(adapt(start, to=device, copy=True), 25)
    np.testing.assert_allclose(fetch(end).state.now, cavity.oracle(start, 25), rtol=1e-5)


def test_the_cavity_has_the_published_flow(device):
    heights, speeds = cavity.published()
    end = cavity.advance(adapt(cavity.at_rest(40), to=device), 6000)
    assert np.abs(cavity.centre_line(end, heights) - speeds).max() < 0.02


@pytest.mark.parametrize("n", [1, 30])
def test_conjugate_gradients_match_scipy(n, device):
    matrix, b = conjugate_gradients.poisson(n), np.random.default_rng(0).normal(size=n * n)
    x = conjugate_gradients.solve(matrix, b, device=device)
    np.testing.assert_allclose(x, conjugate_gradients.oracle(matrix, b), atol=1e-8)
