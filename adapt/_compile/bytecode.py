"""Teaches Numba's bytecode reader `LOAD_SUPER_ATTR`, which is how Python 3.12 and later compile `super().name`.

The instruction becomes a call and an attribute, as on Python 3.11.
"""

import functools
import types
from typing import Any

from adapt._compile.compiler import Compiler
from adapt._compile.patching import Added, Patch


def patches(compiler: Compiler) -> list[Patch]:
    interpret = functools.partial(_interpret, compiler.internal("core.ir"))
    return [
        (compiler.internal("core.byteflow").TraceRunner, "op_LOAD_SUPER_ATTR", Added(_trace)),
        (compiler.internal("core.interpreter").Interpreter, "op_LOAD_SUPER_ATTR", Added(interpret)),
    ]


def _trace(tracer: Any, state: Any, inst: Any) -> None:
    receiver, cls, function, proxy = state.pop(), state.pop(), state.pop(), state.make_temp()
    state.push(proxy)
    # Bit 0 means the same in both instructions, and the order of the stack differs with each Python.
    tracer.op_LOAD_ATTR(state, inst)
    state.instructions[-1][1].update(function=function, explicit=[cls, receiver] if inst.arg & 2 else [])


def _interpret(ir: Any, reader: Any, inst: Any, item: str, res: str, function: str, explicit: list[str]) -> None:
    reader.store(ir.Expr.call(reader.get(function), [reader.get(name) for name in explicit], (), reader.loc), item)
    reader.op_LOAD_ATTR(types.SimpleNamespace(arg=inst.arg >> 1), item, res)
