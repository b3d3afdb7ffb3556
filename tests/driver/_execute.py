"""Runs a launched kernel on the CPU back end, from the LLVM IR that its cubin was compiled from."""

import ctypes
import functools
import gc
import hashlib
import json
import re
import tempfile
import traceback
from pathlib import Path
from typing import Any

from ._library import BUILD, RawLaunch

STORE = BUILD / "ir"
DEBUG_GLOBALS = ["__errcode__", *(f"__{register}{axis}__" for register in ("tid", "ctaid") for axis in "xyz")]


def ir_path(cubin: bytes) -> Path:
    return STORE / f"{hashlib.sha256(cubin).hexdigest()}.json"


def register(cubin: bytes, modules: list[str]) -> None:
    """Keeps the IR on disk, where a process that takes the cubin from a cache finds it too."""
    STORE.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=STORE, delete=False) as file:
        json.dump(list(modules), file)
    Path(file.name).replace(ir_path(cubin))


def watch_numba() -> None:
    """Registers each cubin that numba-cuda makes."""
    from numba.cuda.codegen import CUDACodeLibrary

    get_cubin = CUDACodeLibrary.get_cubin

    @functools.wraps(get_cubin)
    def get_and_register_cubin(self: Any, cc: Any = None) -> Any:
        cubin = get_cubin(self, cc)
        register(bytes(cubin.code), self.llvm_strs)
        return cubin

    CUDACodeLibrary.get_cubin = get_and_register_cubin


def move_global(module: str, name: str, address: int) -> str:
    """Makes the IR use the driver's copy of an i32 global, which is the one that the host reads."""
    symbol = f'@"{name}"'
    module = re.sub(rf"^{re.escape(symbol)} = .*$", "", module, flags=re.MULTILINE)
    return module.replace(symbol, f"inttoptr (i64 {address} to i32*)")


@functools.cache
def compile_ir(modules: tuple[str, ...], name: str) -> Any:
    from adapt._backends.cpu import compile_kernel

    return compile_kernel(list(modules), name)


class Executor:
    """The hook that the driver calls, for one launch at a time."""

    def __init__(self, library: ctypes.CDLL) -> None:
        self._library = library
        self._kernels: dict[int, Any] = {}

    def __call__(self, pointer: Any) -> None:
        launch = pointer.contents
        # A collection here could free device memory, which would wait for this very launch.
        collecting = gc.isenabled()
        gc.disable()
        try:
            self._run(launch)
        except BaseException:
            self._report(f"{launch.name.decode()} did not run:\n{traceback.format_exc()}")
        finally:
            if collecting:
                gc.enable()

    def _report(self, text: str) -> None:
        self._library.driver_add_violation(text.encode(errors="replace"))

    def _run(self, launch: RawLaunch) -> None:
        # The driver never reuses the address of a function.
        if launch.function not in self._kernels:
            self._kernels[launch.function] = self._compile(launch)
        params = ctypes.string_at(launch.params, launch.params_size)
        self._kernels[launch.function].run(params, tuple(launch.grid), tuple(launch.block), launch.shared)

    def _compile(self, launch: RawLaunch) -> Any:
        name = launch.name.decode()
        path = ir_path(ctypes.string_at(launch.image, launch.image_size))
        if not path.exists():
            raise LookupError("The LLVM IR of its cubin is unknown. Pass both to Driver.register().")
        modules = json.loads(path.read_text())
        for suffix in DEBUG_GLOBALS:
            if address := self._library.driver_global(launch.module, (name + suffix).encode()):
                modules = [move_global(module, name + suffix, address) for module in modules]
        return compile_ir(tuple(modules), name)
