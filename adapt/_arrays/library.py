"""What adapt needs from an array library."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from adapt._arrays.view import View
from adapt._cuda.streams import Stream
from adapt._errors import Unusable


class ArrayLibrary:
    """A source of arrays."""

    stable = False
    """Whether an array keeps its pointer and stream for life, so that its View may be cached."""

    resizable = False
    """Whether a View's memory can be freed although its owner lives."""

    def still_holds(self, view: View) -> bool:
        return True

    def view(self, array: Any) -> View:
        raise NotImplementedError

    def shape_and_dtype(self, array: Any) -> tuple[tuple[int, ...], np.dtype[Any] | str]:
        """All that a field's declaration constrains. A dtype that NumPy lacks is given by name."""
        return tuple(array.shape), array.dtype

    def current_stream(self, device: int) -> int:
        return 0

    def note_use(self, views: Sequence[View], stream: Stream) -> None:
        """Tells the library's allocator of work on these arrays that is now queued on a stream other than theirs."""

    def stream_finder(self, device: int) -> Callable[[], int]:
        """`current_stream` at the least cost. The legacy default stream may be 0 or 1."""
        return functools.partial(self.current_stream, device)


class TargetLibrary(ArrayLibrary):
    """A library whose arrays adapt can also make."""

    marks_readonly = True
    """Whether a read-only View is still read-only after `wrap` and `view`."""

    carries_stream = False
    """Whether each array names its own stream."""

    def allocate(self, nbytes: int, device: int) -> tuple[int, object]:
        """The address of new memory, 256-byte aligned, and its owner."""
        raise NotImplementedError

    def wrap(self, view: View, stream: Stream | None) -> Any:
        """An array over the view's memory."""
        raise NotImplementedError

    def allocated(self, wrapped: View) -> bool:
        """Whether a View that `wrap` was given is of memory from `allocate`, and not another library's."""
        return wrapped.library is self and wrapped.stream_ordered

    def plainly_on(self, arrays: list[Any], device: int | None) -> bool:
        """Whether a glance shows that arrays of one type are sound, native and on the device. False if unsure."""
        return False

    def expresses(self, view: View) -> bool:
        """Whether `wrap` can take these strides."""
        return True


def refuse_extras(array: Any, plain_classes: str | None = None) -> None:
    """Refuses an array that carries more than its values, which a move or a kernel would drop.

    With `plain_classes`, a library's name, any attribute of an instance counts, unless its class is that library's.
    """
    extras = [
        name
        for name in ("mask", "unit", "units")
        if not callable(found := getattr(array, name, None)) and found is not None
    ]
    if plain_classes and type(array).__module__.partition(".")[0] != plain_classes:
        extras += [name for name, value in getattr(array, "__dict__", {}).items() if value is not None]
    if extras:
        got = f"a {type(array).__name__}, which also has {', '.join(list(dict.fromkeys(extras))[:3])}"
        raise Unusable("a plain array (keep the values and the rest in separate fields)", got)
