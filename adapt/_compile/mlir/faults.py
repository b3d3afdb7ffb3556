"""Exceptions and bounds checks.

Left to itself, numba-cuda-mlir keeps only an exception's class, lets the caller of a function that raised go on,
and checks no index. Here a raise stores its number and its thread's place in one global, and ends the thread.
"""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from numba_cuda_mlir import mlir_lowering
from numba_cuda_mlir._mlir import ir
from numba_cuda_mlir._mlir.dialects import arith, llvm, scf
from numba_cuda_mlir.mlir_lowering import MLIRLower
from numba_cuda_mlir.numba_cuda import types

from adapt._compile import exceptions, members
from adapt._compile.hooks import wrapped
from adapt._compile.mlir.repairs import is_indexed_atomic, position_on_axis

SYMBOL = "adapt_fault"
_REGISTERS = [f"%{register}.{axis}" for register in ("ctaid", "tid") for axis in "xyz"]
_STORES = "".join(f"mov.u32 r, {name}; @p st.b32 [$0+{4 * at}], r; " for at, name in enumerate(_REGISTERS, 1))
REPORT = f"{{ .reg .b32 r; .reg .pred p; atom.cas.b32 r, [$0], 0, $1; setp.eq.b32 p, r, 0; {_STORES}}}"
EXIT = "exit;"
_CLASSES = {int(code): cls for cls, code in mlir_lowering.KERNEL_ERROR_CODES.items()}


def _is_users(lower: Any) -> bool:
    """The compiler keeps its own functions for kernels that are not ours, so those stay as they are."""
    return not members.is_library_code(lower.func_ir.func_id.func)


def _raise(lower: Any, report: bool, cls: Any, args: tuple[Any, ...]) -> None:
    if report:
        word, block = ir.IntegerType.get_signless(32), lower.mlir_gpu_module.bodyRegion.blocks[0]
        if not any(isinstance(op, llvm.GlobalOp) and op.sym_name.value == SYMBOL for op in block):
            with ir.InsertionPoint.at_block_begin(block):
                zeros = ir.Attribute.parse("dense<0> : tensor<7xi32>")
                linkage = ir.Attribute.parse("#llvm.linkage<external>")
                llvm.GlobalOp(llvm.ArrayType.get(word, 7), SYMBOL, linkage, value=zeros, addr_space=0, alignment=4)
        status = exceptions.number(exceptions.Raise(cls or RuntimeError, args, lower.loc.filename, lower.loc.line))
        operands = [llvm.mlir_addressof(llvm.PointerType.get(), SYMBOL), arith.constant(word, status)]
        llvm.inline_asm(None, operands, REPORT, "l,r,~{memory}", has_side_effects=True)
    llvm.inline_asm(None, [], EXIT, "~{memory}", has_side_effects=True)


def _set_error(report: bool, original: Any, lower: Any, code: Any) -> None:
    if not (_is_users(lower) and isinstance(code, int)):
        original(lower, code)
    elif raised := vars(lower).pop("adapt_raise", None):
        _raise(lower, report, raised.exc_class, raised.exc_args or ())
    else:
        _raise(lower, report, _CLASSES.get(code, RuntimeError), ())


def _lower_statement(report: bool, check_bounds: bool, original: Any, lower: Any, statement: Any) -> None:
    if _is_users(lower):
        if type(statement).__name__ == "StaticRaise":
            lower.adapt_raise = statement
        elif check_bounds and (access := _access(lower, statement)):
            _check_bounds(lower, report, *access)
    original(lower, statement)


def _access(lower: Any, statement: Any) -> tuple[Any, Any] | None:
    """The variables for what a statement indexes, and for the index."""
    node = statement.value if type(statement).__name__ == "Assign" else statement
    match getattr(node, "op", type(node).__name__):
        case "getitem":
            return node.value, node.index
        case "static_getitem" if node.index_var is not None:
            return node.value, node.index_var
        case "SetItem":
            return node.target, node.index
        case "StaticSetItem":
            return node.target, node.index_var
        case "call" if is_indexed_atomic(lower, node.func, node.args):
            return node.args[0], node.args[1]
    return None


def _check_bounds(lower: Any, report: bool, array: Any, index: Any) -> None:
    kind, index_kind = lower.get_numba_type(array.name), lower.get_numba_type(index.name)
    if not isinstance(kind, types.Array):
        return
    many = isinstance(index_kind, types.BaseTuple)
    kinds, values = (list(index_kind), lower.load_var(index)) if many else ([index_kind], [lower.load_var(index)])
    for axis, (item_kind, item) in enumerate(zip(kinds, values, strict=True)):
        if isinstance(item_kind, types.SliceType):
            continue
        if not isinstance(item_kind, types.Integer):  # None or an ellipsis, after which axes no longer line up
            return
        position, size = position_on_axis(lower, array, axis, item_kind, item)
        with ir.InsertionPoint(scf.IfOp(arith.cmpi(arith.CmpIPredicate.uge, position, size)).then_block):
            _raise(lower, report, IndexError, ("index is out of bounds",))
            scf.yield_([])


@contextlib.contextmanager
def lowered(report: bool, check_bounds: bool) -> Iterator[None]:
    """Without `report`, a raise only ends its thread."""
    with (
        wrapped(MLIRLower, "set_error_code", functools.partial(_set_error, report)),
        wrapped(MLIRLower, "lower_inst", functools.partial(_lower_statement, report, check_bounds)),
    ):
        yield
