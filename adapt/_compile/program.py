"""One specialisation of a kernel, compiled for each device when it is first wanted there."""

import dataclasses
import functools
import threading
from typing import TYPE_CHECKING

from adapt._compile import effects, layout
from adapt._compile.abi import Abi
from adapt._compile.compiler import Binary, Compiler, Ir, Request
from adapt._errors import KernelError

if TYPE_CHECKING:
    from adapt._backends.cpu import HostKernel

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
        from adapt._backends.cpu import compile_kernel

        with self._lock:
            if self._host is None:
                self._ir = ir = self.compiler.host_ir(self.request)
                fastmath = bool(self.request.options.get("fastmath"))
                try:
                    self._host = compile_kernel(*ir, fastmath=fastmath, debug=self.request.debug)
                except KernelError as error:
                    code = self.request.function.__code__
                    raise KernelError(f"{code.co_filename}:{code.co_firstlineno}: {error}", error.problems) from None
                self.compiled = True
            return self._host

    def for_gpu(self, cc: tuple[int, int]) -> Binary:
        with self._lock:
            if cc not in self._binaries:
                self._binaries[cc], self._ir = self.compiler.binary(self.request, cc)
                self.compiled = True
            return self._binaries[cc]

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
