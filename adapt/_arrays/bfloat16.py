"""bfloat16, which NumPy lacks. Its dtype comes from ml_dtypes, as it does in JAX and CuPy."""

import functools
from typing import Any

import numpy as np

from adapt._errors import Unusable

NAME = "bfloat16"
BITS = "bfloat16_bits"
AS_RECORD = np.dtype([(BITS, np.uint16)], align=True)
"""What the compilers are told. It is no number to them, so a use that adapt has not rewritten cannot compile."""


@functools.cache
def dtype() -> np.dtype[Any]:
    try:
        import ml_dtypes
    except ModuleNotFoundError:
        raise Unusable("ml_dtypes, for bfloat16 (pip install ml_dtypes)", "no such package") from None
    found: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
    return found


def is_it(other: np.dtype[Any]) -> bool:
    return other.type.__name__ == NAME


def for_compiler(other: np.dtype[Any]) -> np.dtype[Any]:
    return AS_RECORD if is_it(other) else other
