"""Definitions that the rule accepts and refuses. The run-time check and the mypy plugin both answer to it.

A field that must be refused carries `# bad: <the annotation to write instead>`.
"""

PRELUDE = """\
import enum
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Final, Generic, Literal, NewType, Optional, TypeAlias, TypeVar, Union

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeAliasType

from adapt import A, Array, DeviceArray, Table, array, f32, host, i32, static, struct

B = TypeVar("B", bound=Array)
T = TypeVar("T")
Number = TypeVar("Number", bound=float)
OnlyNumPy = TypeVar("OnlyNumPy", bound=np.ndarray[Any, Any])
OnlyDevice = TypeVar("OnlyDevice", bound=DeviceArray)

@struct
class Inner(Generic[A]):
    x: A

@struct
class Settings:
    rate: f32

@struct
class Boxed(Generic[Number]):
    value: Number

@struct
class Grid(Generic[T]):
    spacing: T

class Colour(enum.Enum):
    RED = 1

class Subclass(np.ndarray[Any, Any]): ...

class Homemade:
    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {}

class Exporter:
    def __dlpack__(self) -> object:
        return None

Vector: TypeAlias = NDArray[np.float32]
Lazy = TypeAliasType("Lazy", NDArray[np.float32])
Named = NewType("Named", np.ndarray[Any, Any])
"""

LIBRARIES = """\
import cupy
import cupy as cp
import scipy.sparse
import torch
from cupy import ndarray as GpuArray
from numba.cuda.cudadrv.devicearray import DeviceNDArray

Either = TypeVar("Either", np.ndarray[Any, Any], torch.Tensor)
GpuAlias: TypeAlias = cp.ndarray

class GpuSubclass(cupy.ndarray): ...
"""

_REFUSED = {
    "np.ndarray": "A",
    "NDArray[np.float32]": "A",
    "cupy.ndarray": "A",
    "cp.ndarray": "A",
    "GpuArray": "A",
    "GpuAlias": "A",
    "GpuSubclass": "A",
    "torch.Tensor": "A",
    "torch.nn.Parameter": "A",
    "DeviceNDArray": "A",
    "Array": "A",
    "DeviceArray": "A",
    "scipy.sparse.csr_array": "M",
    "scipy.sparse.coo_matrix": "M",
    "Homemade": "A",
    "Exporter": "A",
    "Subclass": "A",
    "Vector": "A",
    "Lazy": "A",
    "Named": "A",
    "'np.ndarray'": "A",
    "Annotated[np.ndarray, 'metres']": "A",
    "Final[np.ndarray]": "A",
    "Optional[np.ndarray]": "A | None",
    "cupy.ndarray | None": "A | None",
    "Union[np.ndarray, torch.Tensor]": "A",
    "A | np.ndarray": "A",
    "tuple[np.ndarray, ...]": "tuple[A, ...]",
    "tuple[A, np.ndarray]": "tuple[A, A]",
    "list[np.ndarray]": "list[A]",
    "dict[str, cupy.ndarray]": "dict[str, A]",
    "Sequence[list[np.ndarray]]": "Sequence[list[A]]",
    "Inner[np.ndarray]": "Inner[A]",
    "Inner": "Inner[A]",
    "Grid": "Grid[Any]",
    "tuple[Inner, ...]": "tuple[Inner[A], ...]",
    "Table[np.ndarray]": "Table[A]",
    "Table[Inner]": "Table[Inner[A]]",
    "Table[Inner[cupy.ndarray]]": "Table[Inner[A]]",
    "B": "B",
    "Inner[B]": "Inner[B]",
}

_ACCEPTED = [
    "A",
    "A = array(np.float32, 'n 3')",
    "A | None = None",
    "Optional[A] = array(default=None)",
    "Annotated[A, 'metres']",
    "tuple[A, ...]",
    "tuple[A, A]",
    "list[A]",
    "dict[str, A]",
    "Mapping[str, Inner[A]]",
    "Inner[A]",
    "Inner[Any]",
    "Table[A]",
    "Table[Settings]",
    "Table[Inner[A]] = array(shape='n')",
    "Table[Settings] | None = None",
    "Grid[Any]",
    "Grid[float]",
    "Grid[A]",
    "'Inner[A]'",
    "Any",
    "cp.cuda.Stream",
    "f32 = 1.0",
    "i32 = static(default=4)",
    "np.float16",
    "np.complex64",
    "float",
    "bool",
    "str",
    "Literal['a', 'b']",
    "Colour",
    "Settings",
    "Boxed",
    "ClassVar[np.ndarray]",
    "np.ndarray = host()",
    "list[np.ndarray] = host(default_factory=list)",
    "Callable[[np.ndarray], float] = static()",
    "type[np.ndarray] = static()",
]


def _one_field(text):
    return f"@struct\nclass Foo(Generic[A]):\n    x: {text}\n"


CASES = {
    **{hint: _one_field(f"{hint}  # bad: {fixed}") for hint, fixed in _REFUSED.items()},
    **{f"ok {text}": _one_field(text) for text in _ACCEPTED},
    "not generic": "@struct\nclass Foo:\n    x: A  # bad: A\n",
    "bound to NumPy": "@struct\nclass Foo(Generic[OnlyNumPy]):\n    x: OnlyNumPy  # bad: A\n",
    "bound to the device": "@struct\nclass Foo(Generic[OnlyDevice]):\n    x: OnlyDevice  # bad: A\n",
    "own parameters": "@struct\nclass Foo(Generic[B, T, Either]):\n    x: B\n    y: T\n    z: Either\n",
    "several": (
        "@struct(kw_only=True)\nclass Foo(Generic[A]):\n"
        "    x: np.ndarray  # bad: A\n    y: A\n    z: list[cupy.ndarray]  # bad: list[A]\n"
    ),
    "already a dataclass": "@struct\n@dataclass(frozen=True)\nclass Foo:\n    x: np.ndarray  # bad: A\n",
    "holds itself": "@struct\nclass Foo(Generic[A]):\n    x: A\n    rest: 'Foo[A] | None'\n",
    "inherits well": "@struct\nclass Foo(Inner[B]):\n    y: B\n",
    "inherits a concrete field": (
        "@dataclass(frozen=True)\nclass Base:\n    x: np.ndarray  # bad: A\n\n@struct\nclass Foo(Base):\n    y: f32\n"
    ),
    "overrides a concrete field": (
        "@dataclass(frozen=True)\nclass Base:\n    x: Any\n\n@struct\nclass Foo(Base, Generic[A]):\n    x: A\n"
    ),
    "fixes its base's parameter": "@struct\nclass Foo(Inner[np.ndarray]):  # bad: A\n    y: f32\n",
    "names its base bare": "@struct\nclass Foo(Inner):  # bad: A\n    y: f32\n",
    "nests a concrete field": (
        "@dataclass\nclass Part:\n    x: np.ndarray  # bad: A\n\n@struct\nclass Foo:\n    part: Part\n"
    ),
}

PEP_695_CASES = {
    "695 good": "@struct\nclass Foo[X: Array]:\n    x: X\n    y: Inner[X]\n    z: tuple[X, ...]\n",
    "695 unbound": "@struct\nclass Foo[X]:\n    x: X\n",
    "695 concrete": "@struct\nclass Foo[X: Array]:\n    x: X\n    y: np.ndarray  # bad: A\n",
    "695 bound to NumPy": "@struct\nclass Foo[X: np.ndarray]:\n    x: X  # bad: A\n",
    "695 alias": "type Vec = np.ndarray\n\n@struct\nclass Foo:\n    x: Vec  # bad: A\n",
    "695 generic alias": "type Two[X] = tuple[X, X]\n\n@struct\nclass Foo[X: Array]:\n    x: Two[X]\n",
    "695 alias filled": (
        "type Two[X] = tuple[X, X]\n\n@struct\nclass Foo:\n    x: Two[np.ndarray]  # bad: tuple[A, A]\n"
    ),
    "695 bare": "@struct\nclass Part[X: Array]:\n    x: X\n\n@struct\nclass Foo:\n    part: Part  # bad: Part[A]\n",
    "695 inherits": "@struct\nclass Foo[X: Array](Inner[X]):\n    y: X\n",
}


UNENFORCEABLE = {
    "Annotated[A, array(shape='n')] = array(shape='m')": "different ones",
    "Annotated[int, static(), host()]": "different ones",
    "tuple[Annotated[A, array(shape='n')], A]": "different ones",
    "Annotated[A, array(shape='n')] | Settings": "different ones",
    "Table[Annotated[A, array(shape='n')]]": "one inside a type's argument",
    "Inner[Points[A]]": "one inside a type's argument",
    "Annotated[int, static]": "the function itself",
    "Annotated[int, static(default=1)]": "a default inside Annotated",
    "Annotated[f32, array(np.float32)]": "one on a scalar or a struct",
    "Annotated[Settings, array(shape='n')]": "one on a scalar or a struct",
    "Float32[A, '*batch 3']": 'the shape "*batch 3"',
    "Float32[A, '#n']": 'the shape "#n"',
}
"""Annotations that say something which adapt cannot enforce, with what the error says that it has found."""

DECLARED = {
    "Annotated[A, array(np.float32, 'n 3')]": None,
    "Annotated[A, array(np.float32, 'n')] = array(np.float32, 'n')": None,
    "dict[str, Points[A]] | None": None,
    "Annotated[np.ndarray, host()]": None,
    "OnHost": None,
    "Annotated[Literal['a', 'b'], static()] = 'a'": None,
    "Float32[A, 'n 3']": None,
    "Annotated[np.ndarray, array(np.float32)]": "A",
    "Float32[np.ndarray, 'n 3']": "A",
    "Float32[NDArray[np.float32], 'n 3'] | None": "A | None",
}
"""Those that it can, with the annotation to write instead if they break the rule."""


def declaring(annotation):
    return PRELUDE + (
        "from jaxtyping import Float32\n"
        "Points: TypeAlias = Annotated[A, array(np.float32, 'n 3')]\n"
        "OnHost = Annotated[np.ndarray[Any, Any], host()]\n"
        f"@struct\nclass Foo(Generic[A]):\n    x: {annotation}\n"
    )


def source(name):
    return PRELUDE + (PEP_695_CASES[name] if name in PEP_695_CASES else LIBRARIES + CASES[name])


def refusals(source):
    """The corrected annotation for each line that must be refused."""
    lines = enumerate(source.splitlines(), 1)
    return {number: line.partition("# bad: ")[2] for number, line in lines if "# bad: " in line}
