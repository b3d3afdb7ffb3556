"""A field typed as one library's array cannot follow its data to another device. adapt says so at once."""

from dataclasses import make_dataclass
from typing import Generic

import numpy as np

from adapt import A, StructDefinitionError, adapt, describe, struct

# This is `class Foo: x: np.ndarray`. Written that way, mypy would refuse this file.
Mistaken = make_dataclass("Foo", [("x", np.ndarray)])
try:
    adapt(Mistaken(np.zeros(3)), to="auto")
except StructDefinitionError as error:
    print(f"StructDefinitionError: {error}\n")


@struct
class Foo(Generic[A]):
    x: A


print(describe(adapt(Foo(np.zeros(3)), to="auto")))
