"""Integrates the Sun and the four outer planets, and compares the energy with the published figures."""

from adapt import adapt, default_device
from kernels import nbody

bodies = adapt(nbody.solar_system(), to="auto")
print(f"{bodies} on {default_device()}")
print("steps  energy        published")
done = 0
for steps, published in nbody.PUBLISHED_ENERGY.items():
    nbody.advance(bodies, steps - done)
    done = steps
    print(f"{steps:5}  {nbody.energy(bodies):.9f}  {published:.9f}")
