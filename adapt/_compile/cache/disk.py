"""Compiled kernels on disk, for `@kernel(cache=True)`. Any file here may be deleted at any time."""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from adapt._compile import exceptions
from adapt._compile.cache import dependencies
from adapt._compile.compiler import Compiler, Request
from adapt._llvm.reader import Ir

T = TypeVar("T")
_CHECKSUM_BYTES = 32


def folder() -> Path:
    if chosen := os.environ.get("ADAPT_CACHE_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "adapt"


def cached(compiler: Compiler, request: Request, target: object, build: Callable[[], tuple[T, Ir]]) -> tuple[T, Ir]:
    """What `build` returns, or once returned. `target` is whatever else its result depends on."""
    name = request.function.__name__
    try:
        path = folder() / _key(compiler, request, target)
    except dependencies.Opaque as opaque:
        warnings.warn(f"{name} is not cached: it uses {opaque}, in which a change could go unseen.", stacklevel=1)
        return build()
    if stored := _read(path):
        code, ir, raises, functions = stored
        if exceptions.adopt(raises, request.notes.raises):
            request.notes.functions.update(functions)
            return code, ir
    code, ir = build()
    try:
        _write(path, (code, ir, exceptions.used_by(ir.modules, request.notes.raises), request.notes.functions))
    except (OSError, pickle.PicklingError, AttributeError) as error:
        warnings.warn(f"{name} is not cached: {error}", stacklevel=1)
    return code, ir


def _key(compiler: Compiler, request: Request, target: object) -> str:
    if request.options.get("link"):
        raise dependencies.Opaque("linked code")
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    setting = compiler.name, compiler.versions(), np.__version__, sys.version, _own_version(), settings, repr(target)
    values = request.arguments, request.debug, sorted(request.options.items()), setting
    overloads = [function for _, function in dependencies.users_overloads(compiler)]  # any may change what a call means
    return dependencies.digest([request.function, *overloads], values)


@functools.cache
def _own_version() -> str:
    """Of the source, since a checkout changes between releases."""
    files = sorted(file for file in Path(__file__).parents[1].rglob("*") if file.suffix in (".py", ".ll"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _read(path: Path) -> Any:
    """None for a file that is missing or damaged, or that names an exception class which has gone."""
    try:
        data = path.read_bytes()
        if hashlib.sha256(data[_CHECKSUM_BYTES:]).digest() == data[:_CHECKSUM_BYTES]:
            return pickle.loads(data[_CHECKSUM_BYTES:])
    except (OSError, ImportError, AttributeError):
        pass
    return None


def _write(path: Path, value: object) -> None:
    data = pickle.dumps(value)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A reader sees a whole file or none, however many processes write it at once.
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(hashlib.sha256(data).digest() + data)
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)
