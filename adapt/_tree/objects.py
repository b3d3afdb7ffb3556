"""Reads and copies objects without their constructors, which may validate, convert or copy."""

from collections.abc import Iterable, Mapping
from typing import Any


def attributes(obj: Any) -> dict[str, Any]:
    """Everything that an instance stores, in slots or its `__dict__`."""
    state = object.__getstate__(obj)
    found = {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else dict(state or {})  # type: ignore[call-overload]
    found.pop("__orig_class__", None)
    found.pop("__dict__", None)
    return found


def with_attributes(cls: type, values: Mapping[str, Any]) -> Any:
    new: Any = object.__new__(cls)
    for name, value in values.items():
        object.__setattr__(new, name, value)
    return new


def rebuild_tuple(cls: Any, items: Iterable[Any]) -> Any:
    """A tuple of that class, made without its constructor where that can be."""
    items = tuple(items)
    try:
        return tuple.__new__(cls, items)
    except TypeError:  # a class written in C, such as the result of `torch.max`
        return cls(items)
