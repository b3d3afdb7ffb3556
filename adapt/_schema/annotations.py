"""The names that users write in annotations."""

from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar, runtime_checkable

import numpy as np


@runtime_checkable
class Array(Protocol):
    """Any array, on any device."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def ndim(self) -> int: ...
    @property
    def dtype(self) -> Any: ...
    @property
    def size(self) -> Any: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: Any, /) -> Any: ...
    def __setitem__(self, index: Any, value: Any, /) -> None: ...


@runtime_checkable
class DeviceArray(Array, Protocol):
    """An array on a GPU."""

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]: ...


A = TypeVar("A", bound=Array, covariant=True)
"""The type parameter of a struct's arrays."""

if TYPE_CHECKING:
    # A field stores the NumPy scalar, but its constructor also takes a Python number.
    f32: TypeAlias = float | np.float32
    f64: TypeAlias = float | np.float64
    i32: TypeAlias = int | np.int32
    i64: TypeAlias = int | np.int64
    u32: TypeAlias = int | np.uint32
    u64: TypeAlias = int | np.uint64
else:
    f32, f64, i32, i64, u32, u64 = np.float32, np.float64, np.int32, np.int64, np.uint32, np.uint64
