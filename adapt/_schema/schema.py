"""The facts about a struct class, worked out and checked once."""

import weakref
from dataclasses import dataclass
from typing import Any

from adapt._memo import per_class
from adapt._schema import classes, hints, rule
from adapt._schema.forms import ANY, Form, form_of
from adapt._schema.report import Breach, definition_error
from adapt._schema.specifiers import HostSpec, Spec, StaticSpec


@dataclass(frozen=True)
class Field:
    """One field of a struct: its annotation as written and as checked, and its specifier."""

    name: str
    hint: Any
    form: Form
    spec: Spec | None


@dataclass(frozen=True)
class Schema:
    """What is known of a struct class that keeps the rule."""

    fields: dict[str, Field]
    frozen: bool
    statics: list[str]
    unmoved: list[str]
    """The `static()` and `host()` fields."""


@per_class
def schema_of(cls: type) -> Schema:
    """Raises `StructDefinitionError` if the class, or a struct that it names, breaks the rule."""
    # An instance of pydantic's `G[np.ndarray]` is a `G`, as it is with a dataclass.
    origin, _ = classes.origin_and_args(cls)
    fields, breaches = _examine(origin, origin.__name__, {origin})
    if breaches:
        raise definition_error(origin, breaches)
    _sound.add(cls)
    statics, on_the_host = classes.fields_declared(origin, StaticSpec), classes.fields_declared(origin, HostSpec)
    return Schema({field.name: field for field in fields}, classes.is_frozen(cls), statics, statics + on_the_host)


_sound: weakref.WeakSet[type] = weakref.WeakSet()
"""The classes that have been found to keep the rule."""


def _examine(cls: type, path: str, seen: set[type]) -> tuple[list[Field], list[Breach]]:
    fields, breaches = [], []
    for name, spec, constraints in classes.declared_fields(cls):
        owner = next(base for base in cls.__mro__ if classes.is_struct_class(base) and name in hints.annotations(base))
        if isinstance(spec, HostSpec):
            fields.append(Field(name, _host_hint(owner, name), ANY, spec))
            continue
        where = f"{path}.{name}"
        try:
            declared = hints.field_hint(owner, name)
            verdict = rule.judge(declared, classes.parameters(owner))
        except hints.UNRESOLVED as error:
            breaches.append(Breach(where, owner, name, str(hints.annotations(owner)[name]), None, str(error)))
            continue
        if verdict:
            breaches.append(Breach(where, owner, name, rule.show(declared), verdict))
            continue
        given = classes.bindings(cls, owner)
        hint = classes.substitute(declared, given or {})
        if given is None and _names_array_parameter(declared):
            verdict = rule.Verdict(rule.BARE_BASE, rule.show(declared))
        elif given is not None:
            verdict = rule.judge(hint, classes.parameters(cls))
        if verdict:
            breaches.append(Breach(where, cls, name, rule.show(hint), verdict))
            continue
        for inner in structs_in(hint):
            if inner not in seen and inner not in _sound:
                seen.add(inner)
                breaches += _examine(inner, where, seen)[1]
        fields.append(Field(name, hint, form_of(hint, constraints), spec))
    return fields, breaches


def _host_hint(owner: type, name: str) -> Any:
    try:
        return hints.field_hint(owner, name)
    except hints.UNRESOLVED:
        return Any


def _names_array_parameter(hint: Any) -> bool:
    free = (hint,) if type(hint).__name__ == "TypeVar" else classes.parameters(hint)
    return any(map(rule.ranges_over_arrays, free))


def structs_in(hint: Any, seen: frozenset[int] = frozenset()) -> list[type]:
    if id(hint) in seen:
        return []
    origin, args = classes.origin_and_args(hints.unwrap(hint)[0])
    if origin in rule.OPAQUE:
        return []
    inner = [cls for arg in args for cls in structs_in(arg, seen | {id(hint)})]
    return [origin, *inner] if classes.is_struct_class(origin) else inner
