"""Turns annotations that are strings into the objects that they name."""

import inspect
import sys
import typing
from collections.abc import Iterator
from types import FrameType, SimpleNamespace
from typing import Any

from adapt._schema.classes import substitute

_RESOLVED = "__adapt_hints__"

UNRESOLVED = (NameError, AttributeError, SyntaxError, TypeError)
"""What evaluating a bad annotation raises."""


def resolve(hint: Any, owner: Any) -> Any:
    """Evaluates an annotation of a class or function."""
    if isinstance(hint, type):
        return hint
    module = sys.modules.get(owner.__module__)
    outer = getattr(owner, "__globals__", None) or vars(module or SimpleNamespace())
    names: dict[str, Any] = {}
    for frame in reversed(list(defining_frames(owner))):
        outer = frame.f_globals
        names.update(frame.f_locals)
    if isinstance(owner, type):
        names[owner.__name__] = owner
        names.update({k: v for k, v in vars(owner).items() if isinstance(v, type) and k not in annotations(owner)})
    names.update({parameter.__name__: parameter for parameter in getattr(owner, "__type_params__", ())})
    # As a class, since only a class may use `Final`.
    holder = type("holder", (), {"__annotations__": {"hint": hint}})
    # `make_dataclass` writes "typing.Any" for a field given without a type.
    return typing.get_type_hints(holder, {"typing": typing, **outer}, names, include_extras=True)["hint"]


def field_hint(owner: type, name: str) -> Any:
    """The annotation of one of a class's own fields."""
    # Kept on the class: the scope that defined it may be gone by the time a subclass or a worker asks.
    if _RESOLVED not in vars(owner):
        setattr(owner, _RESOLVED, {})
    resolved = vars(owner)[_RESOLVED]
    if name not in resolved:
        resolved[name] = resolve(annotations(owner)[name], owner)
    return resolved[name]


def annotations(owner: Any) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(owner, format=annotationlib.Format.FORWARDREF)
    return inspect.get_annotations(owner)


def defining_frames(owner: Any) -> Iterator[FrameType]:
    """The running frames, innermost first, of the functions and the module that enclose a definition."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        scope = frame.f_code.co_qualname
        if frame.f_globals.get("__name__") == owner.__module__ and (
            scope == "<module>" or owner.__qualname__.startswith(f"{scope}.<locals>.")
        ):
            yield frame
        frame = frame.f_back


def is_jaxtypings(hint: Any) -> bool:
    return isinstance(hint, type) and type(hint).__module__.startswith("jaxtyping.")


def unwrap(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """Strips aliases, `NewType`, `Final` and `Annotated`, and returns the last one's metadata too.

    jaxtyping's `Float32[X, "n"]` is `X`, with itself for metadata.
    """
    metadata: tuple[Any, ...] = ()
    while True:
        origin, args = typing.get_origin(hint), typing.get_args(hint)
        alias = origin or hint
        if origin is typing.Annotated:
            hint, metadata = args[0], args[1:] + metadata
        elif is_jaxtypings(hint) and hasattr(hint, "array_type"):
            hint, metadata = hint.array_type, (hint, *metadata)
        elif origin is typing.Final:
            hint = args[0]
        elif isinstance(hint, typing.NewType):
            hint = hint.__supertype__
        elif type(alias).__name__ == "TypeAliasType":
            value, given = alias.__value__, dict(zip(alias.__type_params__, args, strict=False))
            hint = substitute(value, given)
        else:
            return hint, metadata
