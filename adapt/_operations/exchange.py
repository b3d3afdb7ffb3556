"""A copy of a structure with two of its parts exchanged."""

import ast
import functools
from typing import Any, TypeVar

from adapt._errors import FieldError, Problem, did_you_mean
from adapt._schema import classes
from adapt._schema.decorator import MARK
from adapt._schema.schema import schema_of
from adapt._schema.values import ValueCheck
from adapt._tree.registry import child_path, structure_of
from adapt._tree.tree import root_path

T = TypeVar("T")
Keys = tuple[Any, ...]


def exchanged(obj: T, first: str, second: str) -> T:
    root = root_path(obj, "obj")
    (a, at_a), (b, at_b) = _find(obj, root, first), _find(obj, root, second)
    if at_a != at_b and at_a[: len(at_b)] == at_b[: len(at_a)]:
        raise FieldError.at(f"{root}.{second}", f"a field apart from {first}", "one that holds it or is inside it")
    problems: list[Problem] = []
    result: T = _replaced(obj, root, {at_a: b, at_b: a}, problems)
    if problems:
        raise FieldError.of(problems)
    return result


@functools.lru_cache(maxsize=256)
def parse(path: str) -> Keys:
    """`layers[2].weight` as `("layers", 2, "weight")`."""
    keys = []
    try:
        node = ast.parse(f"root{path}" if path.startswith("[") else f"root.{path}", mode="eval").body
        while isinstance(node, ast.Attribute | ast.Subscript):
            keys.append(node.attr if isinstance(node, ast.Attribute) else ast.literal_eval(node.slice))
            node = node.value
        if isinstance(node, ast.Name):
            return tuple(reversed(keys))
    except (SyntaxError, ValueError, AttributeError):
        pass
    raise FieldError.at("swap()", 'a path like "state.u" or "layers[2].weight"', repr(path))


def _children(obj: Any) -> dict[Any, Any]:
    if classes.is_struct_class(type(obj)):
        return {name: getattr(obj, name) for name in schema_of(type(obj)).fields if hasattr(obj, name)}
    structure = structure_of(type(obj))
    return dict(structure.split(obj)[0]) if structure else {}


def _find(obj: Any, path: str, text: str) -> tuple[Any, Keys]:
    keys = []
    for key in parse(text):
        children = _children(obj)
        if isinstance(obj, tuple) and key in getattr(obj, "_fields", ()):
            key = getattr(obj, "_fields").index(key)  # noqa: B009
        elif isinstance(obj, tuple | list) and isinstance(key, int) and -len(obj) <= key < 0:
            key += len(obj)
        if key not in children:
            where = f"{path}.{key}" if isinstance(key, str) else f"{path}[{key!r}]"
            raise FieldError.at(where, f"a part of {type(obj).__name__}", "nothing there", did_you_mean(key, children))
        obj, path = children[key], child_path(path, obj, key)
        keys.append(key)
    return obj, tuple(keys)


def _replaced(obj: Any, path: str, values: dict[Keys, Any], problems: list[Problem]) -> Any:
    if () in values:
        return values[()]
    children, changes = _children(obj), {}
    for key in {keys[0] for keys in values}:
        inner = {keys[1:]: value for keys, value in values.items() if keys[0] == key}
        changes[key] = _replaced(children[key], child_path(path, obj, key), inner, problems)
    cls = type(obj)
    if not classes.is_struct_class(cls):
        structure = structure_of(cls)
        assert structure is not None
        return structure.join(children | changes, structure.split(obj)[1])
    # A cached property may have been computed from what has just been exchanged.
    new = classes.rebuild(obj, changes, without=classes.cached_properties(cls))
    narrowed = ValueCheck(problems).fields(new, path)
    for name in changes if MARK in vars(cls) else ():
        object.__setattr__(new, name, narrowed[name])
    return new
