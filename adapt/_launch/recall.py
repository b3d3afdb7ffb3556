"""Spares an argument the full walk and its checks when it, or one just like it, has been launched before.

A struct that cannot change is found by its identity. Anything else is read again, and found by what was read: the
classes, the scalars' values and where each array's elements lie. Neither table keeps an array alive.
"""

import enum
import functools
from typing import Any, NamedTuple

from adapt._launch.flatten import Flat, Kind, flatten
from adapt._memo import Memo
from adapt._memory.arrays import library_of_type
from adapt._memory.view import NUMBERS, Unusable, View
from adapt._schema import classes, scalars
from adapt._schema.schema import schema_of
from adapt._schema.specifiers import HostSpec, StaticSpec

_MOST_REMEMBERED = 256
_NUMBERS = {bool, int, float, *(dtype.type for dtype in NUMBERS if dtype.kind != "c")}


class _Seen(NamedTuple):
    """A Flat without its Views."""

    kind: Kind
    scalars: list[bytes | None]
    paths: list[str]
    streams: frozenset[Any]
    stable: bool
    packed: dict[object, bytes]


by_identity: Memo[Flat] = Memo()
_by_contents: dict[tuple[Any, ...], _Seen] = {}


def recall(value: Any, name: str) -> Flat:
    """The same as `flatten`."""
    if flat := by_identity.by_id.get(id(value)):
        return flat
    facts: list[Any] = [name]
    views: list[View] = []
    try:
        _read(value, facts, views)
        key = tuple(facts)
        seen = _by_contents.get(key)
    except (Unusable, AttributeError, TypeError, RecursionError):  # unusual, or wrong: `flatten` tells which
        flat = flatten(value, name)
    else:
        if seen:
            fresh = iter(views)
            leaves = [scalar or next(fresh) for scalar in seen.scalars]
            flat = Flat(seen.kind, leaves, seen.paths, seen.streams, seen.stable, seen.packed)
        else:
            flat = flatten(value, name)
            _remember(key, flat, views)
    if flat.stable and classes.is_struct_class(type(value)):
        by_identity.remember(value, flat)
    return flat


def _remember(key: tuple[Any, ...], flat: Flat, views: list[View]) -> None:
    # Another thread may have changed the argument between the two readings.
    if [_place(leaf) for leaf in flat.leaves if type(leaf) is not bytes] == [_place(view) for view in views]:
        if len(_by_contents) >= _MOST_REMEMBERED:
            _by_contents.clear()
        numbers = [leaf if type(leaf) is bytes else None for leaf in flat.leaves]
        _by_contents[key] = _Seen(flat.kind, numbers, flat.paths, flat.streams, flat.stable, flat.packed)


def _place(v: View) -> tuple[Any, ...]:
    return (
        v.ptr, v.shape, v.strides, v.dtype, v.dtype.isalignedstruct, v.device, v.readonly, v.library, v.extent, v.stream
    )  # fmt: skip


def _read(value: Any, facts: list[Any], views: list[View]) -> None:
    cls: type = type(value)
    if library := library_of_type(cls):
        views.append(view := library.view(value))
        facts.append(_place(view))
    elif cls in _NUMBERS:
        facts += cls, value or repr(value)  # -0.0 == 0.0
    elif value is None or isinstance(value, enum.Enum):
        facts += cls, value
    elif classes.is_struct_class(cls):
        facts.append(cls)
        for name, static in _readable_fields(cls):
            if static:
                facts.append(scalars.constant_key(getattr(value, name)))
            else:
                _read(getattr(value, name), facts, views)
    elif isinstance(value, tuple):
        facts += cls, len(value)
        for item in value:
            _read(item, facts, views)
    else:
        raise TypeError(cls)


@functools.lru_cache(maxsize=1024)
def _readable_fields(cls: type) -> tuple[tuple[str, bool], ...]:
    specs = {name: field.spec for name, field in schema_of(cls).fields.items()}
    return tuple((name, isinstance(spec, StaticSpec)) for name, spec in specs.items() if not isinstance(spec, HostSpec))
