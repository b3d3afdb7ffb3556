"""`adapt()`."""

from typing import Any

from adapt._arrays.detect import library_of, view_of
from adapt._cuda import in_flight, streams
from adapt._errors import DeviceError, FieldError, Problem, Unusable
from adapt._operations.already_on_target import is_settled, note_moved
from adapt._operations.storage import Rules
from adapt._schema import classes
from adapt._schema.decorator import MARK
from adapt._schema.schema import schema_of
from adapt._schema.specifiers import ArraySpec
from adapt._schema.values import ValueCheck
from adapt._transfer import targets
from adapt._transfer.move import move
from adapt._tree.tree import Tree


def adapt(obj: object, /, *, to: object, stream: object = None, copy: bool | None = None) -> Any:
    """Returns the same structure, of the same classes, with every array on the target.

    Never changes `obj`, and never runs an `__init__` or `__post_init__`. Arrays that share memory before the
    move share it after. A result on the host holds its final values on return.

    Args:
        obj: An array, or structs, tuples, lists, dicts and registered containers of arrays.
        to: `"cpu"`, `"cuda"`, `"cuda:N"`, `"auto"`, an array type, a `cupy.cuda.Device`, a `torch.device`,
            or an instance of a class given to `register_storage`.
        stream: The CUDA stream for the copies. By default, the current one of the arrays' library.
        copy: None copies only where needed, True always, and False raises where a copy is needed.

    Raises:
        StructDefinitionError: A dataclass has a field that could not change device.
        FieldError: A value does not fit its field, or cannot be moved.
        DeviceError: No such device, exhausted memory or a driver error.
    """
    if copy not in (None, True, False):
        raise FieldError.at("copy", "None, True or False", repr(copy))
    if target := targets.built_in(to):
        if stream is None and not copy and is_settled(obj, target):
            return obj
        return _to_built_in(obj, target, stream, copy)
    if rules := Rules(to):
        return _to_custom(obj, to, rules, {"stream": stream, "copy": copy})
    expected = '"cpu", "cuda", "cuda:N", "auto", an array type, a device, or an instance of a registered target'
    raise DeviceError.at("to", expected, repr(to), "A target of your own needs a rule: see register_storage.")


def _to_built_in(obj: object, target: targets.Target, stream: object, copy: bool | None) -> Any:
    try:
        chosen = streams.parse(stream)
    except Unusable as fault:
        raise DeviceError.at("stream", fault.expected, fault.got) from None
    tree = Tree(obj, library_of)
    problems, views = _input_problems(tree), []
    for array, path in tree.leaves:
        try:
            views.append(view_of(array, library_of(array)))  # type: ignore[arg-type]
        except Unusable as fault:
            problems.append(Problem(path, fault.expected, fault.got))
    if problems:
        raise FieldError.of(dict.fromkeys(problems))
    arrays, paths = [array for array, _ in tree.leaves], [path for _, path in tree.leaves]
    results = move(arrays, views, paths, target, chosen, copy)
    in_flight.release_finished()
    result = tree.rebuild(dict(zip(map(id, arrays), results, strict=True)))
    note_moved(tree, result, target)
    return result


def _to_custom(obj: object, to: object, rules: Rules, options: dict[str, Any]) -> Any:
    tree = Tree(obj, lambda leaf: rules.find(type(leaf)) or library_of(leaf))
    problems, pending = _input_problems(tree), []
    for leaf, path in tree.leaves:
        if rule := rules.find(type(leaf)):
            pending.append((leaf, rule))
        else:
            expected = f"a type with a rule from register_storage(..., to={type(to).__name__})"
            problems.append(Problem(path, expected, f"{type(leaf).__module__}.{type(leaf).__name__}"))
    if problems:
        raise FieldError.of(problems)
    new = {
        id(leaf): rule.function(leaf, to, **{name: options[name] for name in rule.options}) for leaf, rule in pending
    }
    result = tree.rebuild(new)
    for branch in tree.branches:
        rebuilt = new[id(branch.obj)]
        if classes.is_struct_class(type(rebuilt)):
            # Only `array()` binds a rule's result: without one it need not be an array at all.
            check = ValueCheck(problems)
            for name, field in schema_of(type(rebuilt)).fields.items():
                if isinstance(field.spec, ArraySpec) and hasattr(rebuilt, name):
                    check.value(getattr(rebuilt, name), field.form, field.spec, f"{branch.path}.{name}")
    if problems:
        raise FieldError.of(problems)
    return result


def _input_problems(tree: Tree) -> list[Problem]:
    problems = tree.hidden_arrays()
    for branch in tree.branches:
        cls = type(branch.obj)
        if classes.is_struct_class(cls) and MARK not in vars(cls):
            ValueCheck(problems).fields(branch.obj, branch.path)
    return problems
