"""What the host pays around launches: importing, compiling, an `adapt` with nothing to do, and small CPU launches."""

import copy
import os
import statistics
import subprocess
import sys
import tempfile

import optree
import torch

from adapt import adapt, kernel
from benches import wide
from benches.timing import QUICK, faster, heading, medians, within

FIRST_LAUNCH = """
import time
from adapt import adapt, kernel
from kernels import nbody
k, bodies = kernel(cache=True)(nbody.kick.__wrapped__), adapt(nbody.solar_system(), to="auto")
from numba import cuda
start = time.perf_counter()
k.over(5)(bodies)
print(time.perf_counter() - start)
"""


def timed_in_child(script: str, on_recorder: bool = False, **settings: str) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".py") as file:
        file.write(script)
        file.flush()
        command = [sys.executable, *["-m", "tests.driver", "--record-only"] * on_recorder, file.name]
        environment = {**os.environ, "PYTHONPATH": os.getcwd(), "PYTHONDONTWRITEBYTECODE": "", **settings}
        return float(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def imports() -> None:
    script = "import time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
    statements = "import adapt", "from adapt import *", "import numpy"
    timed_in_child(script.format(statements[1]))  # writes the bytecode
    rounds = [[timed_in_child(script.format(line)) for line in statements] for _ in range(1 if QUICK else 31)]
    ours, everything, numpy = map(statistics.median, zip(*rounds, strict=True))
    within("`import adapt`", ours, "`import numpy`", numpy)
    within("`from adapt import *`, which loads the launch code too", everything, "`import numpy`", numpy)


def first_launches() -> None:
    for name, device in [("CPU", "cpu"), ("CUDA (recording driver)", "cuda")]:
        pairs = []
        for _ in range(1 if QUICK else 5):
            with tempfile.TemporaryDirectory() as folder:
                settings = {"ADAPT_DEVICE": device, "ADAPT_CACHE_DIR": folder}
                pairs.append([timed_in_child(FIRST_LAUNCH, device == "cuda", **settings) for _ in range(2)])
        cold, cached = map(statistics.median, zip(*pairs, strict=True))
        faster(f"First launch from the disk cache, {name}", cached, "a cold first launch", cold)


def nothing_to_copy() -> None:
    s = wide.instance(64)
    tree = dict(vars(s))
    assert adapt(s, to="cpu") is s and optree.tree_map(lambda x: x, tree)["a63"] is s.a63
    unseen = iter([copy.copy(s) for _ in range(2000)])
    work = {
        "again": lambda: adapt(s, to="cpu"),
        "first": lambda: adapt(next(unseen), to="cpu"),
        "optree": lambda: optree.tree_map(lambda x: x, tree),
    }
    t = medians(work, calls=50)
    faster("`adapt` of 64 arrays, no copy needed: a struct seen before", t["again"], "`optree.tree_map`", t["optree"])
    faster("The same: a struct not yet seen", t["first"], "`optree.tree_map`", t["optree"])


def small_launches() -> None:
    k, frozen = kernel(on="cpu")(wide.body(32)), wide.instance(32)
    others = {
        "torch tensors": adapt(wide.instance(32), to=torch.Tensor),
        "a mutable dataclass": wide.instance(32, frozen=False),
    }
    structs = {"frozen": frozen, **others}
    t = medians({name: lambda s=s: k.over(wide.SIZE)(s) for name, s in structs.items()}, calls=50)
    assert all((s.a0 == wide.expected(32)).all() for s in structs.values())
    for name in others:
        within(
            f"CPU launch of 256 threads on 32 arrays: {name}", t[name], "a frozen struct of NumPy arrays", t["frozen"]
        )


def main() -> None:
    heading("Around a launch")
    for suite in (imports, first_launches, nothing_to_copy, small_launches):
        suite()


if __name__ == "__main__":
    main()
