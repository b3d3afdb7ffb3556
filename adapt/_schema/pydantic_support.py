"""What adapt asks of pydantic, which is optional and slow to import, and so is imported only inside these functions."""

import contextlib
import copy
import dataclasses
import functools
from collections.abc import Callable
from dataclasses import MISSING
from typing import Annotated, Any

from adapt._arrays.detect import library_of, view_of
from adapt._errors import Problem, Unusable
from adapt._schema import scalars
from adapt._schema.plain_values import number_in, write_number
from adapt._transfer.move import to_host

CONSTRAINTS_KEY, INFO_KEY = "adapt constraints", "adapt field info"


def _pydantic(purpose: str) -> Any:
    try:
        import pydantic
    except ModuleNotFoundError:
        raise Unusable(f'pydantic, {purpose} (pip install "adapt-structs[pydantic]")', "no such package") from None
    return pydantic


def is_constraint(item: object) -> bool:
    return type(item).__module__.partition(".")[0] in ("annotated_types", "pydantic")


def is_field_info(item: object) -> bool:
    return type(item).__name__ == "FieldInfo" and is_constraint(item)


def as_dataclass_field(info: Any) -> Any:
    """For `dt: f32 = Field(0.1, gt=0)`."""
    default = MISSING if info.is_required() or info.default_factory else info.default
    factory: Any = info.default_factory or MISSING
    metadata = {CONSTRAINTS_KEY: tuple(info.metadata), INFO_KEY: info}
    return dataclasses.field(default=default, default_factory=factory, metadata=metadata)


def _python_type(scalar_type: type) -> Any:
    return type(scalars.dtype_of(scalar_type).type(0).item())


def _as_written(value: Any) -> Any:
    """The shortest decimal that narrows to it: float32's 0.1 is then no more than 0.1, and its 1e-50 is 0."""
    plain = _python_type(type(value))
    return plain(str(value)) if plain in (float, complex) else plain(value)


def constraint_check(scalar_type: type, constraints: tuple[Any, ...]) -> Callable[[Any], None]:
    """Checks a narrowed scalar, and raises `Unusable`."""
    plain = _python_type(scalar_type)

    @functools.cache
    def adapter() -> Any:
        # Of a `Field()`, only its constraints: an alias or a default would mean nothing here.
        flat = [one for item in constraints for one in (item.metadata if is_field_info(item) else [item])]
        hint: Any = Annotated[(plain, *flat)] if flat else plain
        return _pydantic("to check its constraints").TypeAdapter(hint)

    def check(value: Any) -> None:
        number = _as_written(value)
        try:
            result = adapter().validate_python(number)
        except ValueError as error:
            message = getattr(error, "errors")()[0]["msg"]  # noqa: B009
            expected = message.replace("Input should be", f"a {scalars.dtype_of(scalar_type)} that is")
            raise Unusable(expected, repr(number)) from None
        if result != number and number == number:
            raise Unusable("a value that its validator leaves as it is", repr(number))

    return check


def validated(hint: Any, value: Any, path: str, problems: list[Problem]) -> Any:
    """`value` as pydantic would take it for `hint`."""
    if hint is Any or type(value) is hint:
        return value
    try:
        pydantic = _pydantic("to parse this value")
    except Unusable as missing:
        problems.append(missing.at(path))
        return value
    holder = pydantic.TypeAdapter(tuple[hint], config=pydantic.ConfigDict(arbitrary_types_allowed=True))
    try:
        return holder.validate_python((value,))[0]
    except pydantic.ValidationError as error:
        for fault in error.errors():
            where = path + "".join(f"[{key!r}]" for key in fault["loc"][1:] if isinstance(key, int))
            expected = fault["msg"].removeprefix("Input should be ")
            problems.append(Problem(where, expected, scalars.show_value(fault["input"])))
        return value


def _validator(validate: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def checked(value: Any) -> Any:
        try:
            return validate(value)
        except Unusable as fault:
            raise ValueError(f"expected {fault.expected}, got {fault.got}") from None

    return checked


def serialised(hint: Any, value: Any) -> Any:
    """Plain data that `validated` turns back into the value. Raises `Unusable` if there is none."""
    pydantic = _pydantic("to write this value")
    holder = pydantic.TypeAdapter(tuple[hint], config=pydantic.ConfigDict(arbitrary_types_allowed=True))
    with contextlib.suppress(ValueError, TypeError):
        plain = holder.dump_python((value,), mode="json", warnings="error")
        (back,) = holder.validate_python(plain)
        # Not by `==`, which takes a struct's arrays by identity.
        if type(back) is type(value) and holder.dump_python((back,), mode="json") == plain:
            return plain[0]
    raise Unusable("something that plain data can hold", scalars.show_value(value))


def scalar_schema(scalar_type: Any, handler: Any) -> Any:
    """Narrows, lets the field's constraints see the result, and stores the NumPy scalar."""
    from pydantic_core import core_schema

    def narrow(value: Any) -> Any:
        number = number_in(value, scalars.dtype_of(scalar_type)) if isinstance(value, str) else value
        return _as_written(scalars.narrow(number, scalar_type))

    constrained = core_schema.no_info_before_validator_function(_validator(narrow), handler(_python_type(scalar_type)))
    return core_schema.no_info_after_validator_function(
        scalar_type, constrained, serialization=serialization(write_number)
    )


def serialization(write: Callable[[Any], Any]) -> Any:
    """Writes a value for JSON, and leaves it as it is for Python."""
    for_json = _validator(write)

    def serialise(value: Any, info: Any) -> Any:
        return for_json(value) if info.mode_is_json() else value

    return {"type": "function-plain", "function": serialise, "info_arg": True}


def plain_schema(validate: Callable[[Any], Any], write: Callable[[Any], Any], json_type: dict[str, Any]) -> Any:
    """The schema of a type that `validate` alone decides on. Written out, so as not to import pydantic."""
    return {
        "type": "function-plain",
        "function": {"type": "no-info", "function": _validator(validate)},
        "serialization": serialization(write),
        "metadata": {"pydantic_js_functions": [lambda schema, handler: copy.deepcopy(json_type)]},
    }


class LazySchema(dict[str, Any]):
    """The schema of a class, which is made when pydantic first looks into it."""

    def __init__(self, cls: type) -> None:
        self._cls = cls

    def __missing__(self, key: str) -> Any:
        if self:
            raise KeyError(key)
        schema = _pydantic("which has asked for this").TypeAdapter(self._cls).core_schema
        # pydantic unpacks this kind of schema, and so keeps only plain dicts.
        self.update(
            schema if schema["type"] == "definitions" else {"type": "definitions", "schema": schema, "definitions": []}
        )
        return self[key]


def any_array(value: Any) -> Any:
    """Takes an array as it is, on whatever device."""
    if library_of(value) is None:
        raise Unusable("an array", scalars.show_value(value))
    return value


def array_as_lists(value: Any) -> Any:
    return to_host(view_of(value), "an array", None).tolist()
