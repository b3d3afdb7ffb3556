"""What the adapters share: the compile under way, and its own copies of the device functions that it calls."""

import contextlib
import weakref
from collections.abc import Iterator, Mapping
from typing import Any

from adapt._compile import hooks, members, versions
from adapt._compile.compiler import Compiler, Request
from adapt._compile.foreign import twin

HOST_CC = (9, 0)
"""The GPU whose code the CPU runs."""


class Adapter(Compiler):
    request: Request

    def __init__(self) -> None:
        self._copies: dict[Any, Any] = {}
        self._made: weakref.WeakSet[Any] = weakref.WeakSet()

    def can_share(self, dispatcher: Any) -> bool:
        """Whether the code that a user's dispatcher has, or will get, serves this compile and others alike."""
        raise NotImplementedError

    def new_dispatcher(self, function: Any, options: Mapping[str, Any]) -> Any:
        raise NotImplementedError

    def compile_callee(self, dispatcher: Any, result: Any, arguments: tuple[Any, ...]) -> None:
        raise NotImplementedError

    def device_function(self, function: Any) -> Any:
        given = members.is_dispatcher(function)
        if given and (function in self._made or members.is_library_code(function.py_func) or self.can_share(function)):
            return function
        options = function.targetoptions if given else self.request.options
        key = function, self.request.debug, bool(options.get("fastmath")), bool(self.request.options.get("lineinfo"))
        if key not in self._copies:
            made = self._copies[key] = self.new_dispatcher(function.py_func if given else function, options)
            self._made.add(made)
            if given and not function._can_compile:
                for signature in function.nopython_signatures:
                    result, *arguments = (twin(self, kind) for kind in (signature.return_type, *signature.args))
                    self.compile_callee(made, result, tuple(arguments))
                made.disable_compile()
        return self._copies[key]

    @contextlib.contextmanager
    def compiling(self, request: Request, reuse_copies: bool) -> Iterator[None]:
        with versions.naming_moved_parts(), hooks.compiling(self, request):
            outer = dict(vars(self))
            self.request, self._copies = request, self._copies if reuse_copies else {}
            try:
                yield
            finally:
                self.__dict__ = outer
