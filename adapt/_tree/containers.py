"""The built-in containers. None is rebuilt through its constructor, which may validate, convert or copy."""

import collections
import functools
from typing import Any

from adapt._schema import classes
from adapt._schema.schema import schema_of
from adapt._tree.registry import Attribute, Structure, register_family, register_structure


def _split_items(obj: Any) -> tuple[dict[Any, Any], Any]:
    children = dict(_dict_base(obj).items(obj) if isinstance(obj, dict) else enumerate(obj))
    if type(obj) not in (tuple, list, dict) and getattr(obj, "__dict__", None) is not obj:
        children |= {Attribute(name): value for name, value in classes.attributes(obj).items()}
    return children, obj


def _join_items(children: dict[Any, Any], old: Any) -> Any:
    cls = type(old)
    items = {key: value for key, value in children.items() if type(key) is not Attribute}
    new: Any
    if isinstance(old, tuple):
        if all(child is was for child, was in zip(children.values(), _split_items(old)[0].values(), strict=True)):
            return old
        new = classes.rebuild_tuple(cls, items.values())
    elif isinstance(old, list):
        new = list.__new__(cls)
        list.extend(new, items.values())
    else:
        new = _dict_base(old).__new__(cls)
        for key, value in items.items():
            _dict_base(old).__setitem__(new, key, value)
        if isinstance(old, collections.defaultdict):
            new.default_factory = old.default_factory
        if getattr(old, "__dict__", None) is old:
            new.__dict__ = new
    for key, value in children.items():
        if type(key) is Attribute:
            object.__setattr__(new, key.name, value)
    return new


def _dict_base(obj: Any) -> Any:
    return collections.OrderedDict if isinstance(obj, collections.OrderedDict) else dict


def _split_partial(obj: functools.partial[Any]) -> tuple[dict[str, Any], Any]:
    return {"func": obj.func, "args": obj.args, "keywords": obj.keywords, "__dict__": vars(obj)}, type(obj)


def _join_partial(children: dict[str, Any], cls: Any) -> Any:
    new: Any = functools.partial.__new__(cls, children["func"])
    new.__setstate__(tuple(children.values()))
    return new


def _split_attributes(obj: Any) -> tuple[dict[str, Any], Any]:
    children = classes.attributes(obj)
    if classes.is_struct_class(type(obj)):
        for name in schema_of(type(obj)).unmoved:
            children.pop(name, None)
    return children, obj


def _join_attributes(children: dict[str, Any], old: Any) -> Any:
    cls = type(old)
    frozen = classes.is_struct_class(cls) and schema_of(cls).frozen
    if frozen and all(getattr(old, name) is child for name, child in children.items()):
        return old
    return classes.rebuild(old, children)


FIELDS = Structure(_split_attributes, _join_attributes)
_FIELD_MARKS = ("__dataclass_fields__", "__attrs_attrs__", "__pydantic_generic_metadata__")

register_structure(tuple, split=_split_items, join=_join_items)
register_structure(list, split=_split_items, join=_join_items)
register_structure(dict, split=_split_items, join=_join_items)
register_structure(functools.partial, split=_split_partial, join=_join_partial)
register_family(lambda cls: FIELDS if any(mark in vars(cls) for mark in _FIELD_MARKS) else None)
