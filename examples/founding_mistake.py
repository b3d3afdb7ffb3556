"""A field typed as one library's array cannot follow its data to another device. adapt says so at once."""

from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from adapt import A, StructDefinitionError, adapt, check, describe, struct


@dataclass
class Mistaken:
    x: NDArray[np.float64]


try:
    check(Mistaken)  # as would `@struct` on the class, `adapt` of an instance, or mypy on either
except StructDefinitionError as error:
    print(f"StructDefinitionError: {error}\n")


@struct
class Mended(Generic[A]):
    x: A


print(describe(adapt(Mended(np.zeros(3)), to="auto")))
