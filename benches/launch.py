"""The host's cost of a launch. Run as a program it is on the recording driver; `benches.gpu` has it on a GPU."""

import dataclasses
import functools
import itertools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import cuda

from adapt import adapt, kernel, swap
from adapt._cuda import driver
from adapt._cuda.function import Buffer
from benches import wide
from benches.timing import Work, faster, heading, medians, within
from benches.wide import ALPHA, SIZE

warnings.filterwarnings("ignore", "Grid size")


def bare(k: Any, s: Any) -> Work:
    """`cuLaunchKernel` through cuda.bindings, with everything worked out beforehand."""
    launcher = k[1, SIZE]
    flats, route = launcher._kernel.read((s,))
    launch = launcher._launch_for(flats, route)
    buffer = Buffer(launch.function.parameters)
    buffer.bytes[:] = launch.route.pack(flats)
    call = functools.partial(driver.api().cuLaunchKernel, launch.function.handle, 1, 1, 1, SIZE, 1, 1, 0, 0)
    call = functools.partial(call, buffer.address, 0)
    vars(call)["kept"] = buffer, launch, s
    return call


def loose(count: int, s: Any, module: Any = cuda) -> Work:
    k, args = module.jit(wide.body(count, loose=True, module=module)), (*wide.arrays(s), np.float32(ALPHA))
    return lambda: k[1, SIZE](*args)


def ours(count: int, s: Any) -> Work:
    k = kernel(wide.body(count))
    return lambda: k[1, SIZE](s)


def unwatched(s: Any) -> Work:
    """The same launch as `ours`, but for the check that the kernel's globals are what they were."""
    k: Any = kernel(wide.body(32))
    k[1, SIZE](s)
    for program in k._specialisations.programs.values():
        program.watch.untouched = True.__bool__
    return lambda: k[1, SIZE](s)


def swapping(s: Any) -> tuple[Work, Work]:
    """Double buffering, by `swap` and by exchanging two loose arguments."""
    k, theirs, args = kernel(wide.body(8)), cuda.jit(wide.body(8, loose=True)), [*wide.arrays(s), np.float32(ALPHA)]

    def with_swap() -> None:
        nonlocal s
        s = swap(s, "a0", "a1")
        k[1, SIZE](s)

    def by_hand() -> None:
        args[0], args[1] = args[1], args[0]
        theirs[1, SIZE](*args)

    return with_swap, by_hand


def contenders(s: Any) -> dict[str, Work]:
    """All but "one" and the last two work on the 32 arrays of `s`."""
    k, with_scalar = kernel(wide.body(32)), kernel(wide.body(32, scalar=True))
    mutable = type(wide.instance(32, frozen=False))(*wide.arrays(s), ALPHA)
    unpacked, args = kernel(wide.body(32, loose=True)), (*wide.arrays(s), np.float32(ALPHA))
    scalars = itertools.cycle([ALPHA, 2 * ALPHA])
    with_swap, by_hand = swapping(adapt(wide.instance(8), to="cuda"))
    return {
        "struct": lambda: k[1, SIZE](s),
        "unwatched": unwatched(s),
        "over": lambda: k.over(SIZE)(s),
        "scalar": lambda: with_scalar[1, SIZE](s, ALPHA),
        "bound": k[1, SIZE].bind(s),
        "mutable": ours(32, mutable),
        "replace": lambda: k[1, SIZE](dataclasses.replace(s, alpha=next(scalars))),
        "unpacked": lambda: unpacked[1, SIZE](*args),
        "bare": bare(k, s),
        "numba": loose(32, s),
        "one": ours(1, adapt(wide.instance(1), to="cuda")),
        "swap": with_swap,
        "numba swap": by_hand,
    }


def check(work: dict[str, Work], result: Callable[[], Any], expected: Any) -> None:
    for name in work.keys() - {"one", "swap", "numba swap"}:
        work[name]()
        assert result() == expected, name


def report(t: dict[str, float], most_over_bare: float) -> None:
    numba, bare_call = "numba-cuda, loose arrays", "a bare `cuLaunchKernel`"
    faster("Frozen struct of 32 arrays and a scalar", t["struct"], numba, t["numba"], 50)
    within("The same", t["struct"], "adapt, 1 array", t["one"], 1.5)
    within("The same", t["struct"], "adapt, with no check for stale code", t["unwatched"], 1.1)
    within("The same", t["struct"], bare_call, t["bare"], most_over_bare)
    within("The same, through `.over`", t["over"], bare_call, t["bare"], most_over_bare)
    within("The same, the scalar as an argument", t["scalar"], bare_call, t["bare"], most_over_bare)
    within("The same, through `.bind`", t["bound"], bare_call, t["bare"], 1.5)
    faster("`swap` and launch, 8 arrays", t["swap"], numba, t["numba swap"], 10)
    faster("Mutable dataclass of 32 arrays", t["mutable"], numba, t["numba"])
    faster("`replace` of the scalar and launch, 32 arrays", t["replace"], numba, t["numba"])
    faster("32 loose arrays", t["unpacked"], numba, t["numba"])


def main() -> None:
    import tests.driver

    recorder = tests.driver.install(execute=False)
    work = contenders(adapt(wide.instance(32), to="cuda"))
    work["numba"]()
    # Nothing runs on this driver, so what is checked is that the launched bytes are numba-cuda's own.
    check(work, lambda: recorder.launches[-1].params, recorder.launches[-1].params)
    heading("Launches: host cost only, on a driver that records and runs nothing")
    report(medians(work, rounds=41, calls=300), 4)


if __name__ == "__main__":
    main()
