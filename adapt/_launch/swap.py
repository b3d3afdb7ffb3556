"""`swap`, for double buffering."""

from typing import TypeVar

from adapt._errors import AdaptError
from adapt._launch.flatten import Flat
from adapt._launch.recall import by_identity, recall
from adapt._operations.exchange import exchanged
from adapt._operations.exchange_alike import apart, exchanged_alike

T = TypeVar("T")
_MOST_SWAPS = 64


def swap(obj: T, first: str, second: str, /) -> T:
    """A copy of `obj` with two fields exchanged, like `swap(sim, "state.u", "state.v")`. No array is copied.

    Raises:
        FieldError: A path leads nowhere, or a value does not fit the other's field.
    """
    paths = apart(first, second)
    new: T | None = exchanged_alike(obj, *paths) if paths else None
    if new is None:
        return exchanged(obj, first, second)
    if flat := by_identity.by_id.get(id(obj)):
        _hand_on(flat, new, first, second)
    return new


def _hand_on(old: Flat, new: object, first: str, second: str) -> None:
    """Spares the copy a reading, if the same swap has been made before from the same arrangement of its arrays."""
    if (swaps := old.swaps) is None:
        swaps = old.swaps = {}
    # Equal arrangements share one `packed`. The entry holds it, so that its id stays its own.
    key = id(old.packed), first, second
    if entry := swaps.get(key):
        by_identity.remember(new, entry[1].sharing(swaps))
        return
    try:
        flat = recall(new, "obj")
    except AdaptError:  # for a launch to report
        return
    if len(swaps) >= _MOST_SWAPS:
        swaps.clear()
    # An entry must not lead back to the table: a cycle would delay the freeing of the arrays.
    swaps[key], flat.swaps = (old.packed, flat.sharing(None)), swaps
