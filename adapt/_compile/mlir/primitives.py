"""Lowers the operations that a Table needs, and that no kernel can spell."""

from collections.abc import Callable
from typing import Any

from numba_cuda_mlir._mlir.dialects import arith, memref
from numba_cuda_mlir.lowering_utilities import index_of
from numba_cuda_mlir.numba_cuda import types
from numba_cuda_mlir.numba_cuda.extending import intrinsic

from adapt._compile.mlir import faults, indexing

_intrinsic: Callable[[Callable[..., Any]], Any] = intrinsic


@_intrinsic
def array_at(_: Any, elements: Any, start: Any, shape: Any) -> Any:
    def lower_call(lower: Any, target: Any, args: Any, keywords: Any) -> None:
        whole, first, given = map(lower.load_var, args)
        base, offset, *_ = memref.ExtractStridedMetadataOp(whole).results
        sizes, step = list(map(index_of, given)), index_of(1)
        strides: list[Any] = []
        for size in reversed(sizes):
            strides.insert(0, step)
            step = arith.muli(step, size)
        lower.store_var(target, indexing.strided(whole, base, arith.addi(offset, index_of(first)), sizes, strides))

    return types.Array(elements.dtype, len(shape), "C")(elements, start, shape), lower_call


@_intrinsic
def as_member(_: Any, number: Any, example: Any) -> Any:
    def lower_call(lower: Any, target: Any, args: Any, keywords: Any) -> None:
        lower.store_var(target, lower.load_var(args[0]))

    return example(example.dtype, example), lower_call


@_intrinsic
def raise_index_error_if(_: Any, condition: Any, message: Any) -> Any:
    if not isinstance(message, types.StringLiteral):
        return None  # so that it is asked again, with the literal

    def lower_call(lower: Any, target: Any, args: Any, keywords: Any) -> None:
        text = lower.get_numba_type(args[1].name).literal_value
        faults.raise_if(lower, lower.load_var(args[0]), IndexError, text)
        lower.store_var(target, lower.get_mlir_type(types.none))

    return types.none(types.boolean, message), lower_call
