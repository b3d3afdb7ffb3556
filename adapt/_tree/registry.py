"""The registry of containers: how each opens into children and closes again."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from adapt._errors import StructDefinitionError
from adapt._memo import Memo

T = TypeVar("T")


class Attribute(NamedTuple):
    """The key of a child that is an attribute of a container which also has items."""

    name: str


class Structure(NamedTuple):
    split: Callable[[Any], tuple[Mapping[Any, Any], Any]]
    join: Callable[[dict[Any, Any], Any], Any]


_lock = threading.RLock()
_registered: dict[type, Structure] = {}
_families: list[Callable[[type], Structure | None]] = []
_found: dict[type, Structure | None] = {}
_MOST_REMEMBERED = 4096

settled: Memo[object] = Memo()
"""The target that each structure which cannot change is known to be on. A new rule may open one differently."""


def register_structure(
    cls: type[T],
    *,
    split: Callable[[T], tuple[Mapping[Any, Any], Any]],
    join: Callable[[dict[Any, Any], Any], T],
) -> None:
    """Teaches `adapt` to open and close a container class, and its subclasses.

    Args:
        cls: The container.
        split: Returns a mapping of the children to move, and anything else that `join` needs.
        join: Builds a container from the moved children and that extra value.
    """
    if not isinstance(cls, type) or not callable(split) or not callable(join):
        raise StructDefinitionError.at("register_structure()", "a class and two functions", repr((cls, split, join)))
    with _lock:
        _registered[cls] = Structure(split, join)
        _found.clear()
        settled.by_id.clear()


def register_family(recognise: Callable[[type], Structure | None]) -> None:
    """For containers with no base class in common, or one that is too costly to import."""
    _families.append(recognise)


def structure_of(cls: type) -> Structure | None:
    """The rule of the nearest base that has one."""
    try:
        return _found[cls]
    except KeyError:
        with _lock:
            if len(_found) >= _MOST_REMEMBERED:
                _found.clear()
            found = _found[cls] = _search(cls)
            return found


def _search(cls: type) -> Structure | None:
    for base in cls.__mro__:
        if base in _registered:
            return _registered[base]
        for recognise in _families:
            if found := recognise(base):
                return found
    return None


def child_path(path: str, container: object, key: Any) -> str:
    if isinstance(key, Attribute):
        return f"{path}.{key.name}"
    if isinstance(key, str) and key.isidentifier() and not isinstance(container, Mapping):
        return f"{path}.{key}"
    if isinstance(container, tuple) and hasattr(container, "_fields"):
        return f"{path}.{container._fields[key]}"
    return f"{path}[{key!r}]"
