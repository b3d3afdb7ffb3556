"""The rule: a field that holds an array is typed by one of its class's type parameters."""

import collections.abc
import types
import typing
from typing import Any, NamedTuple, TypeVar

import numpy as np

from adapt._schema import classes
from adapt._schema.annotations import Array, DeviceArray
from adapt._schema.hints import is_jaxtypings, resolve, unwrap
from adapt._tree.sparse import is_sparse_type

ARRAY_PROTOCOLS = ("__array__", "__array_interface__", "__cuda_array_interface__", "__dlpack__")

# Their arguments describe something other than what the field holds.
OPAQUE = (typing.Literal, type, collections.abc.Callable)

_UNBOUNDED = (None, Any, object)

CONCRETE = "names one concrete array type"
PROTOCOL = "names an array protocol in place of a type parameter"
BARE = "names a generic struct without its array type"
UNFILLED = "names a generic struct without saying what its type parameter stands for"
UNFILLED_ADVICE = "Give it its argument, which is A for an array, a scalar's own type, or Any"
CONCRETE_BOUND = "has a type parameter bound to one concrete array type"
STRAY = "names a TypeVar that is not a parameter of the class"
BARE_BASE = "comes from a generic base named without its array type"


class Verdict(NamedTuple):
    """Why an annotation is refused, and the generic one to write in its place."""

    reason: str
    fixed: str
    parameter: str = "A"
    """The one that the class needs for it, if any."""


def is_array_type(hint: Any) -> bool:
    cls, _ = classes.origin_and_args(hint)
    if not isinstance(cls, type) or issubclass(cls, np.generic) or classes.is_struct_class(cls):
        return False
    return Array in cls.__mro__ or is_sparse_type(cls) or any(hasattr(cls, name) for name in ARRAY_PROTOCOLS)


def is_union(hint: Any) -> bool:
    return typing.get_origin(hint) in (typing.Union, types.UnionType)


def _limits(parameter: Any) -> tuple[Any, ...]:
    return getattr(parameter, "__constraints__", ()) or (getattr(parameter, "__bound__", None),)


def ranges_over_arrays(parameter: Any) -> bool:
    """Whether a type parameter can stand for an array."""
    limits = [part for limit in _limits(parameter) for part in (typing.get_args(limit) if is_union(limit) else [limit])]
    return any(
        limit in _UNBOUNDED or isinstance(limit, typing.ForwardRef) or is_array_type(unwrap(limit)[0])
        for limit in limits
    )


def judge(hint: Any, allowed: tuple[Any, ...], seen: tuple[Any, ...] = ()) -> Verdict | None:
    """None if an annotation stays true on every device, in a class with the `allowed` parameters."""
    if any(hint is outer for outer in seen):  # a recursive alias
        return None
    seen = (*seen, hint)
    hint, metadata = unwrap(hint)
    if any(map(is_jaxtypings, metadata)):
        # It has put a type parameter's bound in the place of the parameter.
        hint = next((p for p in allowed if getattr(p, "__bound__", None) is hint), hint)
    if isinstance(hint, TypeVar):
        return _judge_parameter(hint, allowed)
    origin, args = classes.origin_and_args(hint)
    if origin in OPAQUE:
        return None
    if is_array_type(hint):
        if is_sparse_type(origin):
            return Verdict(CONCRETE, "M", "M")
        if origin in (Array, DeviceArray):
            return Verdict(PROTOCOL, "A")
        return Verdict(CONCRETE, "A")
    if not args and classes.is_struct_class(origin):
        own = classes.parameters(origin)
        # pydantic gives `G` itself for `G[A]`, so there the two cannot be told apart.
        if any(map(ranges_over_arrays, own)) and not (classes.is_model(origin) and set(own) <= set(allowed)):
            filled = ["A" if ranges_over_arrays(p) and _limits(p)[0] not in _UNBOUNDED else "Any" for p in own]
            fixed = f"{origin.__name__}[{', '.join(filled)}]"
            return Verdict(BARE, fixed) if "A" in filled else Verdict(UNFILLED, fixed, "")
    verdicts = [judge(arg, allowed, seen) for arg in args]
    first = next((verdict for verdict in verdicts if verdict), None)
    if first is None:
        return None
    parts = [verdict.fixed if verdict else show(arg) for verdict, arg in zip(verdicts, args, strict=True)]
    fixed = " | ".join(dict.fromkeys(parts)) if is_union(hint) else f"{origin.__name__}[{', '.join(parts)}]"
    return first._replace(fixed=fixed)


def _judge_parameter(parameter: Any, allowed: tuple[Any, ...]) -> Verdict | None:
    bound, _ = unwrap(bound_of(parameter))
    if is_array_type(bound) and not _is_open_protocol(classes.origin_and_args(bound)[0]):
        return Verdict(CONCRETE_BOUND, "A")
    if parameter not in allowed:
        name = parameter.__name__
        return Verdict(STRAY, name, name)
    return None


def bound_of(parameter: Any) -> Any:
    bound = parameter.__bound__
    if not isinstance(bound, typing.ForwardRef):
        return bound
    return resolve(bound, types.SimpleNamespace(__module__=parameter.__module__, __qualname__=""))


def _is_open_protocol(cls: type) -> bool:
    return getattr(cls, "_is_protocol", False) and not hasattr(cls, "__cuda_array_interface__")


def show(hint: Any) -> str:
    """An annotation as the user would write it."""
    if hint is type(None) or hint is ...:
        return "..." if hint is ... else "None"
    if isinstance(hint, str | TypeVar):
        return getattr(hint, "__name__", str(hint))
    if typing.get_origin(hint) is typing.Annotated:
        return show(typing.get_args(hint)[0])
    origin, args = classes.origin_and_args(hint)
    if is_union(hint):
        return " | ".join(map(show, args))
    if not isinstance(origin, type) or origin in OPAQUE:
        return repr(hint).replace("typing.", "")
    if is_array_type(origin) or issubclass(origin, np.generic):
        public = [part for part in origin.__module__.split(".") if not part.startswith("_")]
        return origin.__name__ if origin in (Array, DeviceArray) else ".".join([*public, origin.__name__])
    return f"{origin.__name__}[{', '.join(map(show, args))}]" if args else origin.__name__
