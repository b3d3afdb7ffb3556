"""`describe()`."""

from collections.abc import Iterator
from typing import Any

from adapt._arrays.detect import library_of, summary, view_of
from adapt._cuda.devices import device_name
from adapt._errors import Unusable
from adapt._schema import classes, scalars
from adapt._schema.schema import schema_of
from adapt._schema.specifiers import ArraySpec, HostSpec, Spec, StaticSpec
from adapt._schema.table_base import TableBase
from adapt._transfer import overlap
from adapt._tree.paths import child_path, root_path
from adapt._tree.tree import Node, Tree

_MARKS: dict[type, str] = {HostSpec: " (host)", StaticSpec: " (static)"}


def describe(obj: object, /) -> str:
    """The tree of fields, with each array's dtype, shape, device, bytes and what it shares a buffer with.

    Reads no array's elements.
    """
    tree = Tree(obj, root_path(obj, "obj"))
    tree.raise_fault()
    return "\n".join(_lines(tree.root, tree.root.path, "", None, _arrays(tree)))


def _arrays(tree: Tree) -> dict[Node, str]:
    texts, views = {}, {}
    for node in tree.leaves:
        if library := library_of(node.value):
            try:
                view = view_of(node.value)
                text = f" on {device_name(view.device)}, {view.nbytes:,} bytes" + ", read-only" * view.readonly
                views.update({node: view} if view.size else {})
            except Unusable as fault:
                text = f", cannot be moved: {fault.got}"
            texts[node] = summary(node.value, library) + text
    nodes = list(views)
    for group in overlap.groups(list(views.values()), range(len(nodes))):
        first, *others = sorted(group.members)
        for index in others:
            texts[nodes[index]] += f", shares a buffer with {nodes[first].path}"
    return texts


def _lines(node: Node, path: str, label: str, spec: Spec | None, arrays: dict[Node, str]) -> Iterator[str]:
    """`path` differs from the node's own where the same object has been met before."""
    if text := arrays.get(node):
        text += ", read-only" * (isinstance(spec, ArraySpec) and spec.readonly and "read-only" not in text)
        yield label + text + f", shares a buffer with {node.path} (the same object)" * (node.path != path)
    elif node.children is None:
        yield label + _value(node.value) + _MARKS.get(type(spec), "")
    elif node.children and node.path != path:
        yield f"{label}the same object as {node.path}"
    else:
        yield label + (repr(node.value) if isinstance(node.value, TableBase) else type(node.value).__name__)
        children, specs = node.children, dict.fromkeys(node.children, spec)
        if classes.is_struct_class(type(node.value)):
            specs = {name: field.spec for name, field in schema_of(type(node.value)).fields.items()}
            moved = {name: child for name, child in children.items() if not str(name).startswith("__")}
            children = {name: Node(getattr(node.value, name, None), path) for name in specs} | moved
        indent = " " * (len(label) - len(label.lstrip()) + 2)
        for key, child in children.items():
            inner = child_path(path, node.value, key)
            yield from _lines(child, inner, f"{indent}{inner[len(path) :].lstrip('.')}: ", specs.get(key), arrays)


def _value(obj: Any) -> str:
    cls: type = type(obj)
    if scalars.is_scalar_type(cls):
        return f"{scalars.dtype_of(cls)} = {obj!s}"
    return summary(obj, library) if (library := library_of(obj)) else scalars.show_value(obj)
