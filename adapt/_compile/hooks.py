"""Puts adapt's passes into a compiler's pipeline, for one of our own compiles and for its thread alone."""

import contextlib
import functools
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from adapt._compile import bytecode, cross_compiler, diagnostics, members, versions
from adapt._compile.compiler import Compiler, Request
from adapt._compile.structs import lower_structs, unroll
from adapt._compile.structs.struct_type import struct_type_of
from adapt._errors import AdaptError


@contextlib.contextmanager
def wrapped(owner: Any, name: str, wrapper: Callable[..., Any]) -> Iterator[None]:
    """Replaces a function, a method or a property by `wrapper(original, ...)`. Other threads still get the original."""
    if name not in vars(owner):
        raise versions.moved(versions.full_name(owner, name))
    member, thread = vars(owner)[name], threading.get_ident()
    original: Any = member.fget if isinstance(member, property) else getattr(member, "__func__", member)

    def either(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs) if threading.get_ident() == thread else original(*args, **kwargs)

    setattr(owner, name, type(member)(either) if isinstance(member, property | staticmethod) else either)
    try:
        yield
    finally:
        setattr(owner, name, member)


@contextlib.contextmanager
def compiling(compiler: Compiler, request: Request) -> Iterator[None]:
    def define_with_structs(original: Any, *args: Any, **kwargs: Any) -> Any:
        manager = original(*args, **kwargs)
        # After SSA, and before the last pass, which runs an inference of its own.
        manager.passes.insert(-1, (_pass(compiler, lower_structs.remove_structs), "remove structs"))
        # Before anything looks at what a global is.
        first = [cls.__name__ for cls, _ in manager.passes].index("IRProcessing")
        manager.passes.insert(first, (_pass(compiler, _prepare_globals), "prepare globals"))
        manager.finalize()
        return manager

    def rewrite_but_structs(original: Any, func_ir: Any, arguments: Any) -> None:
        # It would replace `len(s)` by the number of fields.
        original(func_ir, [compiler.types.pyobject if _has_own_length(kind) else kind for kind in arguments])

    with (
        compiler.internal("core.compiler_lock").global_compiler_lock,
        wrapped(compiler.internal("compiler").DefaultPassBuilder, "define_untyped_pipeline", define_with_structs),
        wrapped(compiler.internal("core.untyped_passes"), "rewrite_semantic_constants", rewrite_but_structs),
        _own_overloads(compiler),
        bytecode.reading_super(compiler),
        warnings.catch_warnings(),
    ):
        # Line numbers come from the bytecode, and are right without the source.
        warnings.filterwarnings("ignore", "Could not find source for function")
        diagnostics.suspect.found = None
        try:
            with versions.naming_moved_parts():
                yield
        except AdaptError:
            raise
        except Exception as error:
            raise diagnostics.explain(error, request.function) from error


def _has_own_length(kind: Any) -> bool:
    cls = getattr(kind, "instance_class", None)
    return bool(struct_type_of(kind) or (isinstance(cls, type) and members.method(cls, "__len__")))


def _prepare_globals(compiler: Compiler, state: Any) -> None:
    function, undefined = state.func_ir.func_id.func, compiler.internal("core.ir").UNDEFINED
    for block in state.func_ir.blocks.values():
        for statement in block.body:
            node: Any = getattr(statement, "value", None)
            if type(node).__name__ in ("Global", "FreeVar"):
                if node.value is undefined or (
                    type(node).__name__ == "Global" and node.name not in function.__globals__
                ):
                    node.value = compiler.request.last_values.get(function, node.name, node.value)
                node.value = cross_compiler.twin(compiler, node.value)
    unroll.hide_markers(state.func_ir)


_library_overloads: dict[type, dict[Any, Any]] = {}


@contextlib.contextmanager
def _own_overloads(compiler: Compiler) -> Iterator[None]:
    """Keeps what `@overload` compiles for us apart from what it compiles for `cuda.jit`, which must not get our code.

    The compiler's own are kept for our next compile. The user's are not, since their globals may change.
    """
    theirs: dict[Any, dict[Any, Any]] = {}

    def get_implementation(original: Any, template: Any, *args: Any) -> Any:
        cls = type(template)
        if cls not in theirs:
            is_users = members.python_function(cls._overload_func) or members.python_function(cls.key)
            theirs[cls], cls._impl_cache = cls._impl_cache, {} if is_users else _library_overloads.setdefault(cls, {})
        return original(template, *args)

    try:
        with wrapped(compiler.internal("typing.templates")._OverloadFunctionTemplate, "_get_impl", get_implementation):
            yield
    finally:
        for cls, cache in theirs.items():
            cls._impl_cache = cache


@functools.cache
def _pass(compiler: Compiler, run: Callable[[Compiler, Any], None]) -> Any:
    machinery = compiler.internal("core.compiler_machinery")

    class Pass(machinery.FunctionPass):  # type: ignore[misc, name-defined]
        _name = f"adapt_{run.__name__}"

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            run(compiler, state)
            return True

    return machinery.register_pass(mutates_CFG=True, analysis_only=False)(Pass)
