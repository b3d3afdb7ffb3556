"""A sweep of the cavity's Reynolds number on Dask. Each worker takes its own device.

`Client()` starts workers on this machine. With dask-cuda, pass it a `LocalCUDACluster()`: that is untested.
"""

import argparse
from typing import Any

import distributed

from adapt import Array, adapt, default_device
from kernels import cavity


def strongest_backflow(start: cavity.Cavity[Array], steps: int) -> tuple[float, str]:
    end: cavity.Cavity[Array] = cavity.advance(adapt(start, to="auto", copy=True), steps)
    return float(cavity.velocity(end)[0].min()), default_device()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=64, help="along a side")
    parser.add_argument("--scheduler", help="the address of a running cluster")
    options = parser.parse_args()

    connect: Any = distributed.Client  # which has no type annotations
    local = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    client: Any
    with connect(options.scheduler) if options.scheduler else connect(**local) as client:
        numbers = [10, 50, 100, 200]
        starts = [cavity.at_rest(options.cells, reynolds) for reynolds in numbers]
        results = client.gather(client.map(strongest_backflow, starts, steps=200 * options.cells))
    for reynolds, (speed, device) in zip(numbers, results, strict=True):
        print(f"Re = {reynolds:3}: strongest backflow {speed:.3f}, on {device}")


if __name__ == "__main__":
    main()
