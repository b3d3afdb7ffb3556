"""`swap`, for double buffering."""

from typing import TypeVar

from adapt._convert.exchange import exchanged

T = TypeVar("T")


def swap(obj: T, first: str, second: str, /) -> T:
    """A copy of `obj` with two fields exchanged, like `swap(sim, "state.u", "state.v")`. No array is copied.

    Raises:
        FieldError: A path leads nowhere, or a value does not fit the other's field.
    """
    return exchanged(obj, first, second)
