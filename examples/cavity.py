"""Runs the lid-driven cavity at Re = 100, and draws the flow beside the published points."""

import argparse

import numpy as np
from matplotlib.figure import Figure
from tqdm import trange

from adapt import Array, adapt
from kernels import cavity

ROUNDS = 100


def draw(flow: cavity.Cavity[Array], path: str) -> None:
    figure = Figure(figsize=(9, 4), layout="constrained")
    left, right = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)
    ux, uy = cavity.velocity(flow)
    centres = (np.arange(len(ux)) + 0.5) / len(ux)
    speed = left.imshow(np.hypot(ux, uy), origin="lower", extent=(0, 1, 0, 1), cmap="Blues", vmin=0, vmax=1)
    left.streamplot(centres, centres, ux, uy, color="0.25", linewidth=0.6, density=1.1, arrowsize=0.7)
    left.set(title=f"Re = 100, {len(ux)} × {len(ux)} cells", xlabel="x", ylabel="y", xlim=(0, 1), ylim=(0, 1))
    figure.colorbar(speed, label="speed / lid speed")

    heights, speeds = cavity.published()
    fine = np.linspace(0, 1, 200, dtype=np.float32)
    right.plot(cavity.centre_line(flow, fine), fine, label="adapt")
    right.plot(speeds, heights, "o", color="0.15", fillstyle="none", label="Ghia, Ghia and Shin (1982)")
    right.set(title="On the vertical centre line", xlabel="horizontal velocity / lid speed", ylabel="y")
    right.legend(loc="lower right")
    figure.savefig(path, dpi=100)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cells", type=int, default=128, help="along a side")
parser.add_argument("--real", choices=["float32", "float64"], default="float32")
parser.add_argument("--picture", default="cavity.png")
options = parser.parse_args()

flow: cavity.Cavity[Array] = adapt(cavity.at_rest(options.cells, dtype=np.float64), to="auto", real=options.real)
for _ in trange(ROUNDS, desc="flow", unit="%"):
    flow = cavity.advance(flow, 2 * options.cells)  # in all, the lid slides its own length twenty times

heights, speeds = cavity.published()
print(
    f"largest difference from the published velocities: {np.abs(cavity.centre_line(flow, heights) - speeds).max():.4f}"
)
draw(flow, options.picture)
print(f"wrote {options.picture}")
