"""A Table as a container. Its children are its columns, but for those that stay on the host."""

from dataclasses import replace
from typing import Any

from adapt._arrays.detect import view_of
from adapt._errors import Unusable
from adapt._tables import columns
from adapt._tables.columns import DATA, PLACES, Arrays, Column, Fields, Numbers, Objects, Ragged, Same
from adapt._tables.table import Table, table_of
from adapt._tree.registry import Container, register


def _split(table: Table[Any]) -> tuple[dict[Any, Any], Any]:
    children: dict[Any, Any] = {}
    match table._column_:
        case Fields(_, inner):
            for key, column in inner.items():
                if not isinstance(column, Same | Objects):
                    is_table = isinstance(column, Fields | Ragged)
                    children[key] = table_of(column, len(table)) if is_table else column.data  # type: ignore[union-attr]
        case Ragged(data, places):
            children = {DATA: data, PLACES: places}
        case Arrays(data):
            children = {DATA: data}
    return children, (table, children)


def _join(children: dict[Any, Any], origin: tuple[Table[Any], dict[Any, Any]]) -> Table[Any]:
    table, before = origin
    if all(child is before[key] for key, child in children.items()):
        return table
    old = new = table._column_
    if isinstance(old, Fields):
        new = Fields(old.cls, old.columns | {key: _column(child, old.columns[key]) for key, child in children.items()})
    elif isinstance(old, Ragged):
        new = replace(old, data=children[DATA], places=children[PLACES])
    elif isinstance(old, Arrays):
        new = Arrays(children[DATA])
    if any(isinstance(leaf, Objects) for leaf in columns.leaves(new).values()) and not _addresses(old) & _addresses(
        new
    ):
        # The arrays have been copied, so storing an item in one Table must not change half of it in the other.
        new = columns.mapped(new, lambda leaf, _: Objects(leaf.data.copy()) if isinstance(leaf, Objects) else leaf)
    return table_of(new, len(table))


def _column(child: Any, old: Column) -> Column:
    if isinstance(child, Table):
        return child._column_
    return Numbers(child, old.cls) if isinstance(old, Numbers) else Arrays(child)


def _addresses(column: Column) -> set[tuple[int, int]]:
    found = set()
    for leaf in columns.leaves(column).values():
        try:
            view = view_of(leaf.data if isinstance(leaf, Numbers | Arrays | Ragged) else None)
        except Unusable:  # it has no array, or a target of the user's has given something else
            continue
        found.add((view.device, view.ptr))
    return found


TABLE = Container(_split, _join, lambda table: (Table, table._for_kernel_))
register(Table, TABLE)
