"""A struct pickles as any dataclass does. Numba's device arrays cannot, so their values are stored as NumPy's.

Stored pickles of a class name `_storable` and `shallow_copy`.
"""

import copy
import operator
import weakref
from collections.abc import Callable
from typing import Any

from adapt._arrays.detect import library_of_type, view_of
from adapt._errors import StructDefinitionError
from adapt._schema import classes
from adapt._schema.checking import split_undecorated
from adapt._transfer import targets
from adapt._transfer.move import move
from adapt._tree.tree import Node, Opened, Tree


class _StandIn:
    """In the state that pickle or deepcopy asks for, it takes the place of a field that is or holds such an array."""

    def __init__(self, tree: Tree, arrays: list[Node]) -> None:
        self._tree, self._arrays = tree, arrays

    def __reduce__(self) -> tuple[Any, ...]:
        for node in self._arrays:
            if (values := _downloaded.get(id(node.value))) is None:
                values = _downloaded[id(node.value)] = _copy_of(node, "cpu")
            node.extra = values  # so that the entry lasts as long as the pickler remembers this stand-in
        return operator.getitem, ([self._tree.rebuild({node: node.extra for node in self._arrays}, True)], 0)

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        for node in self._arrays:
            if id(node.value) not in memo:
                memo[id(node.value)] = _copy_of(node, type(node.value))
        return copy.deepcopy(self._tree.root.value, memo)


# One for each array while a pickler remembers it, so that an array in two fields is still one afterwards.
_downloaded: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def _copy_of(node: Node, to: object) -> Any:
    target = targets.built_in(to)
    assert target is not None
    return move([node.value], [view_of(node.value)], [node.path], target, None, copy=True)[0]


def _storable(state: Any) -> Any:
    """The state of a struct, in any of the forms that `__getstate__` gives, with stand-ins where they are needed."""
    if type(state) is dict:
        return {name: stand_in(value, name) for name, value in state.items()}
    if type(state) is tuple and len(state) == 2 and type(state[1]) is dict:  # a `__dict__`, and the slots
        return tuple(map(_storable, state))
    return stand_in(state, "state")


def stand_in(value: Any, name: str) -> Any:
    """What to pickle in the place of a value."""
    tree = Tree(value, name, _split)
    arrays = [node for node in tree.leaves if (library := library_of_type(type(node.value))) and not library.pickles]
    return _StandIn(tree, arrays) if arrays else value


def _split(value: Any) -> Opened:
    try:
        return split_undecorated(value)
    except StructDefinitionError:  # a host() field may hold any dataclass
        return None


def getting_state(cls: Any) -> Callable[[Any], Any]:
    inherited = cls.__getstate__

    def __getstate__(self: Any) -> Any:
        return _storable(inherited(self))

    return __getstate__


def shallow_copy(self: Any) -> Any:
    """The default one would go by way of the stand-ins."""
    return classes.rebuild(self, {})
