"""Holds Ctrl-C back during a compile, until a point where it is safe.

llvmlite hands an object to LLVM and then notes that it has: an exception between the two has it freed twice. An
interrupted import or registration leaves the compiler half set up for good.
"""

import contextlib
import functools
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any

_waiting: list[Callable[[], Any]] = []
"""The call of the user's own handler, once the signal has come."""


def _hold(handler: Any, number: int, frame: Any) -> None:
    _waiting[:] = [functools.partial(handler, number, frame)]


@contextlib.contextmanager
def deferred() -> Iterator[None]:
    handler = signal.getsignal(signal.SIGINT)
    if not (_is_main_thread() and callable(handler)) or getattr(handler, "func", None) is _hold:
        yield
        return
    signal.signal(signal.SIGINT, functools.partial(_hold, handler))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        deliver()


def deliver() -> None:
    """Lets a Ctrl-C that is being held back take effect now."""
    if _waiting and _is_main_thread():
        _waiting.pop()()


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
