"""The built-in containers. None is rebuilt through its constructor, which may validate, convert or copy."""

import collections
import functools
from typing import Any

from adapt._tree import objects
from adapt._tree.paths import Attribute
from adapt._tree.registry import Container, register, register_family


def _split_items(obj: Any) -> tuple[dict[Any, Any], Any]:
    children = dict(_dict_base(obj).items(obj) if isinstance(obj, dict) else enumerate(obj))
    if type(obj) not in (tuple, list, dict) and getattr(obj, "__dict__", None) is not obj:
        children |= {Attribute(name): value for name, value in objects.attributes(obj).items()}
    return children, obj


def _join_items(children: dict[Any, Any], old: Any) -> Any:
    cls = type(old)
    items = {key: value for key, value in children.items() if type(key) is not Attribute}
    new: Any
    if isinstance(old, tuple):
        if all(child is was for child, was in zip(children.values(), _split_items(old)[0].values(), strict=True)):
            return old
        new = objects.rebuild_tuple(cls, items.values())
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


def _split_attributes(obj: Any) -> tuple[dict[str, Any], type]:
    return objects.attributes(obj), type(obj)


def _tuple_in_kernel(obj: tuple[Any, ...]) -> tuple[type, dict[int, Any]]:
    return type(obj) if hasattr(obj, "_asdict") else tuple, dict(enumerate(tuple.__iter__(obj)))


TUPLE = Container(_split_items, _join_items, _tuple_in_kernel)
_ATTRS = Container(
    _split_attributes,
    lambda children, cls: objects.with_attributes(cls, children),
    lambda obj: (type(obj), objects.attributes(obj)),
)

register(tuple, TUPLE)
register(list, Container(_split_items, _join_items))
register(dict, Container(_split_items, _join_items))
register(functools.partial, Container(_split_partial, _join_partial))
register_family(lambda cls: _ATTRS if "__attrs_attrs__" in vars(cls) else None)
