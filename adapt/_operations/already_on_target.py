"""Recognises, without planning a move, a structure that cannot change and is on its target already."""

import functools
from typing import Any

from adapt._arrays.detect import library_of_type
from adapt._arrays.view import NUMBERS
from adapt._schema import classes
from adapt._schema.decorator import MARK
from adapt._schema.schema import schema_of
from adapt._transfer.targets import Target
from adapt._tree import containers
from adapt._tree.registry import settled, structure_of
from adapt._tree.tree import Tree

_ATOMS = {type(None), bool, int, float, complex, str, *(dtype.type for dtype in NUMBERS)}
_DEEPEST = 8  # anything deeper takes the long way, which knows the real limit


def is_settled(obj: object, target: Target) -> bool:
    """False whenever it is not sure."""
    if settled.by_id.get(id(obj)) == target:
        return True
    if MARK not in vars(type(obj)) or not _plainly_there(obj, target, _DEEPEST):
        return False
    settled.remember(obj, target)
    return True


def note_moved(tree: Tree, result: object, target: Target) -> None:
    fixed = tree.branches and not tree.others and all(_is_fixed(type(branch.obj)) for branch in tree.branches)
    if fixed and target.library.stable:
        settled.remember(result, target)


def _is_fixed(cls: type) -> bool:
    if structure_of(cls) is containers.FIELDS and classes.is_struct_class(cls):
        return schema_of(cls).frozen and not _caches(cls)
    return cls is tuple


@functools.lru_cache(maxsize=1024)
def _caches(cls: type) -> bool:
    return bool(classes.cached_properties(cls))


def _plainly_there(obj: Any, target: Target, depth: int) -> bool:
    cls: type = type(obj)
    # Only @struct has checked its values already.
    if not (depth and (cls is tuple or MARK in vars(cls)) and _is_fixed(cls)):
        return False
    children = obj if cls is tuple else containers.FIELDS.split(obj)[0].values()
    kinds = set(map(type, children))
    for kind in kinds - _ATOMS:
        same = [child for child in children if type(child) is kind]
        if library_of_type(kind) is target.library:
            if not target.library.plainly_on(same, target.device):
                return False
        elif not all(_plainly_there(child, target, depth - 1) for child in same):
            return False
    return True
