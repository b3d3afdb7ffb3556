"""Recognises, without planning a move, a structure that cannot change and is on its target already."""

import contextlib
from typing import Any

from adapt._arrays.detect import library_of, library_of_type
from adapt._memo import forget_at_death
from adapt._schema import classes
from adapt._schema.container import STRUCT
from adapt._schema.schema import schema_of
from adapt._transfer.targets import Target
from adapt._tree import registry
from adapt._tree.tree import ATOMS, Tree

_DEEPEST = 8  # deeper structures skip this fast path

_known: dict[int, tuple[Target, int, object]] = {}
"""By a struct's id: the target that it is on, and the registry's version then. A new rule may open it differently."""


def is_on_target(obj: object, target: Target) -> bool:
    """False whenever it is not sure."""
    if (entry := _known.get(id(obj))) and entry[0] == target and entry[1] == registry.version:
        return True
    if not classes.is_decorated(type(obj)) or not _plainly_there(obj, target, _DEEPEST):
        return False
    _remember(obj, target)
    return True


def note_moved(tree: Tree, result: object, target: Target) -> None:
    all_known = all(isinstance(node.value, ATOMS) or library_of(node.value) for node in tree.leaves)
    if all_known and tree.branches and all(_is_fixed(type(node.value)) for node in tree.branches):
        _remember(result, target)


def _remember(obj: object, target: Target) -> None:
    if not target.library.resizable:
        with contextlib.suppress(TypeError):  # it can have no weak reference
            _known[id(obj)] = target, registry.version, forget_at_death(obj, _known)


def _is_fixed(cls: type) -> bool:
    if registry.container_of(cls) is STRUCT:
        return schema_of(cls).frozen and not classes.cached_properties(cls)
    return cls is tuple


def _plainly_there(obj: Any, target: Target, depth: int) -> bool:
    cls: type = type(obj)
    if not (depth and (cls is tuple or classes.is_decorated(cls)) and _is_fixed(cls)):
        return False
    children = obj if cls is tuple else STRUCT.split(obj)[0].values()
    for kind in set(map(type, children)):
        same = [] if issubclass(kind, ATOMS) else [child for child in children if type(child) is kind]
        if library_of_type(kind) is target.library:
            if not target.library.plainly_on(same, target.device):
                return False
        elif not all(_plainly_there(child, target, depth - 1) for child in same):
            return False
    return True
