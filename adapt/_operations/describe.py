"""`describe()`."""

from collections.abc import Iterator
from typing import Any

from adapt._arrays.detect import library_of, summary, view_of
from adapt._cuda.devices import device_name
from adapt._errors import Unusable
from adapt._schema import classes, scalars
from adapt._schema.schema import schema_of
from adapt._schema.specifiers import ArraySpec, HostSpec, Spec, StaticSpec
from adapt._transfer import overlap
from adapt._tree.paths import child_path, root_path
from adapt._tree.tree import Tree

_MARKS: dict[type, str] = {HostSpec: "host", StaticSpec: "static"}


def describe(obj: object, /) -> str:
    """The tree of fields, with each array's dtype, shape, device, bytes and what it shares a buffer with.

    Reads no array's elements.
    """
    return "\n".join(_Description(obj).lines(obj, root_path(obj, "obj"), "", None, 0))


class _Description:
    def __init__(self, obj: object) -> None:
        tree = Tree(obj, root_path(obj, "obj"))
        tree.raise_fault()
        self.branches = {id(node.value): node.children or {} for node in tree.branches}
        self.arrays: dict[int, str] = {}
        self.first_paths: dict[int, str] = {}
        usable = []
        for array, path in ((node.value, node.path) for node in tree.leaves):
            if (library := library_of(array)) is None:
                continue
            self.arrays[id(array)] = summary(array, library)
            try:
                view = view_of(array, library)
            except Unusable as fault:
                self.arrays[id(array)] += f", cannot be moved: {fault.got}"
            else:
                self.arrays[id(array)] += f" on {device_name(view.device)}, {view.nbytes:,} bytes"
                self.arrays[id(array)] += ", read-only" * view.readonly
                usable += [(view, array, path)] * bool(view.size)
        for group in overlap.groups([view for view, _, _ in usable], range(len(usable))):
            first, *others = sorted(group.members)
            for index in others:
                self.arrays[id(usable[index][1])] += f", shares a buffer with {usable[first][2]}"

    def lines(self, obj: Any, path: str, parent: str, spec: Spec | None, depth: int) -> Iterator[str]:
        label = "  " * depth + (f"{path.removeprefix(parent).removeprefix('.')}: " if depth else "")
        if mark := _MARKS.get(type(spec)):
            yield f"{label}{_value(obj)} ({mark})"
        elif id(obj) in self.arrays:
            text = self.arrays[id(obj)]
            text += ", read-only" * (isinstance(spec, ArraySpec) and spec.readonly and "read-only" not in text)
            first = self.first_paths.setdefault(id(obj), path)
            yield label + text + f", shares a buffer with {first} (the same object)" * (first != path)
        elif id(obj) not in self.branches:
            yield label + _value(obj)
        elif self.branches[id(obj)] and (first := self.first_paths.setdefault(id(obj), path)) != path:
            yield f"{label}the same object as {first}"
        else:
            yield label + type(obj).__name__
            children = {key: node.value for key, node in self.branches[id(obj)].items()}
            specs: dict[Any, Spec | None] = dict.fromkeys(children, spec)
            if classes.is_struct_class(type(obj)):
                specs = {name: field.spec for name, field in schema_of(type(obj)).fields.items()}
                extras = {name: child for name, child in children.items() if not name.startswith("__")}
                children = {name: getattr(obj, name, None) for name in specs} | extras
            for key, child in children.items():
                yield from self.lines(child, child_path(path, obj, key), path, specs.get(key), depth + 1)


def _value(obj: Any) -> str:
    cls: type = type(obj)
    if scalars.is_scalar_type(cls):
        return f"{scalars.dtype_of(cls)} = {obj!s}"
    return summary(obj, library) if (library := library_of(obj)) else scalars.show_value(obj)
