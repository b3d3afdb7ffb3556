"""The enums that Numba cannot compute with, and the integer that stands for each of their members in a kernel."""

import enum
from typing import Any


def is_coded(cls: type) -> bool:
    """Whether it is a flag, or an enum whose values are not all ints or all floats."""
    if not issubclass(cls, enum.Enum):
        return False
    return issubclass(cls, enum.Flag) or {type(member.value) for member in members(cls)} not in ({int}, {float})


def members(cls: Any) -> list[Any]:
    return list(cls.__members__.values())


def code_of(member: Any) -> int:
    """A flag's bits, or any other member's position."""
    if isinstance(member, enum.Flag):
        return member.value
    return next(position for position, other in enumerate(members(type(member))) if other is member)
