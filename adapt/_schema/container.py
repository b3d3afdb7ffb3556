"""A struct as a container. Its children are all its attributes but the `host()` and `static()` fields."""

from typing import Any

from adapt._schema import classes
from adapt._schema.schema import schema_of
from adapt._tree.objects import attributes
from adapt._tree.registry import Container, register_family


def _split(obj: Any) -> tuple[dict[str, Any], Any]:
    children = attributes(obj)
    for name in schema_of(type(obj)).unmoved:
        children.pop(name, None)
    return children, obj


def _join(children: dict[str, Any], old: Any) -> Any:
    if schema_of(type(old)).frozen and all(getattr(old, name) is child for name, child in children.items()):
        return old
    return classes.rebuild(old, children)


STRUCT = Container(_split, _join)
"""A kernel reads a struct by its schema, so this has no `in_kernel`."""

_MARKS = ("__dataclass_fields__", "__pydantic_generic_metadata__")
register_family(lambda cls: STRUCT if any(mark in vars(cls) for mark in _MARKS) else None)
