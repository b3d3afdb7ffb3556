"""A struct pickles as any dataclass does. Numba's device arrays cannot, so their values are stored as NumPy's."""

import weakref
from collections.abc import Callable
from typing import Any

from adapt._arrays.detect import library_of_type
from adapt._arrays.libraries.numba_arrays import NUMBA, NUMBA_MLIR
from adapt._schema import classes


class _StandIn:
    def __init__(self, array: Any) -> None:
        self.array = array

    def __reduce_ex__(self, protocol: Any) -> Any:
        import adapt  # the layer above

        return adapt.adapt(self.array, to="cpu").__reduce_ex__(protocol)

    def __deepcopy__(self, memo: Any) -> Any:
        import adapt

        return adapt.adapt(self.array, to=type(self.array), copy=True)


# One for each array while a pickler remembers it, so that an array in two fields is still one afterwards.
_stand_ins: weakref.WeakValueDictionary[int, _StandIn] = weakref.WeakValueDictionary()


def _storable(value: Any) -> Any:
    cls: type = type(value)
    if library_of_type(cls) in (NUMBA, NUMBA_MLIR):
        return _stand_ins.setdefault(id(value), _StandIn(value))
    if isinstance(value, tuple) or cls in (list, dict):
        old = list(value.values() if cls is dict else value)
        new = list(map(_storable, old))
        if any(after is not before for after, before in zip(new, old, strict=True)):
            if isinstance(value, tuple):
                return classes.rebuild_tuple(cls, new)
            return dict(zip(value, new, strict=True)) if cls is dict else new
    elif getattr(cls, "__adapt_sparse__", False):
        return classes.rebuild(value, _storable(vars(value)))
    return value


def getting_state(cls: Any) -> Callable[[Any], Any]:
    inherited = cls.__getstate__

    def __getstate__(self: Any) -> Any:
        state = inherited(self)
        try:
            return _storable(state)
        except RecursionError:  # a host() field that holds itself
            return state

    return __getstate__


def shallow_copy(self: Any) -> Any:
    """The default one would go by way of the stand-ins."""
    return classes.rebuild(self, {})
