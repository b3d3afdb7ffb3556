"""`load()`: a struct from plain data."""

import contextlib
import dataclasses
import enum
import functools
from collections.abc import Mapping
from typing import Any, TypeVar

from adapt._errors import FieldError, Problem, StructDefinitionError, Unusable, did_you_mean
from adapt._schema import classes, pydantic_support
from adapt._schema.checking import check_new, construct
from adapt._schema.dumping import dumped
from adapt._schema.forms import (
    ANY,
    ARRAY,
    ChoiceForm,
    Form,
    InstanceForm,
    ItemsForm,
    OptionalForm,
    ScalarForm,
    TableForm,
    TupleForm,
    form_of,
    leaves,
)
from adapt._schema.plain_arrays import is_in_full, read_array
from adapt._schema.plain_values import read_member, read_number
from adapt._schema.schema import Field, plain_form, schema_of
from adapt._schema.specifiers import ArraySpec, StaticSpec
from adapt._schema.values import ValueCheck, is_choice
from adapt._tree import sparse
from adapt._tree.tree import DEEPEST

T = TypeVar("T")


def load(cls: type[T], mapping: Any, /) -> T:
    """Builds a struct from plain data, such as parsed JSON, TOML or YAML, or what `dump` gave.

    Nested mappings become structs, and lists become NumPy arrays of the declared dtype. Floats are rounded. A number or
    a bool may be text, and an enum its name or its value. A list of items becomes a Table, which is ragged if their
    arrays differ in shape. Fields of other types, such as paths and dates, are parsed by pydantic.

    Args:
        cls: A struct class. `Table[SomeStruct]`, `np.ndarray`, or a tuple, list or dict of these will do too.
        mapping: The data.

    Raises:
        FieldError: A key is unknown or missing, or a value would be changed: a fraction given to an
            integer, an overflow or underflow, or an integer that a float cannot hold.
    """
    form, origin = form_of(cls), classes.origin_and_args(cls)[0]
    parts = [leaf.item if isinstance(leaf, TableForm) else leaf for leaf in leaves(form)]
    if ANY in parts or not any(part is ARRAY or classes.is_struct_class(getattr(part, "cls", None)) for part in parts):
        raise StructDefinitionError.at("load()", "a struct class, or a Table of one as Table[SomeStruct]", repr(cls))
    result: T = loaded(form, getattr(origin, "__name__", "obj"), mapping)
    return result


def loaded(form: Form, path: str, value: Any) -> Any:
    loader = Loader([])
    return loader.checked(loader.value(value, form, None, path))


class Loader(ValueCheck):
    """The same walk, but it makes each value out of plain data."""

    _depth = 0

    def checked(self, result: T) -> T:
        if self.problems:
            raise FieldError.of(self.problems)
        return result

    def value(self, value: Any, form: Form, spec: ArraySpec | None, path: str) -> Any:
        if self._depth > DEEPEST:
            raise FieldError.at(path, f"at most {DEEPEST} levels of nesting", "more")
        self._depth += 1
        try:
            return super().value(value, form, spec, path)
        finally:
            self._depth -= 1

    def _value(self, value: Any, form: Form, spec: ArraySpec | None, path: str) -> Any:
        match form, value:
            case OptionalForm(inner), _:
                return None if value is None else self._value(value, inner, spec, path)
            case ScalarForm(kind), _:
                return ValueCheck(self.problems).value(read_number(value, kind), form, None, path)
            case ChoiceForm(choices), _:
                return self._choice(_as_choice(value, choices), form, spec, path)
            case InstanceForm(enum.EnumType() as cls), _:
                return read_member(value, cls)
            case InstanceForm(cls), Mapping():
                return self._struct(cls, value, path)
            case TupleForm(items), list() | tuple() if len(items) == len(value):
                return tuple(self.value(v, items[i], spec, f"{path}[{i}]") for i, v in enumerate(value))
            case ItemsForm(container, item), list() | tuple() if container is not dict:
                return container(self.value(v, item, spec, f"{path}[{i}]") for i, v in enumerate(value))
            case ItemsForm(container, item, keys), Mapping() if container is dict:
                return self._dict(value, keys, item, spec, path)
            case TableForm(cls, item), list() | tuple() | Mapping():
                of_items = spec and dataclasses.replace(spec, shape=None, axes=None)  # its shape is the length
                return self._reporting(cls._loaded_, self, value, item, of_items, path)
            case TupleForm(items), list():
                raise Unusable(f"{len(items)} items", str(len(value)))
            case _ if form is ARRAY:
                return read_array(value, spec)
            case _ if form is ANY:
                return self._undeclared(value, spec, path)
        return ValueCheck(self.problems).value(value, form, None, path)

    def _dict(self, given: Mapping[Any, Any], keys: Form, item: Form, spec: ArraySpec | None, path: str) -> Any:
        made = {}
        for text, value in given.items():
            key = text if keys is ANY else self.value(text, keys, None, f"{path}[{text!r}]")
            if key in made:
                raise Unusable("each key once", f"{text!r}, which is an earlier one written another way")
            made[key] = self.value(value, item, spec, f"{path}[{text!r}]")
        return made

    def _undeclared(self, value: Any, spec: ArraySpec | None, path: str) -> Any:
        """Plain data stays as it is, but for the forms in which `dump` says what a value was."""
        if is_in_full(value):
            return read_array(value, spec)
        if isinstance(value, Mapping) and value.keys() == {"dtype", "value"}:
            return read_array({"dtype": value["dtype"], "shape": [], "values": value["value"]}, None)[()]
        if isinstance(value, Mapping) and {"sparse", "shape", "data"} <= value.keys():
            parts = {key: read_array(part, None) for key, part in value.items() if key not in ("sparse", "shape")}
            try:
                return sparse.from_plain_parts(value["sparse"], value["shape"], parts)
            except (ValueError, TypeError) as error:
                raise Unusable("a sparse matrix", str(error)) from None
        if type(value) is dict:
            return self._dict(value, ANY, ANY, spec, path)
        if type(value) is list and (spec is None or any(isinstance(item, Mapping) for item in value)):
            return [self.value(item, ANY, spec, f"{path}[{index}]") for index, item in enumerate(value)]
        return value if spec is None or value is None or sparse.is_sparse_type(type(value)) else read_array(value, spec)

    def _struct(self, cls: Any, given: Mapping[Any, Any], path: str) -> Any:
        known, fields, arguments = len(self.problems), schema_of(cls).fields, classes.arguments(cls)
        late = [name for name in fields if name not in (argument.name for argument in arguments.values())]
        for key in (key for key in given if key not in arguments and key not in late):
            hint = f" (d{close[1:]})" if (close := did_you_mean(key, arguments)) else ""
            self.problems.append(Problem(f"{path}.{key}", f"a field of {cls.__name__}{hint}", "an unknown key"))
        values = {}
        for key, (name, is_required) in arguments.items():
            if key in given:
                values[key] = self.field(fields.get(name), given[key], f"{path}.{key}")
            elif is_required and name in fields and isinstance(fields[name].form, OptionalForm):
                values[key] = None  # which TOML has no word for
            elif is_required:
                self.problems.append(Problem(f"{path}.{key}", "a value", "no such key"))
        changes = {name: self.field(fields[name], given[name], f"{path}.{name}") for name in late if name in given}
        made = None if self.problems[known:] else self._reporting(construct, cls, values, path)
        if changes and made is not None:  # fields with `init=False`, which the constructor has only made afresh
            check_new(made := classes.rebuild(made, changes), path, self.problems)
        return made

    def _reporting(self, make: Any, *args: Any) -> Any:
        try:
            return make(*args)
        except FieldError as error:
            self.problems += error.problems

    def field(self, field: Field | None, value: Any, path: str) -> Any:
        if field is None:  # an InitVar
            return value
        if (form := plain_form(field)) is None:
            return pydantic_support.validated(field.hint, value, path, self.problems)
        made = self.value(value, form, field.spec if isinstance(field.spec, ArraySpec) else None, path)
        return _hashable(made) if isinstance(field.spec, StaticSpec) else made


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if type(value) is list else value


def _as_choice(value: Any, choices: tuple[Any, ...]) -> Any:
    """The value of a `Literal` that some text stands for. Anything else as it is."""
    for choice in () if any(is_choice(value, choice) for choice in choices) else choices:
        with contextlib.suppress(Unusable):
            if isinstance(choice, enum.Enum) and read_member(value, type(choice)) is choice:
                return choice
            if isinstance(value, str) and type(choice) in (int, bool) and read_number(value, type(choice)) == choice:
                return choice
    return value


def whole_schema(form: Form, name: str, json_type: dict[str, Any]) -> Any:
    """A pydantic schema that takes an instance as it is, loads plain data, and dumps to JSON."""
    write = functools.partial(dumped, form=form, spec=None, path=name)
    return pydantic_support.plain_schema(functools.partial(loaded, form, name), write, json_type)


def pydantic_schema(cls: type, source: Any, handler: Any) -> Any:
    """For a struct that pydantic cannot fill by itself. Stored pickles of a class name this function."""
    return whole_schema(InstanceForm(cls), cls.__name__, {"type": "object", "title": cls.__name__})
