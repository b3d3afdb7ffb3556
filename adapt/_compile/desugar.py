"""Rewrites each statement that touches a struct into ones that Numba understands, or refuses it.

A use that is not listed here is refused, which is what keeps a struct from ever acting as the tuple that it is.
"""

import dataclasses
import operator
import types
from typing import Any, NamedTuple

from adapt._compile import folding, members
from adapt._compile.blueprint import Blueprint, holds_struct, tuple_class
from adapt._compile.construct import construct
from adapt._compile.folding import UNKNOWN
from adapt._compile.foreign import twin
from adapt._compile.intrinsics import GRID_RANKS
from adapt._compile.layout import Constant
from adapt._compile.rewriter import Refusal, Rewriter
from adapt._errors import did_you_mean
from adapt._schema.annotations import scalar_type_of
from adapt._schema.classes import is_struct_class, origin_and_args

_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge, operator.contains)
_TAKE_INTEGERS = ("ceil", "floor", "gcd", "ldexp", "pow", "trunc")
_BY_VALUE = "Structs pass by value, so the change would be lost: keep it in a one-element array."


class _Super(NamedTuple):
    receiver: Any
    bases: tuple[type, ...]


class Desugar(Rewriter):
    def rewrite(self, statement: Any) -> list[Any]:
        """The statements to put in its place; none if it stands as it is."""
        self.statement, self.emitted = statement, []
        match type(statement).__name__:
            case "Assign":
                self._assign(statement.target, statement.value)
            case "SetAttr" if self.struct(statement.target):
                path = f"{self.path(statement.target)}.{statement.attr}"
                raise Refusal(path, "a field that is only read", "an assignment", _BY_VALUE)
            case "SetItem" | "StaticSetItem" if self.struct(statement.target):
                index = getattr(statement, "index_var", None) or statement.index
                self._special(statement.target, "__setitem__", [index, statement.value], None)
            case "Return" | "Del":
                pass
            case _:
                self._refuse_structs(statement.list_vars())
        return self.emitted

    def _assign(self, target: Any, node: Any) -> None:
        match type(node).__name__:
            case "Const" | "Global" | "FreeVar":
                self._note(target, node.value)
            case "Arg":
                kind, blueprint = self.type_of(node), self.struct(node)
                self.arguments[node.index] = target
                if blueprint and blueprint.cls is type:
                    self.define(target, blueprint.keys[0])
                elif isinstance(kind, self.compiler.types.NoneType):
                    self.known[target.name] = None
                    self.static.add(target.name)
                elif not isinstance(kind, self.compiler.types.Optional | self.compiler.types.Omitted):
                    self.never_none.add(target.name)
            case "Var":
                self._alias(target, node)
            case "Expr":
                self._expression(target, node)

    def _note(self, target: Any, value: Any) -> None:
        self.known[target.name] = own = twin(self.compiler, value)
        own = self.compiler.device_function(own) if members.is_dispatcher(own) else scalar_type_of(own)
        if own is not value:
            self.load(own, target)

    def _alias(self, target: Any, source: Any) -> None:
        for facts in (self.known, self.receivers, self.paths):
            if source.name in facts:
                facts[target.name] = facts[source.name]
        for names in (self.static, self.never_none):
            if source.name in names:
                names.add(target.name)

    def _expression(self, target: Any, node: Any) -> None:
        match node.op:
            case "getattr":
                self._attribute(target, node.value, node.attr)
            case "call":
                self._call(target, node)
            case "binop" | "inplace_binop":
                self._binary(target, node)
            case "unary" if self.struct(node.value) and node.fn is operator.not_:
                self.assign(self.ir.Expr.unary(operator.not_, self._truth(node.value, None), node.loc), target)
            case "unary" if self.struct(node.value):
                self._special(node.value, members.UNARY[node.fn], [], target)
            case "unary":
                self._fold(target, node.fn, [node.value])
            case "getitem" | "static_getitem":
                self._item(target, node)
            case "getiter" | "exhaust_iter" if self.struct(node.value):
                fix = "Read its fields by name, or loop over range(len(...)) if it has __len__ and __getitem__."
                raise Refusal(self.path(node.value), "a tuple or an array to iterate over", "a struct", fix)
            case "phi":
                self._merge(target, node)
            case "cast":
                self._refuse_methods(node.list_vars())
            case "build_tuple":
                self._refuse_methods(node.items)
                values = tuple(map(self.value, node.items))
                if folding.is_plain(values):
                    self.known[target.name] = values
                    self.static.update([target.name] * any(item.name in self.static for item in node.items))
            case _:
                self._refuse_structs(node.list_vars())

    def _attribute(self, target: Any, owner: Any, name: str) -> None:
        value = self.value(owner)
        if blueprint := self.struct(owner):
            self._field_or_member(target, owner, blueprint, name)
        elif isinstance(value, _Super):
            member = next((vars(base)[name] for base in value.bases if name in vars(base)), None)
            if not members.python_function(member):
                raise Refusal(f"super().{name}", "a method or property of a base class", "none")
            self._member(target, value.receiver, self.struct(value.receiver).cls, name, member)  # type: ignore[union-attr]
        elif is_struct_class(value) and (member := members.lookup(value, name)) is not members.MISSING:
            self._member(target, None, value, name, member)
        elif owner.name in self.static and not isinstance(value, int | float | complex) and hasattr(value, name):
            if not isinstance(getattr(value, name), types.MethodType | types.BuiltinMethodType):
                self.define(target, getattr(value, name))
        elif value is self.compiler.cuda and name == "laneid":
            pass  # on the host numba-cuda-mlir's is None, which would pass for a constant
        elif isinstance(value, types.ModuleType | type) and hasattr(value, name):
            self._note(target, getattr(value, name))

    def _field_or_member(self, target: Any, owner: Any, blueprint: Blueprint, name: str) -> None:
        fields = getattr(blueprint.cls, "_fields", ()) if blueprint.is_tuple else ()
        key = fields.index(name) if name in fields else name
        if key in blueprint.slots or key in blueprint.fixed:
            self._field(target, owner, blueprint, key, f"{self.path(owner)}.{name}")
        elif (member := members.lookup(blueprint.cls, name)) is not members.MISSING and name not in blueprint.keys:
            self._member(target, owner, blueprint.cls, name, member)
        else:
            names = [*map(str, blueprint.keys), *(n for n in dir(blueprint.cls) if not n.startswith("_"))]
            fix = did_you_mean(name, names, 0.5) or f"Its fields are {', '.join(map(str, blueprint.keys[:20]))}."
            raise Refusal(f"{self.path(owner)}.{name}", f"a field of {blueprint.cls.__name__}", repr(name), fix)

    def _field(self, target: Any, owner: Any, blueprint: Blueprint, key: Any, path: str) -> None:
        self.paths[target.name] = path
        fixed = blueprint.fixed.get(key)
        if fixed is None:
            slot = blueprint.slots[key]
            if not isinstance(self.type_of(owner), self.compiler.types.Optional):
                kind = self.type_of(owner)[list(blueprint.slots).index(key)]
                if not isinstance(kind, self.compiler.types.Optional | self.compiler.types.NoneType):
                    self.never_none.add(target.name)
            self.assign(self.ir.Expr.getattr(owner, slot, self.statement.loc), target)
        elif isinstance(fixed, Constant):
            self.define(target, fixed.value)
        else:
            raise Refusal(path, "a field that a kernel can read", fixed.got, fixed.fix)

    def _member(self, target: Any, owner: Any, cls: type, name: str, member: Any) -> None:
        if not (members.python_function(member) or callable(member) or hasattr(member, "__get__")):
            self.define(target, member)
        elif not members.python_function(member) or (owner is None and members.is_property(member)):
            raise Refusal(f"{cls.__name__}.{name}", "a method or property in Python", "one that only the host can run")
        elif members.is_property(member):
            self.call_member(member, [owner], target)
        else:
            self.load(self.device_function(member), target)
            if isinstance(member, classmethod):
                # The class travels as an empty struct of `type`, with itself for a key.
                self.receivers[target.name] = self.call(tuple_class(type, (cls,), (), ()), [])
            elif owner is not None and not isinstance(member, staticmethod):
                self.receivers[target.name] = owner

    def _item(self, target: Any, node: Any) -> None:
        index = node.index if node.op == "getitem" else node.index_var or self.load(node.index)
        key = node.index if node.op == "static_getitem" else self.value(index)
        blueprint = self.struct(node.value)
        if blueprint and blueprint.is_tuple:
            self._field(target, node.value, blueprint, blueprint.keys[key], f"{self.path(node.value)}[{key}]")
            return
        if blueprint:
            self._special(node.value, "__getitem__", [index], target)
            return
        self.emitted.clear()
        self._refuse_structs(node.list_vars())
        if self._fold(target, operator.getitem, [node.value, index]):
            return
        kind, numba = self.type_of(node.value), self.compiler.types
        if isinstance(kind, numba.BaseTuple) and node.value.name in self.never_none:
            self.paths[target.name] = f"{self.path(node.value)}[{key if type(key) is int else 'i'}]"
            if type(key) is int and -len(kind) <= key < len(kind):
                if isinstance(kind[key], numba.NoneType):
                    self.define(target, None)
                elif not isinstance(kind[key], numba.Optional):
                    self.never_none.add(target.name)
                    self.assign(self.ir.Expr.static_getitem(node.value, key, self.load(key), node.loc), target)

    def _call(self, target: Any, node: Any) -> None:
        function, args, keywords = self.value(node.func), list(node.args), dict(node.kws)
        cls = origin_and_args(function)[0] if function is not UNKNOWN else None
        self._refuse_structs([node.vararg] if node.vararg else [])
        self._refuse_methods([*args, *keywords.values()])
        if receiver := self.receivers.get(node.func.name):
            self.assign(self.ir.Expr.call(node.func, [receiver, *args], node.kws, node.loc, node.vararg), target)
        elif self.struct(node.func) and not node.vararg:
            self._special(node.func, "__call__", args, target, node.kws)
        elif is_struct_class(cls) and not node.vararg:
            construct(self, cls, args, keywords, target)
        elif isinstance(function, types.FunctionType) and function in GRID_RANKS and not args:
            self.call(self.compiler.cuda.grid, [self.load(GRID_RANKS[function])], target)
        elif function is super and not args and (own := self.struct(self.arguments[0]) if self.arguments else None):
            method = self.func_ir.func_id.func
            defined_in = method.__closure__[method.__code__.co_freevars.index("__class__")].cell_contents
            self.known[target.name] = _Super(
                self.arguments[0], own.cls.__mro__[own.cls.__mro__.index(defined_in) + 1 :]
            )
        elif function is self.compiler.cuda.shared.array or function is self.compiler.cuda.local.array:
            self._fixed_array(target, node)
        elif function is dataclasses.replace:
            raise Refusal("replace()", "a call of the struct's class", "dataclasses.replace", "Give it every field.")
        elif self.compiler.narrows_integer_math and (wide := self._widened(function, args)):
            self.assign(self.ir.Expr.call(node.func, wide, node.kws, node.loc), target)
        elif function is isinstance and len(args) == 2 and self._instance_test(target, *args):
            pass
        elif len(args) == 1 and (blueprint := self.struct(args[0])) and any(function is f for f in members.BUILT_IN):
            if function is bool:
                self._truth(args[0], target)
            elif blueprint.is_tuple and function is len:
                self.define(target, len(blueprint.keys))
            else:
                self._special(args[0], members.BUILT_IN[function], [], target)
        elif not self._takes_structs(node.func):
            self._refuse_structs([node.func, *args, *keywords.values()])
            if not keywords and not node.vararg and isinstance(function, type | types.BuiltinFunctionType):
                self._fold(target, function, args)

    def _widened(self, function: Any, args: list[Any]) -> list[Any] | None:
        """The arguments of a real function of `math`, its integers made float64. None if there are no such."""
        real = getattr(function, "__module__", "") == "math" and function.__name__ not in _TAKE_INTEGERS
        integral = self.compiler.types.Integer | self.compiler.types.Boolean
        if not real or not any(isinstance(self.type_of(arg), integral) for arg in args):
            return None
        return [self.call(float, [arg]) if isinstance(self.type_of(arg), integral) else arg for arg in args]

    def _fixed_array(self, target: Any, node: Any) -> None:
        """Numba takes only Python ints as sizes, whatever the type of a static field."""
        args, keywords = list(node.args), dict(node.kws)
        shape = self._size(args[0] if args else keywords.get("shape"))
        if shape is not UNKNOWN:
            first = self.load(shape)
            args, keywords = ([first, *args[1:]], keywords) if args else (args, keywords | {"shape": first})
            self.assign(self.ir.Expr.call(node.func, args, list(keywords.items()), node.loc), target)

    def _size(self, variable: Any) -> Any:
        if variable is None or variable.name in self.known:
            return folding.as_size(self.value(variable) if variable else UNKNOWN)
        definition = self.func_ir._definitions[variable.name][0]
        match getattr(definition, "op", type(definition).__name__):
            case "Var":
                return self._size(definition)
            case "build_tuple":
                return folding.as_size(tuple(map(self._size, definition.items)))
            case "binop":
                return folding.as_size(
                    folding.fold(definition.fn, [self._size(definition.lhs), self._size(definition.rhs)])
                )
        return UNKNOWN

    def _takes_structs(self, callee: Any) -> bool:
        kinds = ("Dispatcher", "DispatcherType", "RecursiveCall", "NamedTupleClass")
        return type(self.type_of(callee)).__name__.endswith(kinds) or bool(members.python_function(self.value(callee)))

    def _instance_test(self, target: Any, subject: Any, tested: Any) -> bool:
        blueprint, cls = self.struct(subject), self.value(tested)
        if not isinstance(cls, type) or not (blueprint or is_struct_class(cls)):
            return False
        self.define(target, blueprint is not None and issubclass(blueprint.cls, cls))
        return True

    def _truth(self, variable: Any, target: Any) -> Any:
        cls = self.struct(variable).cls  # type: ignore[union-attr]
        if member := members.method(cls, "__bool__") or members.method(cls, "__len__"):
            return self.call(bool, [self.call_member(member, [variable])], target)
        if variable.name not in self.never_none:
            return self.assign(self.ir.Expr.binop(operator.is_not, variable, self.load(None), variable.loc), target)
        if target is None:
            return self.load(True)
        self.define(target, True)
        return target

    def _binary(self, target: Any, node: Any) -> None:
        function, operands = node.fn if node.op == "binop" else node.immutable_fn, [node.lhs, node.rhs]
        left, right = self.struct(node.lhs), self.struct(node.rhs)
        if function in (operator.is_, operator.is_not) and any(self.value(side) is None for side in operands):
            if not self._fold(target, function, operands) and any(side.name in self.never_none for side in operands):
                self.define(target, function is operator.is_not)
        elif not (left or right):
            self._refuse_methods(operands)
            for side in operands if function in _COMPARISONS else ():
                if holds_struct(self.type_of(side)):
                    raise Refusal(self.path(side), "a comparison of fields", "one of a tuple that holds a struct")
            self._fold(target, function, operands)
        elif function is operator.contains and left:
            self._special(node.lhs, "__contains__", [node.rhs], target)
        else:
            name, mirrored = members.BINARY.get(function, (f"__{function.__name__}__", ""))
            if left and (
                member := members.method(left.cls, members.IN_PLACE.get(node.fn, name))
                or members.method(left.cls, name)
            ):
                self.call_member(member, operands, target)
            elif right and (member := members.method(right.cls, mirrored)):
                self.call_member(member, operands[::-1], target)
            else:
                self._special(node.lhs if left else node.rhs, name if left else mirrored or name, [], target)

    def _special(self, owner: Any, name: str, args: list[Any], target: Any, keywords: Any = ()) -> None:
        cls = self.struct(owner).cls  # type: ignore[union-attr]
        if not (member := members.method(cls, name)):
            fix = f"Define {name} on the class, or read its fields by name."
            raise Refusal(self.path(owner), f"a struct with {name}", f"{cls.__name__}, which has none", fix)
        self.call_member(member, [owner, *args], target, keywords)

    def _fold(self, target: Any, function: Any, operands: list[Any]) -> bool:
        values = [self.value(operand) for operand in operands]
        static = [operand.name in self.static for operand in operands]
        usable = (own or folding.is_plain(v) or members.is_dispatcher(v) for own, v in zip(static, values, strict=True))
        if not any(static) or any(value is UNKNOWN for value in values) or not all(usable):
            return False
        result = folding.fold(function, values)
        if result is not UNKNOWN:
            self.define(target, result)
        return result is not UNKNOWN

    def _merge(self, target: Any, node: Any) -> None:
        incoming = [value for value in node.incoming_values if hasattr(value, "name")]
        self._refuse_methods(incoming)
        tuples = [value for value in incoming if isinstance(self.type_of(value), self.compiler.types.BaseTuple)]
        if len({self.struct(value) for value in tuples}) > 1:
            fix = "Structs differ in type when their classes, static() values or None fields do."
            raise Refusal(target.unversioned_name, "one type of struct on every path", "more than one", fix)

    def _refuse_structs(self, variables: list[Any]) -> None:
        self._refuse_methods(variables)
        for variable in variables:
            if self.struct(variable):
                raise Refusal(self.path(variable), "one of its fields here", "the whole struct")

    def _refuse_methods(self, variables: list[Any]) -> None:
        for variable in variables:
            if variable.name in self.receivers:
                raise Refusal(self.path(self.receivers[variable.name]), "a call of its method", "the method as a value")
