"""A target of your own, for half-precision checkpoints, and a container of your own."""

from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from adapt import A, adapt, describe, register_storage, register_structure, struct


class Half:
    """Stores floats in 16 bits."""


@register_storage(np.ndarray, to=Half)
def to_half(x: NDArray[Any], to: Half) -> NDArray[Any]:
    return x.astype(np.float16) if x.dtype.kind == "f" else x


class Interval:
    def __init__(self, lo: Any, hi: Any, closed: bool) -> None:
        self.lo, self.hi, self.closed = lo, hi, closed


register_structure(
    Interval,
    split=lambda interval: ({"lo": interval.lo, "hi": interval.hi}, interval.closed),
    join=lambda children, closed: Interval(**children, closed=closed),
)


@struct
class Survey(Generic[A]):
    counts: A
    depth: A
    bounds: Any


survey = Survey(np.arange(100), np.linspace(0, 1, 100), Interval(np.zeros(100), np.ones(100), closed=True))
print(describe(adapt(survey, to=Half())))
