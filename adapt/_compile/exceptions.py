"""Numbers the exceptions that kernels can raise, and turns a thread's status back into one.

Numba numbers each function's from 1, so a device function's cannot be told from the kernel's. These numbers are
a hash of the exception and its place, the same in every function and every process.
"""

import linecache
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from adapt._errors import KernelError

_FIRST = 1 << 30


class Raise(NamedTuple):
    cls: type[BaseException]
    args: tuple[Any, ...]
    file: str
    line: int


table: dict[int, Raise] = {}


def number(entry: Raise) -> int:
    status = _FIRST | zlib.crc32(repr(entry).encode()) % _FIRST
    while table.setdefault(status, entry) != entry:
        status = _FIRST | (status + 1) % _FIRST
    return status


def used_by(modules: Sequence[str]) -> dict[int, Raise]:
    """The entries whose numbers occur in some IR."""
    return {status: entry for status, entry in list(table.items()) if any(str(status) in text for text in modules)}


def adopt(entries: dict[int, Raise]) -> bool:
    """Takes in another process's entries. Returns False if one's number means something else here."""
    return all(table.setdefault(status, entry) == entry for status, entry in entries.items())


def decode(status: int, kernel: str, block: tuple[int, ...], thread: tuple[int, ...]) -> BaseException:
    where = f"in kernel {kernel}, block {block}, thread {thread}"
    if status not in table:
        return KernelError.at(kernel, "no exception", f"one raised {where}", "Use debug=True to see which.")
    cls, args, file, line = table[status]
    source = linecache.getline(file, line).strip()
    message = f"{file}:{line}: {args[0] if args else cls.__name__} ({where})" + f"\n    {source}" * bool(source)
    try:
        return cls(message, *args[1:])
    except TypeError:
        error = cls(*args)
        error.add_note(message)
        return error
