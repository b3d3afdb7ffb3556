"""Cuts a layout down to the fields that a kernel reads."""

from typing import NamedTuple

from adapt._compile import layout as layouts
from adapt._compile.layout import ArrayLeaf, Group, Layout, Unreadable
from adapt._compile.usage import Use


class Selection(NamedTuple):
    layout: Layout
    leaves: tuple[int, ...]
    """The positions, among all the argument's leaves, of those that are passed."""


def select(use: Use) -> Selection:
    kept: list[int] = []
    return Selection(_select(use.layout, use, 0, kept), tuple(kept))


def _select(layout: Layout, use: Use | None, first: int, kept: list[int]) -> Layout:
    """`use` is None inside something that is read whole."""
    if not isinstance(layout, Group):
        kept += range(first, first + layout.leaves)
        return layout
    whole, start = use is None or use.whole, len(kept)
    children = {}
    for key, child in layout.children.items():
        if whole or (use is not None and key in use.children):
            children[key] = _select(child, use.children[key] if use and not whole else None, first, kept)
        first += child.leaves
    if layout.is_tuple and len(children) == len(layout.children):
        if unreadable := next((child for child in children.values() if isinstance(child, Unreadable)), None):
            del kept[start:]
            return unreadable
        if common := _common(list(children.values())):
            children = dict.fromkeys(children, common)
    return layouts.group(layout.cls, children, layout.keys)


def _common(items: list[Layout]) -> Layout | None:
    """One layout for items that differ only in their arrays' contiguity, so that a loop can run over them."""
    if len(set(items)) <= 1:
        return next(iter(items), None)
    first = items[0]
    if isinstance(first, ArrayLeaf):
        loose = {
            layouts.array_leaf(i.dtype, i.ndim, "A", i.split_elements) if isinstance(i, ArrayLeaf) else None
            for i in items
        }
        return loose.pop() if len(loose) == 1 else None
    groups = [item for item in items if isinstance(item, Group)]
    if len(groups) < len(items) or len({(g.cls, tuple(g.children), g.keys) for g in groups}) > 1:
        return None
    children = {key: _common([g.children[key] for g in groups]) for key in groups[0].children}
    found = {key: child for key, child in children.items() if child}
    return layouts.group(groups[0].cls, found, groups[0].keys) if len(found) == len(children) else None
