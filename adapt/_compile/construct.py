"""Rewrites `Vec(x, y)` in a kernel into the building of its named tuple."""

import dataclasses
import inspect
from typing import Any

from adapt._compile import layout, members
from adapt._compile.blueprint import tuple_class
from adapt._compile.folding import UNKNOWN
from adapt._compile.rewriter import Refusal, Rewriter
from adapt._memory.view import Unusable
from adapt._schema import scalars
from adapt._schema.classes import is_missing, is_model
from adapt._schema.forms import Form, InstanceForm, OptionalForm, ScalarForm, TupleForm
from adapt._schema.schema import Field, schema_of
from adapt._schema.specifiers import ArraySpec, HostSpec, StaticSpec


def construct(code: Rewriter, cls: Any, args: list[Any], keywords: dict[str, Any], target: Any) -> None:
    own_init = members.python_function(inspect.unwrap(cls.__init__))
    if is_model(cls) or hasattr(cls, "__post_init__") or own_init:
        got = "a class that runs code of its own when it is built"
        raise Refusal(cls.__name__, "a dataclass with no __init__ or __post_init__", got, "Build it on the host.")
    try:
        given = inspect.signature(cls).bind(*args, **keywords).arguments
    except TypeError as error:
        raise Refusal(f"{cls.__name__}()", "a value for each field", str(error)) from None
    _assemble(code, cls, given, target)


def _assemble(code: Rewriter, cls: Any, given: dict[str, Any], target: Any) -> None:
    fields = schema_of(cls).fields
    data: dict[str, Any] = {}
    fixed: dict[str, layout.Constant | layout.Unreadable] = {}
    for name, field in fields.items():
        path = f"{cls.__name__}.{name}"
        if isinstance(field.spec, HostSpec):
            fixed[name] = layout.HOST_FIELD
            continue
        variable = given.get(name)
        value = cls.__dataclass_fields__[name].default if variable is None else code.value(variable)
        if is_missing(value):
            raise Refusal(path, "a value", "none: a default_factory cannot run in a kernel")
        form = field.form.inner if isinstance(field.form, OptionalForm) else field.form
        if value is not None and isinstance(form, ScalarForm) and scalars.is_scalar_type(type(value)):
            try:
                value = scalars.narrow(value, form.type)
                if form.check:
                    form.check(value)
            except Unusable as fault:
                raise Refusal(path, fault.expected, fault.got) from None
        if value is None or isinstance(field.spec, StaticSpec):
            if value is UNKNOWN:
                raise Refusal(path, "a compile-time constant for static()", "a value known only at run time")
            fixed[name] = layout.constant(value)
        elif variable is None:
            data[name] = code.load(value)
        else:
            _check_array(code, variable, field, path)
            data[name] = _cast(code, variable, form, path)
    code.call(tuple_class(cls, tuple(fields), tuple(data), tuple(fixed.items())), list(data.values()), target)


def _cast(code: Rewriter, variable: Any, form: Form, path: str) -> Any:
    """Gives a field its declared type, so that two structs of one class have one type."""
    types, actual = code.compiler.types, code.type_of(variable)
    if isinstance(form, ScalarForm):
        dtype = scalars.dtype_of(form.type)
        lossy = {
            "b": types.Number,
            "i": types.Float | types.Complex,
            "u": types.Float | types.Complex,
            "f": types.Complex,
        }
        if not isinstance(actual, types.Number | types.Boolean) or isinstance(actual, lossy.get(dtype.kind, ())):
            raise Refusal(path, str(dtype), str(actual), "Convert the value first.")
        return code.call(bool if dtype.kind == "b" else dtype.type, [variable])
    if isinstance(form, TupleForm) and isinstance(actual, types.BaseAnonymousTuple) and len(actual) == len(form.items):
        items = []
        for index, item in enumerate(form.items):
            items.append(code.assign(code.ir.Expr.static_getitem(variable, index, code.load(index), variable.loc)))
            if isinstance(item, ScalarForm) and isinstance(actual[index], types.Integer | types.Float):
                if scalars.dtype_of(item.type).kind in "iu" and isinstance(actual[index], types.Float):
                    raise Refusal(
                        f"{path}[{index}]", item.type.__name__, str(actual[index]), "Convert the value first."
                    )
                items[-1] = code.call(scalars.dtype_of(item.type).type, items[-1:])
        return code.assign(code.ir.Expr.build_tuple(items, variable.loc))
    if isinstance(form, InstanceForm) and dataclasses.is_dataclass(form.cls):
        blueprint = code.struct(variable)
        if blueprint is None or not issubclass(blueprint.cls, form.cls):
            raise Refusal(path, f"a {form.cls.__name__}", blueprint.cls.__name__ if blueprint else str(actual))
    return variable


def _check_array(code: Rewriter, variable: Any, field: Field, path: str) -> None:
    actual, spec = code.type_of(variable), field.spec
    if isinstance(spec, ArraySpec) and isinstance(actual, code.compiler.types.Array):
        dtype = code.compiler.internal("np.numpy_support").as_dtype(actual.dtype)
        if spec.dtype is not None and dtype != spec.dtype:
            raise Refusal(path, f"dtype {spec.dtype}", str(dtype))
        if spec.axes is not None and actual.ndim != len(spec.axes):
            raise Refusal(path, f'shape "{spec.shape}", of rank {len(spec.axes)}', f"rank {actual.ndim}")
