"""Remembers something about an object for exactly as long as it lives, without touching the object."""

import weakref
from typing import Generic, TypeVar

V = TypeVar("V")


class _Watcher(weakref.ref[object]):
    __slots__ = ("key",)
    key: int


class Memo(Generic[V]):
    """Keyed by identity. A value must not refer to its object, which could then never die."""

    def __init__(self) -> None:
        self.by_id: dict[int, V] = {}
        self._watchers: dict[int, _Watcher] = {}

    def remember(self, obj: object, value: V) -> None:
        """Does nothing for an object whose death cannot be seen: one with slots and no `__weakref__`."""
        try:
            watcher = _Watcher(obj, self._forget)
        except TypeError:
            return
        watcher.key = key = id(obj)
        self._watchers[key] = watcher
        self.by_id[key] = value

    def forget(self, obj: object) -> None:
        self.by_id.pop(id(obj), None)

    def _forget(self, watcher: _Watcher) -> None:
        # Runs before the object's memory is freed, so before its id can be used again.
        self._watchers.pop(watcher.key, None)
        self.by_id.pop(watcher.key, None)
