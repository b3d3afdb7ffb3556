"""`dump()`: plain data that `load` turns back into the same struct."""

import enum
import functools
import warnings
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import numpy as np

from adapt._arrays.detect import library_of
from adapt._errors import FieldError, Problem, Unusable
from adapt._schema import classes, pydantic_support, scalars
from adapt._schema.forms import (
    ANY,
    ARRAY,
    Form,
    InstanceForm,
    ItemsForm,
    OptionalForm,
    TableForm,
    forms_of_items,
    without_none,
)
from adapt._schema.plain_arrays import write_array
from adapt._schema.plain_values import write_member, write_number
from adapt._schema.schema import Field, plain_form, schema_of
from adapt._schema.specifiers import ArraySpec, HostSpec
from adapt._schema.table_base import TableBase
from adapt._tree import sparse
from adapt._tree.paths import child_path, root_path
from adapt._tree.tree import DEEPEST


def dump(obj: object, /) -> Any:
    """Dicts, lists, numbers and text for JSON, TOML or YAML, from arrays on any device.

    `load(type(obj), dump(obj))` has the same values, dtypes and shapes. An optional field that is None is left out
    where `load` would then give None, since TOML has no word for it. So is a `host()` object that plain data cannot
    hold, with a warning unless it is the field's default.

    Raises:
        FieldError: `load` could not make a value again, as with a struct in a field that is typed `Any`.
    """
    return dumped(obj, None, None, root_path(obj, "obj"))


def dumped(value: Any, form: Form | None, spec: ArraySpec | None, path: str) -> Any:
    dumper = Dumper()
    result = dumper.value(value, form, spec, path)
    if dumper.problems:
        raise FieldError.of(dumper.problems)
    return result


class Dumper:
    """Follows values and their forms together. A form of None stands for whatever the caller will tell `load`."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._depth = 0

    def value(self, value: Any, form: Form | None, spec: ArraySpec | None, path: str) -> Any:
        if self._depth > DEEPEST:
            raise FieldError.at(path, f"at most {DEEPEST} levels of nesting", "more, or a container that holds itself")
        self._depth += 1
        try:
            return self._value(value, form and without_none(form), spec, path)
        except Unusable as fault:
            self.problems.append(fault.at(path))
        finally:
            self._depth -= 1

    def _value(self, value: Any, form: Form | None, spec: ArraySpec | None, path: str) -> Any:
        cls, is_undeclared = type(value), form is ANY
        if value is None or cls in (bool, int, str):
            return value
        if library_of(value):
            return write_array(value, spec, path, in_full=is_undeclared)
        if sparse.is_sparse_type(cls) and (opened := sparse.plain_parts(value)):
            name, parts = opened
            arrays = {key: write_array(part, None, f"{path}.{key}", in_full=True) for key, part in parts.items()}
            return {"sparse": name, "shape": list(map(int, value.shape)), **arrays}
        if scalars.is_scalar_type(cls):
            return self._number(value, is_undeclared)
        if isinstance(value, enum.Enum):
            return self._declared(write_member(value), form, f"the enum {cls.__name__}")
        if isinstance(value, TableBase):
            item = form.item if isinstance(form, TableForm) else None
            return self._declared(value._dumped_(self, item, spec, path), form, "a Table")
        if classes.is_struct_class(cls):
            if isinstance(form, InstanceForm) and classes.origin_and_args(cls)[0] is not form.cls:
                raise Unusable(f"a {form.cls.__name__}, which is what load would make", f"a {cls.__name__}")
            return self._declared(self._struct(value, path), form, f"a {cls.__name__}")
        if isinstance(value, Mapping):
            keys, inner = (form.key, form.item) if isinstance(form, ItemsForm) else (form and ANY, form and ANY)
            if keys is ANY and not all(isinstance(key, str) for key in value):
                raise Unusable("keys that are text, or whose type is declared, as in dict[int, A]", "others")
            return {
                key if keys is ANY else str(self.value(key, keys, None, path)): self.value(
                    item, inner, spec, child_path(path, value, key)
                )
                for key, item in value.items()
            }
        if isinstance(value, tuple | list):
            forms = forms_of_items(form, len(value)) if form else (None,) * len(value)
            return [self.value(item, forms[at], spec, child_path(path, value, at)) for at, item in enumerate(value)]
        raise Unusable("something that plain data can hold", scalars.show_value(value))

    def _number(self, value: Any, is_undeclared: bool) -> Any:
        plain = write_number(value)
        if is_undeclared and (isinstance(plain, str) or isinstance(value, np.generic)):
            return {"dtype": str(np.asarray(value).dtype), "value": plain}
        return plain

    def _declared(self, plain: Any, form: Form | None, what: str) -> Any:
        if form is ANY or form is ARRAY:
            raise Unusable("a field whose annotation tells load what to make", f"{what} in one that does not")
        return plain

    def _struct(self, obj: Any, path: str) -> dict[str, Any]:
        cls, plain = type(obj), {}
        fields, keys = schema_of(cls).fields, {}
        for key, (name, is_required) in classes.arguments(cls).items():
            keys[name] = key
            if is_required and name not in fields:
                self.problems.append(Problem(f"{path}.{name}", "a field", "an argument that is not kept"))
        for name in getattr(obj, "__pydantic_extra__", None) or ():
            self.problems.append(Problem(f"{path}.{name}", "a field", "an extra attribute"))
        for name in filter(functools.partial(hasattr, obj), fields):
            value, maker, known = getattr(obj, name), classes.default_maker(cls, name), len(self.problems)
            if value is None and (maker() is None if maker else isinstance(fields[name].form, OptionalForm)):
                continue
            written = self.field(fields[name], value, f"{path}.{name}")
            if not self.problems[known:]:
                plain[keys.get(name, name)] = written
            elif maker and maker() is value:
                del self.problems[known:]
            elif (maker or name not in keys) and isinstance(fields[name].spec, HostSpec):
                warnings.warn(f"{self.problems[known]}. It is left out, so load will give its default.", stacklevel=1)
                del self.problems[known:]
        return plain

    def field(self, field: Field, value: Any, path: str) -> Any:
        form = plain_form(field)
        if form is not None:
            return self.value(value, form, field.spec if isinstance(field.spec, ArraySpec) else None, path)
        if value is None or type(value) in (bool, int, str):
            return value
        if isinstance(value, PurePath):
            return str(value)
        try:
            return pydantic_support.serialised(field.hint, value)
        except Unusable as fault:
            self.problems.append(fault.at(path))
