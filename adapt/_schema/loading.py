"""`load()`: a struct from plain data."""

import functools
import inspect
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from adapt._arrays.detect import library_of
from adapt._errors import FieldError, Problem, StructDefinitionError, Unusable, did_you_mean
from adapt._schema import classes, pydantic_support, scalars
from adapt._schema.checking import check
from adapt._schema.forms import (
    ANY,
    ARRAY,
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
from adapt._schema.schema import Field, schema_of
from adapt._schema.specifiers import ArraySpec
from adapt._schema.table_base import TableBase
from adapt._schema.values import ValueCheck

T = TypeVar("T")


def load(cls: type[T], mapping: Mapping[str, Any], /) -> T:
    """Builds a struct from plain data, such as parsed TOML or JSON.

    Nested mappings become structs, and lists become NumPy arrays of the declared dtype. Floats are rounded.
    A list of items becomes a Table, which is ragged if their arrays differ in shape.
    Fields of other types, such as enums and paths, are parsed by pydantic.

    Raises:
        FieldError: A key is unknown or missing, or a value would be changed: a fraction given to an
            integer, an overflow or underflow, or an integer that a float cannot hold.
    """
    origin, _ = classes.origin_and_args(cls)
    if not classes.is_struct_class(origin):
        raise StructDefinitionError.at("load()", "a struct class", repr(cls))
    result: T = _loaded(InstanceForm(origin), origin.__name__, mapping)
    return result


def _loaded(form: Form, path: str, value: Any) -> Any:
    loader = _Loader([])
    result = loader.value(value, form, None, path)
    if loader.problems:
        raise FieldError.of(loader.problems)
    return result


class _Loader(ValueCheck):
    """The same walk, but it makes each value out of plain data."""

    def _value(self, value: Any, form: Form, spec: ArraySpec | None, path: str) -> Any:
        match form, value:
            case OptionalForm(inner), _:
                return None if value is None else self._value(value, inner, spec, path)
            case ScalarForm(kind), _:
                return ValueCheck(self.problems).value(_exactly(value, kind), form, None, path)
            case InstanceForm(cls), _ if not classes.is_struct_class(cls):
                return pydantic_support.validated(cls, value, path, self.problems)
            case InstanceForm(cls), Mapping():
                return self._struct(cls, value, path)
            case TupleForm(items), list() | tuple() if len(items) == len(value):
                return tuple(self.value(v, items[i], spec, f"{path}[{i}]") for i, v in enumerate(value))
            case ItemsForm(container, item), list() | tuple() if container is not dict:
                return container(self.value(v, item, spec, f"{path}[{i}]") for i, v in enumerate(value))
            case ItemsForm(container, item), Mapping() if container is dict:
                return {key: self.value(v, item, spec, f"{path}[{key!r}]") for key, v in value.items()}
            case TableForm(cls, item), list() | tuple():
                return self._table(cls, item, value, spec, path)
            case TupleForm(items), list():
                raise Unusable(f"{len(items)} items", str(len(value)))
            case _ if form is ARRAY or (form is ANY and spec is not None and value is not None):
                return self._as_array(value, spec.dtype if spec else None, path)
        return ValueCheck(self.problems).value(value, form, None, path)

    def _struct(self, cls: Any, given: Mapping[Any, Any], path: str) -> Any:
        known = len(self.problems)
        fields, parameters = schema_of(cls).fields, inspect.signature(cls).parameters
        for key in given.keys() - parameters.keys():
            hint = f" (d{close[1:]})" if (close := did_you_mean(key, parameters)) else ""
            self.problems.append(Problem(f"{path}.{key}", f"a field of {cls.__name__}{hint}", "an unknown key"))
        values = {}
        for name, parameter in parameters.items():
            if name in given:
                values[name] = self._field(fields.get(name), given[name], f"{path}.{name}")
            elif parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD:
                self.problems.append(Problem(f"{path}.{name}", "a value", "no such key"))
        if len(self.problems) > known:
            return None
        try:
            made = cls(**values)
            check(made)
        except FieldError as error:
            self.problems += [p._replace(path=path + p.path.removeprefix(cls.__name__)) for p in error.problems]
        except ValueError as error:
            raise Unusable(f"values that {cls.__name__} accepts", str(error)) from error
        else:
            return made

    def _table(self, cls: type[TableBase], item: Form, given: Any, spec: ArraySpec | None, path: str) -> Any:
        known = len(self.problems)
        items = [self.value(one, item, spec, f"{path}[{index}]") for index, one in enumerate(given)]
        try:
            return cls._of_loaded_(items, path) if len(self.problems) == known else None
        except FieldError as error:
            self.problems += error.problems

    def _field(self, field: Field | None, value: Any, path: str) -> Any:
        if field is None:  # an InitVar
            return value
        spec = field.spec if isinstance(field.spec, ArraySpec) else None
        if spec is None and not _is_ours(field.form):
            return pydantic_support.validated(field.hint, value, path, self.problems)
        return self.value(value, field.form, spec, path)

    def _as_array(self, value: Any, dtype: np.dtype[Any] | None, path: str) -> Any:
        if library_of(value) and (not isinstance(value, np.ndarray) or dtype is None or dtype == value.dtype):
            return value
        items = np.array(value, dtype=object)
        if dtype is None:
            kinds = set(map(type, items.flat))
            widest = [kind for kind in (complex, float, int, bool) if any(issubclass(k, kind) for k in kinds)]
            dtype = scalars.dtype_of(widest[0] if widest else float)
        if not scalars.is_scalar_type(dtype.type):
            raise Unusable(f"an array of {dtype}", scalars.show_value(value))
        result = np.empty(items.shape, dtype)
        for index, item in np.ndenumerate(items):
            try:
                if isinstance(item, list | tuple):
                    raise Unusable("rows of one length", "a ragged list")
                result[index] = _exactly(item, dtype.type)
            except Unusable as fault:
                self.problems.append(fault.at(path + "".join(f"[{i}]" for i in index)))
                break
        return result


def _is_ours(form: Form) -> bool:
    """Whether it involves a scalar, array or struct. Anything else is left to pydantic."""
    return any(leaf is not ANY for leaf in leaves(form))


def _exactly(value: Any, scalar_type: type) -> Any:
    narrowed, dtype = scalars.narrow(value, scalar_type), scalars.dtype_of(scalar_type)
    if isinstance(value, bool) and dtype.kind != "b":
        raise Unusable(f"a number for {dtype}", repr(value))
    if (value and not narrowed) or (isinstance(value, int) and int(narrowed.real) != value):
        raise Unusable(f"a value that {dtype} can hold", f"{scalars.show_value(value)}, which would be {narrowed}")
    return narrowed


def pydantic_schema(cls: type, source: Any, handler: Any) -> Any:
    """Lets a struct be a field of a pydantic model: an instance is taken as it is, and a mapping is loaded."""
    return pydantic_support.plain_schema(functools.partial(load, cls), {"type": "object", "title": cls.__name__})


def table_schema(source: Any) -> Any:
    """The same for a Table, which is loaded from a list of its items."""
    return pydantic_support.plain_schema(functools.partial(_loaded, form_of(source), "Table"), {"type": "array"})
