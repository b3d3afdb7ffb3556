"""`check()`, and the check of each new struct, which skips the fields that are like those of a recent one."""

import collections
from typing import Any

from adapt._arrays.detect import library_of_type
from adapt._arrays.library import TargetLibrary
from adapt._errors import FieldError, Problem, StructDefinitionError
from adapt._generated import Source, tuple_of
from adapt._memo import per_class
from adapt._schema import classes, scalars
from adapt._schema.forms import ItemsForm, TupleForm, is_constrained
from adapt._schema.schema import Field, schema_of
from adapt._schema.specifiers import ArraySpec, HostSpec, StaticSpec
from adapt._schema.values import ValueCheck
from adapt._tree.tree import ATOMS, Opened, Tree, split

RECENT_OUTLINES = 16


def check(obj_or_class: object, /) -> None:
    """Checks a struct's definition and, given an instance, its values and those of the structs inside it.

    Raises:
        StructDefinitionError: A field could not change device.
        FieldError: A value does not fit its field.
    """
    cls, _ = classes.origin_and_args(obj_or_class)
    if classes.is_struct_class(cls):
        schema_of(cls)
    elif classes.is_struct_class(type(obj_or_class)):
        tree = Tree(obj_or_class, type(obj_or_class).__name__)
        tree.raise_fault()
        if problems := struct_problems(tree, decorated_too=True):
            raise FieldError.of(problems)
    else:
        raise StructDefinitionError.at("check()", "a dataclass or an instance of one", scalars.show_value(cls))


def struct_problems(tree: Tree, decorated_too: bool = False) -> list[Problem]:
    """The faults in the fields of a tree's structs. One with `@struct` has checked itself already."""
    problems: list[Problem] = []
    for node in tree.nodes:
        cls = type(node.value)
        if classes.is_struct_class(cls) and (decorated_too or not classes.is_decorated(cls)):
            ValueCheck(problems).fields(node.value, node.path)
    return problems


def check_new(obj: object, path: str, problems: list[Problem]) -> dict[str, Any]:
    """Checks a struct that has just been made. Returns the fields that had to be looked at, with scalars narrowed."""
    recent = _recent_outlines(type(obj))
    try:
        outline = recent.outline_of(obj)
    except Exception:  # a value that is not what its field says, which the check will report
        outline = None
    for accepted, undecided in tuple(recent.accepted):
        if accepted == outline:
            values = ValueCheck(problems).fields(obj, path, undecided) if undecided else {}
            break
    else:
        known = len(problems)
        values = ValueCheck(problems).fields(obj, path, recent.fields)
        if outline is not None and len(problems) == known:
            recent.accept(outline, obj, values)
    for name, value in values.items():
        if not isinstance(value, ATOMS) and _split_undecorated(value):
            problems += struct_problems(Tree(value, f"{path}.{name}", _split_undecorated))
    return values


def _split_undecorated(value: Any) -> Opened:
    return None if classes.is_decorated(type(value)) else split(value)


@per_class
def _recent_outlines(cls: type) -> "_Outlines":
    return _Outlines([field for field in schema_of(cls).fields.values() if not isinstance(field.spec, HostSpec)])


class _Outlines:
    """The outlines of a class's recent instances: the type of each field, and each array's dtype and shape.

    An outline decides whether most fields fit, so only the others are checked in the next instance that has it.
    """

    def __init__(self, fields: list[Field]) -> None:
        self.fields = fields
        self.accepted: collections.deque[tuple[object, list[Field]]] = collections.deque(maxlen=RECENT_OUTLINES)
        self._arrays = {f.name for f in fields if isinstance(f.spec, ArraySpec) and not _holds_items(f)}
        source, facts = Source("outline_of", "struct"), []
        for index, field in enumerate(fields):
            source.add(f"x{index} = {source.attribute('struct', field.name)}")
            facts.append(f"type(x{index})")
            facts += [
                f"x{index} is None or x{index}.{name}" for name in ("dtype", "shape") if field.name in self._arrays
            ]
        source.add(f"return {tuple_of(facts)}")
        self.outline_of = source.function()

    def accept(self, outline: object, obj: object, narrowed: dict[str, Any]) -> None:
        undecided = [f for f in self.fields if not self._decides(f, getattr(obj, f.name), narrowed[f.name])]
        # A named size ties all the arrays together.
        tied = any(isinstance(field.spec, ArraySpec) and field.spec.axes for field in undecided)
        self.accepted.appendleft((outline, self.fields if tied else undecided))

    def _decides(self, field: Field, value: Any, narrowed: Any) -> bool:
        cls = type(value)
        if isinstance(field.spec, ArraySpec) and value is not None:
            return field.name in self._arrays and isinstance(library_of_type(cls), TargetLibrary)
        if isinstance(value, ATOMS):  # an int may be out of range
            return value is narrowed and cls is not int and not is_constrained(field.form)
        return not isinstance(field.spec, StaticSpec) and (classes.is_decorated(cls) or bool(library_of_type(cls)))


def _holds_items(field: Field) -> bool:
    return isinstance(getattr(field.form, "inner", field.form), TupleForm | ItemsForm)
