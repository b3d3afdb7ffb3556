"""Numbers and enums as plain data: read as people type them, and written so that JSON, TOML and YAML all hold them."""

import cmath
import decimal
import enum
import functools
import operator
import re
from typing import Any

import numpy as np

from adapt._errors import Unusable, did_you_mean
from adapt._schema import scalars

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def read_number(value: Any, scalar_type: type) -> Any:
    """As that type. Raises `Unusable` for any change of value but the rounding of a float."""
    dtype = scalars.dtype_of(scalar_type)
    number = number_in(value, dtype) if isinstance(value, str) else value
    number = bool(number) if dtype.kind == "b" and type(number) is int and number in (0, 1) else number
    narrowed = scalars.narrow(number, scalar_type)
    if isinstance(number, bool) and dtype.kind != "b":
        raise Unusable(f"a number for {dtype}", repr(value))
    if (number and not narrowed) or (
        isinstance(number, int) and int(complex(narrowed).real if dtype.kind not in "biu" else narrowed) != number
    ):
        raise Unusable(f"a value that {dtype} can hold", f"{scalars.show_value(value)}, which would be {narrowed}")
    return narrowed


def number_in(text: str, dtype: np.dtype[Any] | None) -> Any:
    """The Python number that some text spells: an int if it is written as one, or if the dtype is of integers."""
    plain, shown = text.strip().lower().replace("\N{MINUS SIGN}", "-"), scalars.show_value(text)
    if dtype is not None and dtype.kind == "b":
        if plain not in _TRUTHS:
            raise Unusable("true or false", shown)
        return _TRUTHS[plain]
    try:
        if "j" in plain:
            number: Any = complex(plain.replace(" ", ""))
            if cmath.isinf(number) and "inf" not in plain:
                raise Unusable("a value that complex128 can hold", shown)
            return number
        exact = decimal.Decimal(plain)
        number = float(exact)
    except (ValueError, decimal.InvalidOperation):
        why = " (write it with a point for decimals, and no commas)" * bool(re.search(r"\d,\d", plain))
        raise Unusable(f"a number{'' if dtype is None else f' for {dtype}'}{why}", shown) from None
    if exact.is_finite() and (cmath.isinf(number) or (exact and not number)):
        raise Unusable("a value that float64 can hold", shown)
    if dtype is not None and dtype.kind in "iu" and exact.is_finite():
        if exact != int(exact):
            raise Unusable(f"a whole number for {dtype}", shown)
        return int(exact)
    return int(exact) if re.fullmatch(r"[+-]?[\d_]+", plain) else number


def write_number(value: Any) -> Any:
    """A float is the shortest decimal that narrows to it. What JSON has no number for is text."""
    if isinstance(value, complex | np.complexfloating):
        return str(complex(*(float(write_number(part)) for part in (value.real, value.imag)))).strip("()")
    if not isinstance(value, float | np.floating):
        return value.item() if isinstance(value, np.generic) else value
    short = float(str(value))
    if not cmath.isfinite(short):
        return str(short)
    return short if type(value)(short) == value else float(value)  # rounding twice can miss it


def read_member(value: Any, cls: Any) -> Any:
    """By its value, or else by its name in any case. A flag may be several, as `"A|B"` or a list."""
    try:
        return cls(value)
    except (ValueError, TypeError):
        pass
    names: dict[str, Any] = dict(cls.__members__)
    is_several = isinstance(value, list) or (isinstance(value, str) and "|" in value)
    if is_several and issubclass(cls, enum.Flag):
        parts = value if isinstance(value, list) else value.split("|")
        return functools.reduce(operator.or_, (read_member(part, cls) for part in parts), cls(0))
    if isinstance(value, list):
        return read_member(tuple(value), cls)
    if isinstance(value, str):
        name = value.strip().removeprefix(f"{cls.__name__}.")
        alike = {one for key, one in names.items() if name.lower() in (key.lower(), str(one.value).lower())}
        if name in names or len(alike) == 1:
            return names[name] if name in names else alike.pop()
    hint = (
        f" (d{close[1:]})" if (close := did_you_mean(str(value).upper(), names) or did_you_mean(value, names)) else ""
    )
    raise Unusable(f"a {cls.__name__}: one of {', '.join(names)}{hint}", scalars.show_value(value))


def write_member(member: enum.Enum) -> Any:
    """Its name, unless that would be read as another member, or it has none."""
    try:
        if member.name and read_member(member.name, type(member)) is member:
            return member.name
    except Unusable:
        pass
    return member.value
