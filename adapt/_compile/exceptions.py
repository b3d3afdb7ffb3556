"""Numbers the exceptions that kernels can raise, and turns a thread's status back into one.

Numba numbers each function's from 1, so a device function's cannot be told from the kernel's. These numbers are
a hash of the exception and its place, the same in every function and every process.
"""

import linecache
import weakref
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from adapt._errors import KernelError

_FIRST = 1 << 30


@dataclass(frozen=True)
class Raise:
    """An exception, and the line that raises it."""

    cls: type[BaseException]
    args: tuple[Any, ...]
    file: str
    line: int


table: weakref.WeakValueDictionary[int, Raise] = weakref.WeakValueDictionary()
"""Every number in use. Each entry is held by the notes of the compiles that need it, or by `in_library_code`."""

in_library_code: dict[int, Raise] = {}
"""Those of the compiler's own functions, which are compiled once for many kernels."""


def number(entry: Raise, holder: dict[int, Raise]) -> int:
    """The entry's number, which is its own for as long as `holder` lives."""
    status = _FIRST | zlib.crc32(repr(entry).encode()) % _FIRST
    while not adopt({status: entry}, holder):
        status = _FIRST | (status + 1) % _FIRST
    return status


def used_by(modules: Sequence[str], holder: dict[int, Raise]) -> dict[int, Raise]:
    """The entries, of `holder` or of library code, whose numbers occur in some IR."""
    known = in_library_code | holder
    return {status: entry for status, entry in known.items() if any(str(status) in text for text in modules)}


def adopt(entries: dict[int, Raise], holder: dict[int, Raise]) -> bool:
    """Takes in entries that have their numbers. Returns False if one's number means something else here."""
    found = {status: table.setdefault(status, entry) for status, entry in entries.items()}
    if found == entries:
        holder.update(found)
    return found == entries


def decode(status: int, kernel: str, block: tuple[int, ...], thread: tuple[int, ...]) -> BaseException:
    where = f"in kernel {kernel}, block {block}, thread {thread}"
    if (entry := table.get(status)) is None:
        return KernelError.at(kernel, "no exception", f"one raised {where}", "Use debug=True to see which.")
    cls, args, file, line = entry.cls, entry.args, entry.file, entry.line
    source = linecache.getline(file, line).strip()
    message = f"{file}:{line}: {args[0] if args else cls.__name__} ({where})" + f"\n    {source}" * bool(source)
    try:
        return cls(message, *args[1:])
    except TypeError:
        error = cls(*args)
        error.add_note(message)
        return error
