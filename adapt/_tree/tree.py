"""Takes a structure apart into its distinct leaves, and puts it together again around new ones."""

import enum
import gc
import types
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from adapt._arrays.detect import library_of
from adapt._errors import FieldError, Problem
from adapt._schema import classes
from adapt._tree import (
    containers,  # noqa: F401 (they register the built-in structures)
    sparse,  # noqa: F401 (they register the built-in structures)
)
from adapt._tree.registry import Structure, child_path, structure_of

DEEPEST = 100

_ATOMS = (type(None), bool, int, float, complex, str, bytes, np.generic, np.dtype, enum.Enum)
_CODE = (type, types.ModuleType, types.CodeType, types.FrameType)


class Branch(NamedTuple):
    obj: Any
    path: str
    structure: Structure
    children: Mapping[Any, Any]
    extra: Any


def root_path(obj: object, name: str) -> str:
    """A path starts at a struct's class, or else at the name of the parameter."""
    cls = type(obj)
    named = cls.__module__ not in ("builtins", "collections", "functools") and library_of(obj) is None
    return str(classes.origin_and_args(cls)[0].__name__) if named and structure_of(cls) else name


def refuse_nesting(path: str, cycle: bool) -> FieldError:
    if cycle:
        return FieldError.at(path, "a tree", "a container that holds itself", "Keep the back reference in host().")
    return FieldError.at(path, f"at most {DEEPEST} levels of nesting", "more")


class Tree:
    """A structure taken apart. An object that occurs twice is visited once, under its first path."""

    def __init__(self, root: object, is_leaf: Callable[[Any], object]) -> None:
        self.root = root
        self.leaves: list[tuple[Any, str]] = []
        self.branches: list[Branch] = []
        """Children come before their parents."""
        self.others: list[tuple[Any, str]] = []
        """Objects that are neither leaves nor known containers."""
        self._is_leaf = is_leaf
        self._seen: set[int] = set()
        self._open: set[int] = set()
        self._visit(root, root_path(root, "obj"))

    def _visit(self, obj: Any, path: str) -> None:
        if id(obj) in self._seen:
            if id(obj) in self._open:
                raise refuse_nesting(path, cycle=True)
            return
        self._seen.add(id(obj))
        if self._is_leaf(obj):
            self.leaves.append((obj, path))
        elif isinstance(obj, _ATOMS):
            pass
        elif structure := structure_of(type(obj)):
            if len(self._open) >= DEEPEST:
                raise refuse_nesting(path, cycle=False)
            children, extra = structure.split(obj)
            if not isinstance(children, Mapping):
                raise FieldError.at(path, "a mapping of children from split()", type(children).__name__)
            self._open.add(id(obj))
            for key, child in children.items():
                self._visit(child, child_path(path, obj, key))
            self._open.remove(id(obj))
            self.branches.append(Branch(obj, path, structure, children, extra))
        else:
            self.others.append((obj, path))

    def hidden_arrays(self) -> list[Problem]:
        """The unknown objects that would be left behind with an array inside."""
        expected = "an array or a known container (use register_structure, or keep it in a host() field)"
        return [
            Problem(path, expected, f"{type(obj).__name__}, which holds an array")
            for obj, path in self.others
            if _hides_array(obj)
        ]

    def rebuild(self, new: dict[int, Any]) -> Any:
        """Takes the new leaves by the `id` of the old ones, and adds the new containers likewise."""
        for obj, _, structure, children, extra in self.branches:
            new[id(obj)] = structure.join({key: new.get(id(old), old) for key, old in children.items()}, extra)
        return new.get(id(self.root), self.root)


def _hides_array(root: object) -> bool:
    pending, seen = [root], {id(root)}
    for obj in pending:
        # A compiled function or a logger leads to the whole program, whose arrays are not this object's.
        if isinstance(obj, _ATOMS + _CODE) or _is_global_service(type(obj)):
            continue
        if library_of(obj) or hasattr(type(obj), "__array__"):
            return True
        if isinstance(obj, types.FunctionType):
            inside = [obj.__closure__, obj.__defaults__, obj.__kwdefaults__]
        else:
            inside = gc.get_referents(obj)
        for child in inside:
            if id(child) not in seen:
                seen.add(id(child))
                pending.append(child)
    return False


def _is_global_service(cls: type) -> bool:
    return cls.__module__ == "logging" or "Dispatcher" in cls.__name__ or cls.__module__.startswith("adapt._launch")
