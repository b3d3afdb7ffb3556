"""One way to read the two kinds of struct class: dataclasses and pydantic models."""

import dataclasses
import functools
import inspect
import typing
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from adapt._memo import per_class
from adapt._schema.pydantic_support import CONSTRAINTS_KEY, is_field_info
from adapt._schema.specifiers import METADATA_KEY, PYDANTIC_KEY, Spec
from adapt._tree.objects import attributes, with_attributes

MARK = "__adapt_struct__"


def is_model(cls: type) -> bool:
    return hasattr(cls, "__pydantic_generic_metadata__")


def is_struct_class(cls: object) -> bool:
    return isinstance(cls, type) and (hasattr(cls, "__dataclass_fields__") or is_model(cls))


def is_decorated(cls: type) -> bool:
    """Whether it has `@struct`, and so has checked its values when it was built."""
    return MARK in vars(cls)


def is_frozen(cls: Any) -> bool:
    return bool(cls.model_config.get("frozen") if is_model(cls) else cls.__dataclass_params__.frozen)


def is_missing(default: object) -> bool:
    """Not by identity, which cloudpickle does not keep."""
    return type(default) is type(dataclasses.MISSING)


@per_class
def cached_properties(cls: type) -> tuple[str, ...]:
    """These add attributes even to a frozen instance."""
    members = (item for base in cls.__mro__ for item in vars(base).items())
    return tuple(name for name, member in members if isinstance(member, functools.cached_property))


def origin_and_args(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """`Inner[A]` as `Inner` and `(A,)`. pydantic makes a subclass where typing makes an alias."""
    if isinstance(hint, type) and is_model(hint):
        generic = getattr(hint, "__pydantic_generic_metadata__")  # noqa: B009
        return generic["origin"] or hint, generic["args"]
    return typing.get_origin(hint) or hint, typing.get_args(hint)


def parameters(cls: Any) -> tuple[Any, ...]:
    if is_model(cls):
        return tuple(cls.__pydantic_generic_metadata__["parameters"])
    return tuple(getattr(cls, "__parameters__", ()))


def declared_fields(cls: Any) -> Iterator[tuple[str, Spec | None, tuple[Any, ...]]]:
    """Each field's name, and the specifier or the constraints of a pydantic `Field()` given as its default."""
    if is_model(cls):
        for name, info in cls.model_fields.items():
            spec = getattr(info, PYDANTIC_KEY)
            yield name, spec if isinstance(spec, Spec) else None, tuple(info.metadata)
        return
    field: Any
    for field in dataclasses.fields(cls):
        constraints = (
            field.default.metadata if is_field_info(field.default) else field.metadata.get(CONSTRAINTS_KEY, ())
        )
        yield field.name, field.metadata.get(METADATA_KEY), tuple(constraints)


def default_maker(cls: Any, name: str) -> Callable[[], Any] | None:
    """What gives a field's default. None if it has none."""
    if info := getattr(cls, "__pydantic_fields__", {}).get(name):
        return None if info.is_required() else functools.partial(info.get_default, call_default_factory=True)
    field = cls.__dataclass_fields__[name]
    if is_missing(field.default):
        return None if is_missing(field.default_factory) else field.default_factory
    return lambda: field.default


class Argument(NamedTuple):
    """One keyword of a struct's constructor."""

    name: str
    """That of its field, which differs if pydantic has given it an alias. An `InitVar` has its own."""
    is_required: bool


def arguments(cls: Any) -> dict[str, Argument]:
    if own := getattr(cls, "__pydantic_fields__", None):
        keys = {
            name: info.validation_alias if isinstance(info.validation_alias, str) else name
            for name, info in own.items()
        }
        return {keys[name]: Argument(name, info.is_required()) for name, info in own.items() if info.init is not False}
    parameters = [
        p for p in inspect.signature(cls).parameters.values() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    ]
    return {p.name: Argument(p.name, p.default is p.empty) for p in parameters}


def bindings(cls: type, base: type) -> dict[Any, Any] | None:
    """What each type parameter of `base` stands for in `cls`. A base named bare maps to None."""
    if cls is base:
        return {parameter: parameter for parameter in parameters(cls)}
    for parent in cls.__dict__.get("__orig_bases__", cls.__bases__):
        origin, args = origin_and_args(parent)
        if not isinstance(origin, type) or base not in origin.__mro__:
            continue
        if not args and is_model(origin) and set(parameters(origin)) <= set(parameters(cls)):
            args = parameters(origin)  # pydantic gives `G` itself for `G[A]`
        inner = bindings(origin, base)
        if inner is None or (parameters(origin) and not args):
            return None
        given = dict(zip(parameters(origin), args, strict=False))
        return {parameter: substitute(hint, given) for parameter, hint in inner.items()}
    return None


def substitute(hint: Any, given: dict[Any, Any]) -> Any:
    if isinstance(hint, typing.TypeVar):
        return given.get(hint, hint)
    if isinstance(hint, type) and not (is_model(hint) and origin_and_args(hint)[1]):
        return hint
    free = parameters(hint)
    if any(given.get(parameter, parameter) is not parameter for parameter in free):
        return hint[tuple(given.get(parameter, parameter) for parameter in free)]
    return hint


def from_fields(cls: Any, values: dict[str, Any]) -> Any:
    """An instance with these fields. Runs no constructor, validator or `__post_init__`."""
    if is_model(cls):
        values |= {"__pydantic_fields_set__": set(values), "__pydantic_extra__": None, "__pydantic_private__": None}
    return with_attributes(cls, values)


def rebuild(obj: Any, changes: Mapping[str, Any], without: tuple[str, ...] = ()) -> Any:
    """A copy with some attributes replaced. Runs no constructor, validator or `__post_init__`."""
    cls = type(obj)
    if keeps_all_in_dict(cls):
        copy, state = object.__new__(cls), {**obj.__dict__, **changes}
        for name in ("__orig_class__", *without):  # `G[np.ndarray]` would be untrue of the copy
            state.pop(name, None)
        object.__setattr__(copy, "__dict__", state)
        return copy
    values = {name: value for name, value in {**attributes(obj), **changes}.items() if name not in without}
    if is_model(cls):
        values["__pydantic_fields_set__"] = set(obj.__pydantic_fields_set__)
    return with_attributes(origin_and_args(cls)[0], values)


@per_class
def keeps_all_in_dict(cls: type) -> bool:
    """Whether no slot or other descriptor stores a field."""
    members = (inspect.getattr_static(cls, name, None) for name, _, _ in declared_fields(cls))
    slotted = any("__slots__" in vars(base) and base.__module__ not in ("typing", "abc") for base in cls.__mro__)
    return not slotted and not any(hasattr(member, "__set__") for member in members)


def shadowing_attributes(obj: Any) -> dict[str, Any]:
    """The attributes of a struct that are not fields, and that hide something of the same name in its class."""
    cls = type(obj)
    fields = cls.model_fields if is_model(cls) else [field.name for field in dataclasses.fields(cls)]
    own = getattr(obj, "__dict__", {})
    found = {name: inspect.getattr_static(cls, name, None) for name in own.keys() - fields if hasattr(cls, name)}
    return {name: own[name] for name in sorted(found) if not (name[:2] == "__" or hasattr(found[name], "__set__"))}
