"""What is known of one function's variables while it is rewritten, and the means to write new statements."""

import types
from collections.abc import Callable, Sequence
from typing import Any

from adapt._compile import folding, members
from adapt._compile.blueprint import Blueprint, blueprint_of
from adapt._compile.compiler import Compiler
from adapt._compile.folding import UNKNOWN
from adapt._compile.foreign import twin
from adapt._schema.annotations import scalar_type_of


class Refusal(Exception):
    """A use of a struct that cannot compile. It is reported unless it turns out to be in a dead branch."""

    def __init__(self, path: str, expected: str, got: str, fix: str = "") -> None:
        super().__init__(path, expected, got, fix)


class Rewriter:
    """The function is in SSA form, so a fact about a variable holds wherever it is used."""

    def __init__(self, compiler: Compiler, func_ir: Any, type_of: Callable[[Any], Any]) -> None:
        self.compiler, self.func_ir, self.type_of = compiler, func_ir, type_of
        self.ir = compiler.internal("core.ir")
        self.known: dict[str, Any] = {}
        """The values of globals and constants."""
        self.static: set[str] = set()
        """Those that come from a struct. Only they are folded, so other code compiles as Numba would have it."""
        self.never_none: set[str] = set()
        self.receivers: dict[str, Any] = {}
        """The `self` of each variable that holds a bound method."""
        self.arguments: dict[int, Any] = {}
        self.paths: dict[str, str] = {}
        self.statement: Any = None
        self.emitted: list[Any] = []

    def struct(self, variable: Any) -> Blueprint | None:
        return blueprint_of(self.type_of(variable))

    def path(self, variable: Any) -> str:
        blueprint = self.struct(variable)
        return self.paths.get(variable.name) or (blueprint.cls.__name__ if blueprint else variable.unversioned_name)

    def value(self, variable: Any) -> Any:
        return self.known.get(variable.name, UNKNOWN)

    def assign(self, value: Any, target: Any = None) -> Any:
        loc = self.statement.loc
        target = target or self.statement.list_vars()[0].scope.redefine("$adapt", loc)
        self.emitted.append(self.ir.Assign(value, target, loc))
        return target

    def load(self, value: Any, target: Any = None) -> Any:
        loc = self.statement.loc
        if folding.is_plain(value) and type(value).__module__ in ("builtins", "numpy") and not isinstance(value, tuple):
            return self.assign(self.ir.Const(value, loc), target)
        return self.assign(self.ir.Global(getattr(value, "__name__", "constant") + "_", value, loc), target)

    def define(self, target: Any, value: Any) -> None:
        """Makes a variable a compile-time constant."""
        value = folding.for_kernel(scalar_type_of(twin(self.compiler, value)))
        if (isinstance(value, types.FunctionType) and not members.is_library_code(value)) or members.is_dispatcher(
            value
        ):
            value = self.compiler.device_function(value)
        self.known[target.name] = value
        self.static.add(target.name)
        self.load(value, target)

    def call(self, function: Any, args: Sequence[Any], target: Any = None, keywords: Any = ()) -> Any:
        return self.assign(self.ir.Expr.call(self.load(function), list(args), keywords, self.statement.loc), target)

    def call_member(self, member: Any, args: Sequence[Any], target: Any = None, keywords: Any = ()) -> Any:
        return self.call(self.device_function(member), args, target, keywords)

    def device_function(self, member: Any) -> Any:
        return self.compiler.device_function(
            member if members.is_dispatcher(member) else members.python_function(member)
        )
