"""Cuts a layout down to the fields that a kernel reads, and gives one type to places that share a variable."""

from typing import NamedTuple

from adapt._compile import layout as layouts
from adapt._compile.layout import ArrayLeaf, Group, Layout, ScalarLeaf, Unreadable
from adapt._compile.structs.usage import Use


class Selection(NamedTuple):
    layout: Layout
    leaves: tuple[int, ...]
    """The positions, among all the argument's leaves, of those that are passed."""


def select(use: Use) -> Selection:
    kept: list[int] = []
    return Selection(_select(use.layout, use, use.others, False, 0, kept), tuple(kept))


def _select(
    layout: Layout, use: Use | None, others: set[Layout], is_field: bool, first: int, kept: list[int]
) -> Layout:
    """`use` is None inside something that is read whole. `others` are the layouts whose type this must have."""
    if not isinstance(layout, Group):
        layout = _leaf(layout, others, is_field)
        kept += range(first, first + layout.leaves)
        return layout
    whole, start = use is None or use.whole, len(kept)
    groups = [other for other in others if isinstance(other, Group)]
    # A tuple that goes where it cannot be followed may be indexed there.
    siblings = set(layout.children.values()) if whole and layout.is_tuple else set()
    siblings = siblings if len(set(map(_outline, siblings))) == 1 else set()
    children = {}
    for key, child in layout.children.items():
        inner = use.children.get(key) if use else None
        if whole or inner:
            alike = {group.children[key] for group in groups if key in group.children} | siblings
            alike |= inner.others if inner else set()
            children[key] = _select(child, None if whole else inner, alike, not layout.is_tuple, first, kept)
        first += child.leaves
    unreadable = next((child for child in children.values() if isinstance(child, Unreadable)), None)
    if unreadable and layout.is_tuple and len(children) == len(layout.children):
        del kept[start:]
        return unreadable
    return layouts.group(layout.cls, children, layout.keys)


def _outline(layout: Layout) -> object:
    """What two layouts must share to be given one type."""
    if isinstance(layout, ArrayLeaf):
        return layout.dtype, layout.ndim, layout.split_elements
    if isinstance(layout, ScalarLeaf):
        return layout.dtype, layout.enum
    return (layout.cls, layout.keys) if isinstance(layout, Group) else layout


def _leaf(layout: Layout, others: set[Layout], is_field: bool) -> Layout:
    varies = any(other is not layout and _outline(other) == _outline(layout) for other in others)
    if isinstance(layout, ArrayLeaf) and varies:
        return layouts.array_leaf(layout.dtype, layout.ndim, "A", layout.split_elements)
    if isinstance(layout, ScalarLeaf) and layout.member is not None:
        # As a constant it can decide a branch, but only a struct's type has room for one.
        if is_field and not varies:
            return layouts.constant(layout.member)
        return layouts.scalar_leaf(layout.dtype, layout.enum)
    return layout
