"""The quick case of an exchange: two fields that no check could tell apart, as in double buffering."""

import dataclasses
import functools
from typing import Any

from adapt._arrays.detect import library_of_type
from adapt._arrays.library import TargetLibrary
from adapt._operations.exchange import Keys, parse
from adapt._schema.classes import cached_properties
from adapt._schema.schema import schema_of


def exchanged_alike(obj: Any, first: Keys, second: Keys) -> Any:
    """As `exchanged`, for arrays of one type, dtype and shape, or structs of one class. None for anything else."""
    cls: Any = obj.__class__
    fields, a, b = _plain_fields(cls), first[0], second[0]
    if a not in fields or b not in fields:
        return None
    state = obj.__dict__.copy()
    if a == b:
        state[a] = exchanged_alike(state.get(a), first[1:], second[1:])
        if state[a] is None:
            return None
    elif len(first) == 1 == len(second):
        if not _alike(x := state.get(a), y := state.get(b)):
            return None
        state[a], state[b] = y, x
    else:
        if not _alike(x := _at(obj, first), y := _at(obj, second)):
            return None
        state[a], state[b] = _with(state[a], first[1:], y), _with(state[b], second[1:], x)
    return _made(cls, state)


@functools.lru_cache(maxsize=256)
def apart(first: str, second: str) -> tuple[Keys, Keys] | None:
    """Two paths, parsed, if they have only attributes and neither holds the other."""
    a, b = parse(first), parse(second)
    return None if a[: len(b)] == b[: len(a)] or "[" in first + second else (a, b)


def _alike(a: Any, b: Any) -> bool:
    cls: Any = a.__class__
    if cls is not b.__class__:
        return False
    if isinstance(library_of_type(cls), TargetLibrary):
        return a.shape == b.shape and a.dtype == b.dtype  # type: ignore[no-any-return]
    return bool(_plain_fields(cls))


@functools.lru_cache(maxsize=1024)
def _plain_fields(cls: type) -> frozenset[str]:
    """The fields that kernels take as data, for a dataclass whose copy is a copy of its `__dict__`."""
    slotted = any(vars(base).get("__slots__") for base in cls.__mro__)
    if not dataclasses.is_dataclass(cls) or slotted or cached_properties(cls):
        return frozenset()
    return frozenset(schema_of(cls).fields).difference(schema_of(cls).unmoved)


def _at(obj: Any, keys: Keys) -> Any:
    for key in keys:
        obj = obj.__dict__.get(key) if key in _plain_fields(obj.__class__) else None
    return obj


def _with(obj: Any, keys: Keys, value: Any) -> Any:
    if not keys:
        return value
    return _made(type(obj), obj.__dict__ | {keys[0]: _with(obj.__dict__[keys[0]], keys[1:], value)})


def _made(cls: Any, state: dict[str, Any]) -> Any:
    new = object.__new__(cls)
    state.pop("__orig_class__", None)
    object.__setattr__(new, "__dict__", state)
    return new
