"""One specialisation of a kernel, compiled for each device when it is first wanted there."""

import dataclasses
import functools
import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from adapt._compile import effects, layout
from adapt._compile.abi import Abi
from adapt._compile.compiler import Binary, Compiler, Ir, Request
from adapt._errors import KernelError
from adapt._memory import driver

if TYPE_CHECKING:
    from adapt._backends.cpu import HostKernel

T = TypeVar("T")
Leaf = tuple[int, int]
"""An argument, and a place among the leaves that are passed for it."""


class Program:
    def __init__(self, compiler: Compiler, request: Request) -> None:
        self.compiler, self.request = compiler, request
        self.abi = Abi(compiler, request.arguments)
        self.compiled = False
        self._ir: Ir | None = None
        self._host: HostKernel | None = None
        self._binaries: dict[tuple[int, int], Binary] = {}
        self._lock = threading.RLock()

    def __str__(self) -> str:
        return f"({', '.join(map(layout.show, self.request.arguments))})"

    def for_host(self) -> "HostKernel":
        from adapt._backends.cpu.llvm import processor

        with self._lock:
            if self._host is None:
                self._host = self._obtain(self._compile_for_host, processor)
            return self._host

    def _compile_for_host(self) -> tuple["HostKernel", Ir]:
        from adapt._backends.cpu import compile_kernel

        ir, fastmath = self.compiler.host_ir(self.request), bool(self.request.options.get("fastmath"))
        try:
            return compile_kernel(ir.modules, ir.entry, fastmath=fastmath, debug=self.request.debug), ir
        except KernelError as error:
            code = self.request.function.__code__
            raise KernelError(f"{code.co_filename}:{code.co_firstlineno}: {error}", error.problems) from None

    def for_gpu(self, cc: tuple[int, int]) -> Binary:
        with self._lock:
            if cc not in self._binaries:
                build = functools.partial(self.compiler.binary, self.request, cc)
                self._binaries[cc] = self._obtain(build, lambda: (cc, driver.call("cuDriverGetVersion"), _nvvm()))
            return self._binaries[cc]

    def _obtain(self, build: Callable[[], tuple[T, Ir]], target: Callable[[], object]) -> T:
        if self.request.cache:
            from adapt._compile.cache import cached

            code, self._ir = cached(self.compiler, self.request, target(), build)
        else:
            code, self._ir = build()
        self.compiled = True
        return code

    def ptx(self, cc: tuple[int, int]) -> str:
        text = self.compiler.ptx(self.request, cc)
        self.compiled = True
        return text

    @property
    def ir(self) -> Ir:
        with self._lock:
            self._ir = self._ir or self.compiler.host_ir(self.request)
            return self._ir

    @functools.cached_property
    def threads_cooperate(self) -> bool:
        return effects.threads_cooperate(self.ir)

    @functools.cached_property
    def _writes(self) -> effects.Writes:
        return effects.find_writes(self.ir, set(self.abi.data_parameters))

    @property
    def written(self) -> set[Leaf]:
        return {self.abi.data_parameters[index] for index in self._writes.certain}

    @property
    def maybe_written(self) -> set[Leaf]:
        return {self.abi.data_parameters[index] for index in self._writes.possible}

    def locate_write(self, leaf: Leaf) -> tuple[str, int]:
        """Compiles again with line numbers, which only an error needs."""
        request = dataclasses.replace(self.request, options={**self.request.options, "lineinfo": True})
        index = next(index for index, found in self.abi.data_parameters.items() if found == leaf)
        code = request.function.__code__
        location = effects.find_writes(self.compiler.host_ir(request), {index}).certain.get(index)
        return location or (code.co_filename, code.co_firstlineno)


def _nvvm() -> object:
    """Which NVVM would be used. The version that it reports is the same for a whole series."""
    from cuda.pathfinder import load_nvidia_dynamic_lib

    try:
        library = load_nvidia_dynamic_lib("nvvm").abs_path
    except RuntimeError:  # for the compiler to report
        return None
    return library, library and os.stat(library).st_size
