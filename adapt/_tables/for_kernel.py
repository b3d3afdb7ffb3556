"""The flat form in which a kernel receives a Table: the type of an item, the length, and one array for each column.

The item's type is the one that such a struct has as an argument, so that the two can share a variable. It also says
how to find the arrays: the key of each is the path from the item to that field.
"""

import enum
from collections.abc import Iterator
from typing import Any

from adapt._abi import arg_types, enum_codes
from adapt._abi.arg_types import ITEM, LENGTH, ArgType, ArrayType, Group, ScalarType
from adapt._schema.schema import schema_of
from adapt._schema.specifiers import HostSpec, Spec
from adapt._tables import arrays, columns
from adapt._tables.columns import Arrays, Column, Fields, Numbers, Ragged, Same
from adapt._tree.paths import Suffix, step


def parts(column: Column, length: int, path: str) -> dict[Suffix, Any]:
    return {ITEM: arg_types.item_type(_type_of(column, None, path)), LENGTH: length, **columns.arrays_of(column)}


def _type_of(column: Column, spec: Spec | None, path: str) -> ArgType:
    match column:
        case Fields(cls, inner):
            types = {key: _type_of(one, _spec_of(cls, key, spec), path + step(cls, key)) for key, one in inner.items()}
            return arg_types.group(cls, types)
        case Numbers(_, enum.EnumType() as cls):
            return arg_types.scalar_type(enum_codes.dtype_of(cls), cls)
        case Numbers(data):
            return arg_types.scalar_type(arrays.view_at(data, path).dtype)
        case Arrays(data) | Ragged(data):
            view = arrays.view_at(data, path)
            rank = column.host_places.shape[1] if isinstance(column, Ragged) else len(view.shape)
            return arg_types.array_type(view.dtype, rank - 1, "C", False)
        case Same(value):
            return arg_types.constant(value)
    if isinstance(spec, HostSpec):
        return arg_types.HOST_FIELD
    return arg_types.unreadable("a column of Python objects", "Make it a number, an enum or an array.")


def _spec_of(cls: type, key: Any, outer: Spec | None) -> Spec | None:
    """A tuple's items have that of the tuple."""
    return outer if issubclass(cls, tuple) else schema_of(cls).fields[key].spec


def stored(item: ArgType, suffix: str = "", spec: Spec | None = None) -> Iterator[tuple[Suffix, Any, Spec | None]]:
    """The key, the type and the specifier of each field of an item that has an array."""
    if isinstance(item, Group):
        for key, child in item.children.items():
            yield from stored(child, suffix + step(item.cls, key), _spec_of(item.cls, key, spec))
    elif isinstance(item, ScalarType | ArrayType):
        yield Suffix(suffix), item, spec


def keys_of(item: ArgType) -> list[Suffix]:
    """Of all the arrays that a Table of such items may have, in their order. Only a ragged column has two."""
    return [key for suffix, _, _ in stored(item) for key in (suffix, columns.places_of(suffix))]


def read_only_keys(item: ArgType) -> set[Suffix]:
    return {suffix for suffix, _, spec in stored(item) if getattr(spec, "readonly", False)}


def key_of_field(item: ArgType, name: str) -> Any:
    """Among an item's children, that of `t.name`. None if there is no such column."""
    if not isinstance(item, Group):
        return None
    names = getattr(item.cls, "_fields", ()) if item.is_tuple else ()
    key = names.index(name) if name in names else name
    return key if key in item.children else None
