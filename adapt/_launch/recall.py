"""Spares an argument the full walk and its checks when it, or one just like it, has been launched before.

A struct that cannot change is found by its identity. Anything else is read again, and found by what was read: the
classes, the constants and where each array's elements lie. Neither table keeps an array alive.
"""

import enum
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

from adapt._abi.arg_types import ArgType, Group, ScalarType
from adapt._arrays.detect import library_of_type
from adapt._arrays.view import NUMBERS, View
from adapt._errors import Unusable
from adapt._launch.flatten import Flat, flatten
from adapt._launch.snapshot import Snapshot
from adapt._memo import Memo
from adapt._schema import classes, scalars
from adapt._schema.forms import is_constrained
from adapt._schema.schema import schema_of
from adapt._schema.specifiers import HostSpec, StaticSpec

_MOST_REMEMBERED = 256
_NUMBERS = {bool, int, float, complex, *(dtype.type for dtype in NUMBERS)}


class _Seen(NamedTuple):
    hollow: Flat
    """With None for each View."""
    numbers: list[tuple[int, type]]
    """The place among the leaves of each plain number, and the type that it is passed as."""


by_identity: Memo[Flat] = Memo()
_by_contents: dict[tuple[Any, ...], _Seen] = {}


def recall(value: Any, name: str) -> Flat:
    """The same as `flatten`, but for a struct that is remembered, whose `snapshot` the caller must compare it with."""
    if flat := by_identity.by_id.get(id(value)):
        return flat
    reading = _Reading(name)
    try:
        reading.read(value)
        key = tuple(reading.facts)
        flat = _refilled(key, seen, reading) if (seen := _by_contents.get(key)) else None
    except (Unusable, AttributeError, TypeError, RecursionError):  # unusual, or wrong: `flatten` tells which
        flat = flatten(value, name)
    if flat is None:
        flat = flatten(value, name)
        _remember(key, flat, reading)
    if flat.stable and classes.is_struct_class(type(value)):
        flat.snapshot = Snapshot(value, flat.kind.layout, flat.leaves)
        by_identity.remember(value, flat)
    return flat


class _Reading:
    def __init__(self, name: str) -> None:
        self.facts: list[Any] = [name]
        self.views: list[View] = []
        self.numbers: list[Any] = []

    def read(self, value: Any) -> None:
        cls: type = type(value)
        if library := library_of_type(cls):
            self.views.append(view := library.view(value))
            self.facts.append(_place(view))
        elif cls in _NUMBERS:
            self.facts.append(cls)
            self.numbers.append(value)
        elif value is None or isinstance(value, enum.Enum):
            self.facts += cls, value
        elif classes.is_struct_class(cls):
            self.facts.append(cls)
            if len(getattr(value, "__dict__", ())) > len(schema_of(cls).fields) and classes.shadowing_attributes(value):
                raise TypeError(cls)
            for name, static, constrained in _readable_fields(cls):
                if static or constrained:
                    self.facts.append(scalars.compile_key(getattr(value, name)))
                if not static:
                    self.read(getattr(value, name))
        elif isinstance(value, tuple):
            self.facts += cls, len(value)
            for item in value:
                self.read(item)
        else:
            raise TypeError(cls)


def _refilled(key: tuple[Any, ...], seen: _Seen, reading: _Reading) -> Flat:
    old = seen.hollow
    hollow = old.leaves.copy()
    for (index, cls), number in zip(seen.numbers, reading.numbers, strict=True):
        hollow[index] = scalars.narrow(number, cls).tobytes()
    if hollow != old.leaves:
        old = Flat(old.kind, hollow, old.paths, old.streams, old.stable, {})
        _by_contents[key] = _Seen(old, seen.numbers)
    views = iter(reading.views)
    return Flat(old.kind, [leaf or next(views) for leaf in hollow], old.paths, old.streams, old.stable, old.packed)


def _remember(key: tuple[Any, ...], flat: Flat, reading: _Reading) -> None:
    leaves = enumerate(_leaves(flat.kind.layout))
    numbers = [(index, leaf.dtype.type) for index, leaf in leaves if isinstance(leaf, ScalarType) and not leaf.enum]
    views = [_place(leaf) for leaf in flat.leaves if type(leaf) is not bytes]
    # A check may have made a number of an enum, or another thread changed the argument between the two readings.
    if len(numbers) == len(reading.numbers) and views == list(map(_place, reading.views)):
        if len(_by_contents) >= _MOST_REMEMBERED:
            _by_contents.clear()
        hollow = [leaf if type(leaf) is bytes else None for leaf in flat.leaves]
        _by_contents[key] = _Seen(Flat(flat.kind, hollow, flat.paths, flat.streams, flat.stable, flat.packed), numbers)


def _leaves(layout: ArgType) -> Iterator[ArgType]:
    if isinstance(layout, Group):
        for child in layout.children.values():
            yield from _leaves(child)
    elif layout.leaves:
        yield layout


def _place(v: View) -> tuple[Any, ...]:
    return (
        v.ptr, v.shape, v.strides, v.dtype, v.dtype.isalignedstruct, v.device, v.readonly, v.library, v.extent,
        v.stream, v.stream_ordered,
    )  # fmt: skip


@functools.lru_cache(maxsize=1024)
def _readable_fields(cls: type) -> tuple[tuple[str, bool, bool], ...]:
    """Each with whether it is static, and whether it has a check that only `flatten` runs."""
    fields = [field for field in schema_of(cls).fields.values() if not isinstance(field.spec, HostSpec)]
    return tuple((field.name, isinstance(field.spec, StaticSpec), is_constrained(field.form)) for field in fields)
