"""Finds the `array()`, `static()` or `host()` of a field or a parameter, which may be written in its annotation.

jaxtyping's annotations are read as an `array()`. Whatever cannot be enforced is refused, in words that the mypy plugin
shares.
"""

import contextlib
import dataclasses
import re
from typing import Any

from adapt._errors import StructDefinitionError, Unusable
from adapt._memo import per_class
from adapt._schema import classes, hints, rule, scalars
from adapt._schema.dtypes import AnyOf, Dtype, parse
from adapt._schema.specifiers import METADATA_KEY, ArraySpec, Spec, array, axes_in, host, static

ONE_SPECIFIER = "one array(), static() or host() for all that it holds"
CALLED = "a call, like static()"
NO_DEFAULT = "its default after `=`"
AN_ARRAY = "array() on an array's type"
ON_A_PARAMETER = "array(), or static() on a parameter with no star"
JAXTYPING = 'a jaxtyping array with a shape like "n 3", "n+1", "_ _" or "... 3"'

DIFFERENT, UNCALLED, DEFAULT_INSIDE = "different ones", "the function itself", "a default inside Annotated"
NOT_AN_ARRAY, OUT_OF_REACH = "one on a scalar or a struct", "one inside a type's argument"


def spec_of(hint: Any, default: Spec | None = None) -> Spec | None:
    """`default` is the one given as the field's default. Raises `Unusable`."""
    found = _in_annotation(hint, (hint,))
    if found and default and len({found, default}) > 1:  # not `!=`, by which float64 is the dtype None
        raise Unusable(ONE_SPECIFIER, DIFFERENT)
    return found or default


def _in_annotation(hint: Any, seen: tuple[Any, ...]) -> Spec | None:
    bare, metadata = hints.unwrap(hint)
    origin, args = classes.origin_and_args(bare)
    own = {spec for item in metadata if (spec := _in_metadata(item))}
    if hints.is_jaxtypings(bare):
        raise Unusable(JAXTYPING, bare.__name__)
    if _declares_inside(origin):
        raise Unusable("a dataclass, for fields with array() or static()", f"{origin.__name__}, which is not one")
    is_no_array = scalars.is_scalar_type(bare) or classes.is_struct_class(origin)
    if is_no_array and any(isinstance(spec, ArraySpec) for spec in own):
        raise Unusable(AN_ARRAY, NOT_AN_ARRAY)
    parts = [] if origin in rule.OPAQUE else args[1:] if origin is dict else args
    parts = [part for part in parts if not any(part is other for other in (..., type(None), *seen))]
    inner = {_in_annotation(part, (*seen, part)) for part in parts}
    if any(inner) and not (rule.is_union(bare) or origin in (tuple, list, dict)):
        raise Unusable(ONE_SPECIFIER, OUT_OF_REACH)
    found = own.union(filter(None, inner)) if own else inner
    if len(found) > 1:
        raise Unusable(ONE_SPECIFIER, DIFFERENT)
    return next(iter(found), None)


def _declares_inside(cls: Any) -> bool:
    """Whether it is a named tuple or an attrs class with specifiers, which only a struct's fields can have."""
    if not (isinstance(cls, type) and (hasattr(cls, "_fields") or hasattr(cls, "__attrs_attrs__"))):
        return False
    for name in hints.annotations(cls):
        with contextlib.suppress(*hints.UNRESOLVED):
            if any(map(_in_metadata, hints.unwrap(hints.field_hint(cls, name))[1])):
                return True
    return False


def _in_metadata(item: Any) -> Spec | None:
    if any(item is function for function in (array, static, host)):
        raise Unusable(CALLED, UNCALLED)
    if hints.is_jaxtypings(item):
        return _from_jaxtyping(item)
    spec: Spec | None = item.metadata.get(METADATA_KEY) if isinstance(item, dataclasses.Field) else None
    if spec and not (classes.is_missing(item.default) and classes.is_missing(item.default_factory)):
        raise Unusable(NO_DEFAULT, DEFAULT_INSIDE)
    return spec


def jaxtyping_shape(written: str) -> str:
    """As `array()` writes it. Raises `Unusable` for one that it cannot express."""
    unlabelled = (word.rpartition("=")[2] for word in written.split())
    shape = " ".join(re.sub(r"^_\w*$", "_", re.sub(r"^(\*_|_\*)\w*$", "...", word)) for word in unlabelled)
    try:
        axes_in(shape)
    except StructDefinitionError:
        raise Unusable(JAXTYPING, f'the shape "{written}"') from None
    return shape


def _from_jaxtyping(annotation: Any) -> ArraySpec:
    shape, dtype = jaxtyping_shape(annotation.dim_str), None
    if isinstance(annotation.dtypes, tuple):
        dtype = _one_or_any_of(annotation.dtype.__name__, tuple(map(str, annotation.dtypes)))
    return ArraySpec(dtype, shape, axes_in(shape), False)


def _one_or_any_of(name: str, members: tuple[str, ...]) -> Dtype | AnyOf:
    try:
        (dtype,) = set(map(parse, members))
    except (Unusable, ValueError):
        return AnyOf(name, members)
    return dtype


def owner_of(cls: type, name: str) -> type:
    """The class whose body declares a field."""
    return next(base for base in cls.__mro__ if classes.is_struct_class(base) and name in hints.annotations(base))


def fields_declared(cls: type, kind: type[Spec]) -> list[str]:
    """The names of the fields with one specifier. The class need not keep the rule."""
    return [name for name, spec in _specifiers(cls).items() if isinstance(spec, kind)]


@per_class
def _specifiers(cls: type) -> dict[str, Spec | None]:
    found = {}
    for name, default, _ in classes.declared_fields(cls):
        try:
            found[name] = default or spec_of(hints.field_hint(owner_of(cls, name), name))
        except (Unusable, *hints.UNRESOLVED):  # the rule reports it
            found[name] = None
    return found
