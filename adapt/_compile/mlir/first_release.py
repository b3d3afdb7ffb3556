"""Refuses what numba-cuda-mlir 0.6.0 compiles to wrong values, and 0.6.1 to right ones."""

import operator
from typing import Any

import numba_cuda_mlir
from numba_cuda_mlir import cuda
from numba_cuda_mlir.numba_cuda import types

from adapt._compile.mlir.operands import kind_of

IS_INSTALLED = numba_cuda_mlir.__version__ == "0.6.0"

_SHUFFLES = cuda.shfl_sync, cuda.shfl_up_sync, cuda.shfl_down_sync, cuda.shfl_xor_sync


def refuse_faults(lower: Any, statement: Any) -> None:
    if IS_INSTALLED and type(statement).__name__ == "Assign" and (fault := _fault(lower, statement)):
        raise NotImplementedError(f"Version 0.6.0 would miscompile {fault}. Upgrade it to 0.6.1 or later.")


def _fault(lower: Any, statement: Any) -> str | None:
    node, result = statement.value, kind_of(lower, statement.target)
    operation = getattr(node, "op", None)
    if isinstance(result, types.Array) and not isinstance(result, types.NestedArray):
        if isinstance(result.dtype, types.Record):
            is_view = operation in ("getitem", "static_getitem") and kind_of(lower, node.value) == result
            return "a view of records" if is_view or (result.ndim, result.layout) != (1, "C") else None
        if not result.aligned:
            return "an array whose steps are not whole elements"
    if operation == "unary" and node.fn in (operator.invert, operator.neg) and _is_unsigned(kind_of(lower, node.value)):
        return "the negation of an unsigned integer" if kind_of(lower, node.value).bitwidth < 64 else None
    if operation != "call" or not node.args:
        return None
    function, first = lower.load_var(node.func), kind_of(lower, node.args[0])
    if (function is min or function is max) and _is_unsigned(result):
        return f"{function.__name__} of unsigned integers"
    if function is round and len(node.args) == 1 and isinstance(first, types.Float):
        return "round of a half"
    if any(function is shuffle for shuffle in _SHUFFLES) and getattr(result, "bitwidth", 0) == 64:
        return "a shuffle of 64 bits"
    return None


def _is_unsigned(kind: Any) -> bool:
    return isinstance(kind, types.Integer) and not kind.signed
