"""The registry of users' targets: how one leaf converts for each."""

import inspect
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from adapt._errors import StructDefinitionError

F = TypeVar("F", bound=Callable[..., Any])


Rule = Callable[[Any, object, dict[str, Any]], Any]
"""Takes a leaf, the target, and the values of `stream` and `copy`."""

_lock = threading.Lock()
_rules: dict[type, dict[type, Rule]] = {}


def register_storage(cls: type, *, to: type) -> Callable[[F], F]:
    """Decorates `rule(leaf, to)`, which converts a `cls` for `adapt(obj, to=instance_of_to)`.

    The rule serves the subclasses of both, runs once for each distinct object, and receives `stream` and
    `copy` if it has parameters of those names.
    """
    if not isinstance(cls, type) or not isinstance(to, type):
        raise StructDefinitionError.at("register_storage()", "two classes", f"{cls!r} and {to!r}")

    def register(function: F) -> F:
        names = inspect.signature(function).parameters

        def rule(leaf: Any, target: object, options: dict[str, Any]) -> Any:
            return function(leaf, target, **{name: value for name, value in options.items() if name in names})

        with _lock:
            # A new table, so that a conversion under way keeps the one that it began with.
            _rules[to] = {**_rules.get(to, {}), cls: rule}
        return function

    return register


class Rules:
    """The rules for one target."""

    def __init__(self, target: object) -> None:
        self._tables = [_rules[base] for base in type(target).__mro__ if base in _rules]

    def __bool__(self) -> bool:
        return bool(self._tables)

    def find(self, cls: type) -> Rule | None:
        return next((table[base] for base in cls.__mro__ for table in self._tables if base in table), None)
