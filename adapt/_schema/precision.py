"""Finds the `real` arrays of a structure, and refuses a mixture of float32 and float64 among them."""

from collections.abc import Mapping
from typing import Any

from adapt._arrays.detect import library_of
from adapt._errors import Problem, Unusable
from adapt._memo import per_class
from adapt._schema import classes, dtypes
from adapt._schema.dtypes import Dtype, real
from adapt._schema.forms import Form, InstanceForm, ScalarForm, TableForm, leaves
from adapt._schema.roles import UNDECLARED, Role, role_of, roles_in
from adapt._schema.schema import Field, schema_of
from adapt._schema.table_base import TableBase
from adapt._tree.tree import Node, Opened, Tree, split

Precisions = dict[Dtype, str]
"""The path of the first `real` array of each dtype."""


def real_arrays(tree: Tree, outer: Role = UNDECLARED) -> dict[Node, Precisions]:
    """Those whose dtype is one that `real` allows. Any other is for the check of its field to report."""
    found = {}
    for node, roles in roles_in(tree, outer).items():
        path = next((path for role, path in roles.items() if dtypes.is_real(role.dtype)), None)
        if path is not None and (library := library_of(node.value)):
            try:
                dtype = library.shape_and_dtype(node.value)[1]
            except Unusable:
                continue
            if not isinstance(dtype, str) and dtypes.fits(dtype, dtypes.REAL):
                found[node] = {dtype.newbyteorder("="): path}
    return found


def mixture(precisions: Precisions) -> list[Problem]:
    if len(precisions) < 2:
        return []
    (dtype, first), (other, second) = precisions.items()
    expected = f"{dtype} like {first}, since `real` arrays have one precision (adapt(obj, to=..., real=...) casts them)"
    return [Problem(second, expected, str(other))]


def merged(parts: list[Precisions]) -> Precisions:
    found: Precisions = {}
    for part in parts:
        for dtype, path in part.items():
            found.setdefault(dtype, path)
    return found


def mixtures_in(tree: Tree) -> list[Problem]:
    """Within each struct. A plain list or tuple may hold two models of different precisions."""
    if not any(real_fields(type(node.value)) or isinstance(node.value, TableBase) for node in tree.branches):
        return []
    inside, problems = real_arrays(tree), []
    for node in tree.branches:
        inside[node] = merged([inside.get(child, {}) for child in (node.children or {}).values()])
        problems += mixture(inside[node]) if classes.is_struct_class(type(node.value)) else []
    return list(dict.fromkeys(problems))


def mixtures_in_new(obj: object, path: str) -> list[Problem]:
    """The same for a new struct, quickly: it looks only where the declarations lead."""
    return mixtures_in(Tree(obj, path, _split_real_fields))


def _split_real_fields(value: Any) -> Opened:
    if not classes.is_struct_class(type(value)):
        return split(value)
    return {name: getattr(value, name, None) for name in real_fields(type(value))}, None


@per_class
def real_fields(cls: type) -> list[str]:
    """The fields of a struct class whose declarations lead to a `real` array."""
    fields: Mapping[str, Field] = schema_of(cls).fields if classes.is_struct_class(cls) else {}
    return [name for name, field in fields.items() if _leads_to_real(field, False, set())]


def _leads_to_real(field: Field, in_table: bool, seen: set[tuple[type, bool]]) -> bool:
    return dtypes.is_real(role_of(field.spec).dtype) or _holds_real(field.form, in_table, seen)


def _holds_real(form: Form, in_table: bool, seen: set[tuple[type, bool]]) -> bool:
    """In a Table, a `real` scalar is an array too: its column."""
    for leaf in leaves(form):
        match leaf:
            case ScalarForm(cls) if in_table and cls is real:
                return True
            case TableForm(_, item) if _holds_real(item, True, seen):
                return True
            case InstanceForm(cls) if classes.is_struct_class(cls) and (cls, in_table) not in seen:
                seen.add((cls, in_table))
                if any(_leads_to_real(field, in_table, seen) for field in schema_of(cls).fields.values()):
                    return True
    return False
