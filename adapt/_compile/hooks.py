"""Puts adapt's passes into a compiler's pipeline, for the length of one of our own compiles."""

import contextlib
import functools
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from adapt._compile import bytecode, diagnostics, foreign, probe, versions
from adapt._compile.blueprint import blueprint_of
from adapt._compile.compiler import Compiler, Request
from adapt._errors import AdaptError


def _private_part(owner: Any, name: str) -> Any:
    if name not in vars(owner):
        raise versions.moved(versions.full_name(owner, name))
    return vars(owner)[name]


@contextlib.contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    original = _private_part(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


def wrapped(owner: Any, name: str, wrapper: Callable[..., Any]) -> contextlib.AbstractContextManager[None]:
    """Replaces a function or method by `wrapper(original, ...)`."""
    original = _private_part(owner, name)
    return replaced(owner, name, lambda *args, **kwargs: wrapper(original, *args, **kwargs))


@contextlib.contextmanager
def compiling(compiler: Compiler, request: Request) -> Iterator[None]:
    """The compiler's own lock keeps other threads' compiles from seeing what is replaced meanwhile."""
    builder = compiler.internal("compiler").DefaultPassBuilder
    analysis = compiler.internal("core.untyped_passes")
    with compiler.internal("core.compiler_lock").global_compiler_lock:
        define, rewrite = builder.define_untyped_pipeline, analysis.rewrite_semantic_constants

        def define_with_structs(*args: Any, **kwargs: Any) -> Any:
            manager = define(*args, **kwargs)
            # After SSA, and before the last pass, which runs an inference of its own.
            manager.passes.insert(-1, (_pass(compiler, probe.remove_structs), "remove structs"))
            # Before anything looks at what a global is.
            first = [cls.__name__ for cls, _ in manager.passes].index("IRProcessing")
            manager.passes.insert(first, (_pass(compiler, foreign.replace_globals), "replace foreign globals"))
            manager.finalize()
            return manager

        def rewrite_but_structs(func_ir: Any, arguments: Any) -> None:
            # It would replace `len(s)` by the number of fields.
            rewrite(func_ir, [compiler.types.pyobject if blueprint_of(kind) else kind for kind in arguments])

        with (
            replaced(builder, "define_untyped_pipeline", staticmethod(define_with_structs)),
            replaced(analysis, "rewrite_semantic_constants", rewrite_but_structs),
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
