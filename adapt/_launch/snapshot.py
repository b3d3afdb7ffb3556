"""Tells whether a frozen struct still holds what it did when it was read, so that its packed bytes may be used again.

Frozen is only a promise: `object.__setattr__` can rebind a field, and a NumPy array can be resized or made read-only.
"""

import functools
import keyword
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from adapt._abi.arg_types import ArgType, Group, Unreadable
from adapt._arrays.numpy_headers import Headers, header_of
from adapt._schema import classes


class Snapshot:
    """The objects in a struct's fields, and the headers of its NumPy arrays. It does not keep the struct alive."""

    __slots__ = ("_by_selection", "fields", "headers")

    def __init__(self, struct: Any, layout: ArgType, leaves: Sequence[Any]) -> None:
        self.fields = _reader(layout)(struct)
        owners = ((index, getattr(leaf, "owner", None)) for index, leaf in enumerate(leaves))
        self.headers = {index: header_of(owner) for index, owner in owners if isinstance(owner, np.ndarray)}
        self._by_selection: dict[tuple[int, ...], Headers] = {}

    def arrays_unchanged(self, passed: tuple[int, ...]) -> bool:
        if (headers := self._by_selection.get(passed)) is None:
            headers = self._by_selection[passed] = Headers([self.headers[i] for i in passed if i in self.headers])
        return headers.unchanged()


Comparison = Callable[[Any, Snapshot], bool]


def comparison(layout: ArgType, used: ArgType, passed: tuple[int, ...]) -> Comparison:
    """A function that compares a struct with a snapshot, in the fields that a kernel reads and in no others."""
    wanted = set(_places(layout, used, "s"))
    tests = [
        f"{place} {'==' if place.startswith('len(') else 'is'} fields[{index}]"
        for index, place in enumerate(_places(layout, layout, "s"))
        if place in wanted
    ]
    tests.append("(not snapshot.headers or snapshot.arrays_unchanged(passed))")
    made: Comparison = _function(_COMPARISON.format(" and ".join(tests)))(passed)
    return made


_COMPARISON = """
def made(passed):
    def unchanged(s, snapshot):
        fields = snapshot.fields
        try:
            return {}
        except (AttributeError, IndexError, TypeError):
            return False
    return unchanged
"""


@functools.lru_cache(maxsize=256)
def _reader(layout: ArgType) -> Any:
    return _function(f"made = lambda s: ({''.join(f'{place}, ' for place in _places(layout, layout, 's'))})")


@functools.lru_cache(maxsize=256)
def _function(source: str) -> Any:
    scope: dict[str, Any] = {}
    exec(source, scope)
    return scope["made"]


def _places(layout: ArgType, used: ArgType, place: str) -> Iterator[str]:
    """An expression for each thing that decides the layout or the leaves, among the parts that are in `used`."""
    if not isinstance(layout, Group) or not isinstance(used, Group):
        yield from [place] * (not isinstance(layout, Unreadable | Group))
        return
    if place != "s":
        yield f"type({place})"
    if layout.is_tuple:
        yield f"len({place})"
    elif classes.cached_properties(layout.cls):
        yield f"len({place}.__dict__)"
    for key, child in used.children.items():
        if layout.is_tuple:
            inner = f"{place}[{int(key)}]"
        elif key.isidentifier() and key.isascii() and not keyword.iskeyword(key):
            inner = f"{place}.{key}"
        else:
            inner = f"getattr({place}, {key!r})"
        yield from _places(layout.children[key], child, inner)
