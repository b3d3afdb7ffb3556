"""Dataclasses as arguments of Numba CUDA kernels, on a GPU or compiled for the CPU."""

from adapt._compile.intrinsics import grid1, grid2, grid3
from adapt._convert.convert import adapt
from adapt._convert.describe import describe
from adapt._convert.storage import register_storage
from adapt._convert.structures import register_structure
from adapt._errors import (
    AdaptError,
    DeviceError,
    FieldError,
    KernelError,
    LaunchError,
    StructDefinitionError,
    TransferWarning,
)
from adapt._launch.graph import graph
from adapt._launch.kernel import kernel
from adapt._launch.swap import swap
from adapt._memory.devices import default_device, synchronize
from adapt._schema.annotations import A, Array, DeviceArray, f32, f64, i32, i64, u32, u64
from adapt._schema.decorator import struct
from adapt._schema.loading import load
from adapt._schema.specifiers import array, host, static
from adapt._schema.values import check

__all__ = [
    "A",
    "AdaptError",
    "Array",
    "DeviceArray",
    "DeviceError",
    "FieldError",
    "KernelError",
    "LaunchError",
    "StructDefinitionError",
    "TransferWarning",
    "adapt",
    "array",
    "check",
    "default_device",
    "describe",
    "f32",
    "f64",
    "graph",
    "grid1",
    "grid2",
    "grid3",
    "host",
    "i32",
    "i64",
    "kernel",
    "load",
    "register_storage",
    "register_structure",
    "static",
    "struct",
    "swap",
    "synchronize",
    "u32",
    "u64",
]
