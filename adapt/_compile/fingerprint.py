"""A digest of all that a compiled kernel depends on: its code, its callees, their globals and its arguments' types.

It may cover more than the compiler reads, never less. Whatever it cannot see into makes the kernel `Opaque`.
"""

import dataclasses
import dis
import enum
import hashlib
import types
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from adapt._compile import layout, members
from adapt._errors import StructDefinitionError
from adapt._schema import classes
from adapt._schema.annotations import scalar_type_of
from adapt._schema.forms import ScalarForm
from adapt._schema.schema import schema_of
from adapt._schema.specifiers import HostSpec

_ATOMS = (type(None), type(...), bool, int, str, bytes, slice, range)
_VERSIONED = {
    "abc", "builtins", "cmath", "enum", "math", "operator", "_operator", "typing",
    "adapt", "numba", "numba_cuda_mlir", "numpy", "pydantic",
}  # fmt: skip
_SPECIAL_METHODS = {
    *(name for pair in members.BINARY.values() for name in pair),
    *members.IN_PLACE.values(), *members.UNARY.values(), *members.BUILT_IN.values(),
    "__getitem__", "__setitem__", "__contains__", "__call__",
}  # fmt: skip


class Opaque(Exception):
    """The kernel depends on something whose changes could go unseen."""


def digest(functions: Iterable[Any], values: Iterable[Any]) -> str:
    walk = _Walk()
    try:
        for function in functions:
            walk.function(function)
        for value in values:
            walk.value(value)
        walk.follow_attributes()
    except (StructDefinitionError, RecursionError) as error:
        raise Opaque("a global that is not a constant") from error
    return hashlib.sha256(repr(walk.facts).encode()).hexdigest()


class _Walk:
    def __init__(self) -> None:
        self.facts: list[Any] = []
        self._met: dict[int, tuple[int, object]] = {}
        self._attributes = set(_SPECIAL_METHODS)
        """Every attribute name in the code so far. Any of them may be read from any of `_owners`."""
        self._owners: list[tuple[Any, set[str]]] = []

    def follow_attributes(self) -> None:
        while pending := [(owner, done) for owner, done in self._owners if done != self._attributes]:
            for owner, done in pending:
                for name in sorted(self._attributes - done):
                    done.add(name)
                    for member in _definitions(owner, name):
                        self.facts.append((self._met[id(owner)][0], name))
                        self._member(member, owner)

    def _member(self, member: Any, owner: Any) -> None:
        if isinstance(owner, types.ModuleType):
            self.value(member)
        elif (function := members.python_function(member)) and not members.is_dispatcher(member):
            self.facts.append(type(member).__name__)
            self.function(function)
        elif members.is_dispatcher(member) or isinstance(member, type) or not hasattr(member, "__get__"):
            self.value(member)

    def _first_meeting(self, value: object) -> bool:
        first = id(value) not in self._met
        self.facts.append(self._met.setdefault(id(value), (len(self._met), value))[0])
        return first

    def function(self, function: Any) -> None:
        if not self._first_meeting(function):
            return
        self.facts.append(function.__qualname__)
        self.value((function.__defaults__, function.__kwdefaults__))
        for name in self._code(function.__code__):
            self.facts.append(name in function.__globals__)
            self.value(function.__globals__.get(name))
        for cell in function.__closure__ or ():
            try:
                self.value(cell.cell_contents)
            except ValueError:
                self.facts.append("unbound")

    def _code(self, code: types.CodeType) -> list[str]:
        """Returns the globals that it reads. Lines count, because exceptions name them."""
        self.facts += code.co_code, code.co_names, code.co_varnames, code.co_freevars, code.co_flags, code.co_argcount
        self.facts += code.co_kwonlyargcount, code.co_filename, code.co_firstlineno, code.co_linetable
        self.facts.append(code.co_exceptiontable)
        self._attributes.update(code.co_names)
        found = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
        for constant in code.co_consts:
            if isinstance(constant, types.CodeType):
                found += self._code(constant)
            else:
                self.value(constant)
        return list(dict.fromkeys(found))

    def value(self, value: Any) -> None:
        value = scalar_type_of(value)
        cls = type(value)
        if cls in _ATOMS:
            self.facts.append(repr(value))
        elif isinstance(value, type):
            self._class(value)
        elif isinstance(value, enum.Enum):
            self._class(cls)
            self.value((value.name, value.value, {k: v for k, v in vars(value).items() if k[0] != "_"}))
        elif isinstance(value, float | complex | np.generic | np.ndarray):
            exact = np.asarray(value)
            content = hashlib.sha256(exact.tobytes()).digest()
            self.facts += cls.__name__, repr(exact.dtype), exact.shape, exact.strides, content
        elif isinstance(value, np.dtype):
            self.facts.append(repr(value))
        elif isinstance(value, tuple | list | dict | set | frozenset):
            self._class(cls)
            self.facts.append(len(value))
            unordered = isinstance(value, set | frozenset)
            for item in value.items() if isinstance(value, dict) else sorted(value, key=repr) if unordered else value:
                self.value(item)
        elif isinstance(value, types.ModuleType):
            if self._first_meeting(value):
                self.facts.append(value.__name__)
                self._owners += [] if _is_versioned(value.__name__) else [(value, set())]
        elif members.is_dispatcher(value):
            fixed = [] if getattr(value, "_can_compile", True) else [str(s) for s in value.nopython_signatures]
            self.value((dict(value.targetoptions), fixed))
            self.function(value.py_func)
        elif isinstance(value, layout.Constant) and members.python_function(value.value) is value.value is not None:
            self.function(value.value)
        elif isinstance(value, ScalarForm):
            self.value((value.type, value.check is None))
        elif dataclasses.is_dataclass(cls):
            self._class(cls)
            self.value(classes.attributes(value))
        elif (origin := classes.origin_and_args(value)[0]) is not value and classes.is_struct_class(origin):
            self._class(origin)
        else:
            self.facts.append(_library_name(value))

    def _class(self, cls: type) -> None:
        if not self._first_meeting(cls):
            return
        self.facts += cls.__module__, cls.__qualname__, getattr(cls, "_fields", None)
        if _is_versioned(cls.__module__):
            return
        self._owners.append((cls, set()))
        self.value(cls.__bases__)
        if issubclass(cls, enum.Enum):
            self.value({name: member.value for name, member in cls.__members__.items()})
        elif dataclasses.is_dataclass(cls):
            # What a kernel needs in order to build one.
            self.facts += hasattr(cls, "__post_init__"), members.python_function(cls.__init__) is None
            for declared in dataclasses.fields(cls):
                field = schema_of(cls).fields[declared.name]
                self.facts += declared.name, declared.init, declared.kw_only, repr(field.spec)
                self.value(field.form)
                if not classes.is_missing(declared.default) and not isinstance(field.spec, HostSpec):
                    self.value(layout.Constant(declared.default))


def _definitions(owner: Any, name: str) -> Iterator[Any]:
    if isinstance(owner, types.ModuleType):
        if name not in _SPECIAL_METHODS and (found := getattr(owner, name, members.MISSING)) is not members.MISSING:
            yield found
    elif name in vars(owner) and name not in getattr(owner, "__dataclass_fields__", ()):
        yield vars(owner)[name]


def _is_versioned(module: str) -> bool:
    """Whether its version is part of the cache's key."""
    return module.partition(".")[0] in _VERSIONED


def _library_name(value: Any) -> str:
    """A plain function of the user's is callable only through an overload, whose code is elsewhere."""
    inner = getattr(value, "_defn", value)  # an intrinsic
    named = isinstance(inner, types.FunctionType | types.BuiltinFunctionType | np.ufunc)
    if named and _is_versioned(module := getattr(inner, "__module__", None) or type(inner).__module__):
        return f"{module}.{inner.__name__}"
    if not named and _is_versioned(type(value).__module__) and hasattr(value, "unify"):  # a Numba type
        return str(value)
    raise Opaque(getattr(value, "__qualname__", None) or f"a {type(value).__name__} object")
