"""`static()` and `array()` in the annotations of a kernel's parameters, and of a struct's fields."""

from typing import Annotated, Literal

import numpy as np
import pytest
from numba import cuda

from adapt import Array, KernelError, LaunchError, array, kernel, static, struct
from tests.common import run_once


def test_a_static_parameter_is_a_constant(device):
    @kernel
    def k(n: Annotated[int, static()], mode: Annotated[Literal["sum", "last"] | None, static()], scale, out):
        room = cuda.local.array(n, np.float64)
        for i in range(n):
            room[i] = scale * i
            out[0] = out[0] + room[i] if mode == "sum" else room[i]
        n += 1
        out[1] = n

    cases = [(3, "sum"), (4, "sum"), (4, "last"), (4, None), (3, "sum")]
    assert [run_once(k, device, *case, 2)[:2] for case in cases] == [[6, 4], [12, 5], [6, 5], [6, 5], [6, 4]]
    assert len(k.signatures) == 4
    with pytest.raises(LaunchError, match="mode: expected one of"):
        run_once(k, device, 3, "Sum", 2)


def test_an_annotated_static_field_is_a_constant(device):
    @struct
    class Stencil:
        width: Annotated[int, static()]

    @kernel
    def k(s, out):
        out[0] = len(cuda.local.array(s.width, np.float32))

    assert [run_once(k, device, Stencil(width))[0] for width in (3, 5)] == [3, 5]


def test_a_read_only_parameter(device):
    @kernel
    def k(out: Annotated[Array, array(readonly=True)]):
        out[0] = 1

    with pytest.raises(KernelError, match="out: expected only reads"):
        run_once(k, device)
