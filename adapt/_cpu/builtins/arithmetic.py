"""Division, shifts and float-to-integer conversion for all operands, with a GPU's results."""

import re
from functools import partial

from adapt._cpu.builtins.builder import F64, I16, Builder, Definition, Type, Value


def find(name: str) -> Definition | None:
    """The body of a function that `rewrite.unsafe_arithmetic_to_calls` declares."""
    match = re.fullmatch(r"cpu\.(\w+)\.i\d+\.\w+", name)
    return _OPERATIONS.get(match[1]) if match else None


def to_integer(b: Builder, x: Value, kind: Type, signed: bool) -> Value:
    """PTX's `cvt.rzi`: it saturates, and NaN gives 0, or the top bit if either type has 64 bits."""
    name = f"llvm.fpto{'s' if signed else 'u'}i.sat.{kind}.{x.type.intrinsic_name}"
    value = b.external(name, kind, x)
    if x.type == F64 or kind.width == 64:
        return b.select(b.is_nan(x), kind(1 << kind.width - 1), value)
    return value


def _convert(b: Builder, x: Value, *, signed: bool) -> Value:
    # A GPU has no 8-bit registers: it converts to 16 bits and drops the rest.
    return b.trunc(to_integer(b, x, I16 if b.result.width < 16 else b.result, signed), b.result)


def _divide(operation: str, b: Builder, x: Value, y: Value) -> Value:
    """PTX leaves the result for a zero divisor open. Here the quotient is all ones and the remainder `x`."""
    kind = x.type
    by_zero = b.icmp_signed("==", y, kind(0))
    traps = by_zero
    if operation in ("sdiv", "srem"):
        lowest = b.icmp_signed("==", x, kind(1 << kind.width - 1))
        # Dividing by 1 instead gives the wrapped quotient, and the right remainder.
        traps = b.or_(traps, b.and_(lowest, b.icmp_signed("==", y, kind(-1))))
    value = getattr(b, operation)(x, b.select(traps, kind(1), y))
    return b.select(by_zero, kind(-1) if operation.endswith("div") else x, value)


def _shift(operation: str, b: Builder, x: Value, count: Value) -> Value:
    """PTX clamps the count to the width, so that every bit can be shifted out."""
    kind = x.type
    emptied = b.ashr(x, kind(kind.width - 1)) if operation == "ashr" else kind(0)
    return b.select(b.icmp_unsigned("<", count, kind(kind.width)), getattr(b, operation)(x, count), emptied)


_OPERATIONS: dict[str, Definition] = {
    **{name: partial(_divide, name) for name in ("sdiv", "udiv", "srem", "urem")},
    **{name: partial(_shift, name) for name in ("shl", "lshr", "ashr")},
    "fptosi": partial(_convert, signed=True),
    "fptoui": partial(_convert, signed=False),
}
