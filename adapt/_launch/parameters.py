"""A kernel's parameters: binding a call to them, and what their annotations check."""

import inspect
import operator
from collections.abc import Callable
from typing import Any

from adapt._errors import LaunchError
from adapt._launch.arguments import FlatArgument
from adapt._schema import annotations, hints
from adapt._schema.forms import Form, ItemsForm, ScalarForm, form_of
from adapt._schema.schema import schema_of, structs_in

_signature_parts = operator.attrgetter("__code__", "__defaults__", "__kwdefaults__")


class Parameters:
    """The signature of a kernel's function, with each annotation as the form that its argument must fit."""

    def __init__(self, function: Callable[..., Any], scalar_types: dict[int, type]) -> None:
        """`scalar_types` are those that a `@cuda.jit` signature gives, by position."""
        self._function, self._made_from = function, _signature_parts(function)
        self._signature = inspect.signature(function)
        self.names = tuple(self._signature.parameters)
        written = hints.annotations(function)
        self.forms: list[Form] = []
        for index, (name, parameter) in enumerate(self._signature.parameters.items()):
            form = ScalarForm(scalar_types[index]) if index in scalar_types else _form(written.get(name, Any), function)
            self.forms.append(ItemsForm(tuple, form) if parameter.kind is parameter.VAR_POSITIONAL else form)
        kinds = {parameter.kind.name for parameter in self._signature.parameters.values()}
        self.positional = len(self.names) if kinds <= {"POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD"} else -1
        """The number of arguments in a call that needs no binding."""

    def are_current(self) -> bool:
        return all(map(operator.is_, _signature_parts(self._function), self._made_from))

    def bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        if not kwargs and len(args) == self.positional:
            return args
        try:
            bound = self._signature.bind(*args, **kwargs)
        except TypeError as error:
            expected = f"the arguments ({', '.join(self.names)})"
            raise LaunchError.at(self._function.__name__, expected, str(error)) from None
        bound.apply_defaults()
        return tuple(bound.arguments.values())

    def flatten(self, values: tuple[Any, ...]) -> list[FlatArgument]:
        return [FlatArgument(value, at, self.names[at], self.forms[at]) for at, value in enumerate(values)]


def _form(hint: Any, function: Callable[..., Any]) -> Form:
    try:
        hint = hints.resolve(hint, function)
    except hints.UNRESOLVED:
        # Numba ignores annotations, so a kernel may have any. adapt's own names still mean what they say.
        hint = getattr(annotations, str(hint), Any)
    for cls in structs_in(hint):
        schema_of(cls)
    return form_of(hint)
