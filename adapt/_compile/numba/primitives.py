"""Lowers the operations that a Table needs, and that no kernel can spell."""

from collections.abc import Callable
from typing import Any

from numba.cuda import cgutils, types
from numba.cuda.extending import intrinsic

_intrinsic: Callable[[Callable[..., Any]], Any] = intrinsic


@_intrinsic
def array_at(_: Any, elements: Any, start: Any, shape: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        whole = context.make_array(elements)(context, builder, args[0])
        part = context.make_array(signature.return_type)(context, builder)
        sizes = cgutils.unpack_tuple(builder, args[2])
        step = itemsize = context.get_constant(
            types.intp, context.get_abi_sizeof(context.get_data_type(elements.dtype))
        )
        strides: list[Any] = []
        for size in reversed(sizes):
            strides.insert(0, step)
            step = builder.mul(step, size)
        data = builder.gep(whole.data, [args[1]])
        context.populate_array(part, data=data, shape=sizes, strides=strides, itemsize=itemsize, meminfo=None)
        return part._getvalue()

    return types.Array(elements.dtype, len(shape), "C")(elements, types.int64, shape), lower


@_intrinsic
def as_member(_: Any, number: Any, example: Any) -> Any:
    return example(example.dtype, example), lambda context, builder, signature, args: args[0]


@_intrinsic
def raise_index_error_if(_: Any, condition: Any, message: Any) -> Any:
    if not isinstance(message, types.StringLiteral):
        return None  # so that it is asked again, with the literal

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with cgutils.if_unlikely(builder, args[0]):
            context.fndesc.call_conv.return_user_exc(builder, IndexError, (message.literal_value,))
        return context.get_dummy_value()

    return types.none(types.boolean, message), lower
