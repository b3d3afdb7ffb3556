"""Remembers something about an object for exactly as long as it lives, without touching the object."""

import weakref
from typing import Generic, TypeVar

V = TypeVar("V")


class Memo(Generic[V]):
    """Keyed by identity. A value must not refer to its object, which could then never die."""

    def __init__(self) -> None:
        self.by_id: dict[int, V] = {}
        self._watchers: dict[int, weakref.KeyedRef[int, object]] = {}

    def remember(self, obj: object, value: V) -> None:
        """Does nothing for an object whose death cannot be seen: one with slots and no `__weakref__`."""
        key = id(obj)
        try:
            self._watchers[key] = weakref.KeyedRef(obj, self._forget, key)
        except TypeError:
            return
        self.by_id[key] = value

    def _forget(self, watcher: "weakref.KeyedRef[int, object]") -> None:
        # Runs before the object's memory is freed, so before its id can be used again.
        self._watchers.pop(watcher.key, None)
        self.by_id.pop(watcher.key, None)
