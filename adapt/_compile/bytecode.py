"""Teaches Numba's bytecode reader `LOAD_SUPER_ATTR`, which is how Python 3.12 and later compile `super().name`."""

import contextlib
import threading
import types
from collections.abc import Iterator
from typing import Any

from adapt._compile.compiler import Compiler


@contextlib.contextmanager
def reading_super(compiler: Compiler) -> Iterator[None]:
    """The instruction becomes a call and an attribute, as on Python 3.11."""
    ir = compiler.internal("core.ir")
    tracer, interpreter = (
        compiler.internal("core.byteflow").TraceRunner,
        compiler.internal("core.interpreter").Interpreter,
    )

    def trace(self: Any, state: Any, inst: Any) -> None:
        receiver, cls, function, proxy = state.pop(), state.pop(), state.pop(), state.make_temp()
        state.push(proxy)
        # Bit 0 means the same in both instructions, and the stack's layout differs with each Python.
        self.op_LOAD_ATTR(state, inst)
        state.instructions[-1][1].update(function=function, explicit=[cls, receiver] if inst.arg & 2 else [])

    def interpret(self: Any, inst: Any, item: str, res: str, function: str, explicit: list[str]) -> None:
        self.store(ir.Expr.call(self.get(function), [self.get(name) for name in explicit], (), self.loc), item)
        self.op_LOAD_ATTR(types.SimpleNamespace(arg=inst.arg >> 1), item, res)

    if hasattr(tracer, "op_LOAD_SUPER_ATTR"):
        yield
        return
    tracer.op_LOAD_SUPER_ATTR, interpreter.op_LOAD_SUPER_ATTR = _for_this_thread(trace), _for_this_thread(interpret)
    try:
        yield
    finally:
        del tracer.op_LOAD_SUPER_ATTR, interpreter.op_LOAD_SUPER_ATTR


def _for_this_thread(method: Any) -> property:
    thread = threading.get_ident()

    def bound(self: Any) -> Any:
        if threading.get_ident() != thread:
            raise AttributeError(method.__name__)
        return types.MethodType(method, self)

    return property(bound)
