import numpy as np
import pytest

from adapt import adapt
from kernels import nbody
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
