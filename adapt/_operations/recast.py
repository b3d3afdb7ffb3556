"""What `adapt(obj, real=...)` does before the move: casts the `real` arrays, and only those."""

from collections.abc import Sequence
from typing import Any

from adapt._arrays.libraries.numpy_arrays import NUMPY
from adapt._arrays.view import View
from adapt._cuda.streams import Stream
from adapt._errors import FieldError, Problem
from adapt._schema import dtypes, precision
from adapt._schema.dtypes import Dtype
from adapt._schema.roles import roles_in
from adapt._transfer import overlap
from adapt._transfer.cast import cast
from adapt._transfer.move import move
from adapt._transfer.targets import HOST_TARGET
from adapt._tree.tree import Node, Tree

_APART = "Give one of them a copy."


def recast(
    tree: Tree, views: dict[Node, View], real: Dtype, stream: Stream | None, copy: bool | None
) -> dict[Node, Any]:
    """A NumPy array for each of those that have the other precision. One on a GPU is downloaded for it."""
    nodes = [node for node, found in precision.real_arrays(tree).items() if real not in found and node in views]
    if copy is False and nodes:
        raise FieldError.of(Problem(node.path, "no copy (copy=False)", f"an array to cast to {real}") for node in nodes)
    if problems := _declared_otherwise(tree, nodes, real) + _shared_with_others(views, set(nodes)):
        raise FieldError.of(problems, _APART)
    paths = [node.path for node in nodes]
    on_host = move([node.value for node in nodes], [views[node] for node in nodes], paths, HOST_TARGET, stream, None)
    return dict(zip(nodes, cast(list(map(NUMPY.view, on_host)), paths, real), strict=True))


def _declared_otherwise(tree: Tree, nodes: Sequence[Node], real: Dtype) -> list[Problem]:
    roles, problems = roles_in(tree), []
    for node in nodes:
        as_real = next(path for role, path in roles[node].items() if dtypes.is_real(role.dtype))
        for role, path in roles[node].items():
            if not dtypes.fits(real, role.dtype):
                problems.append(Problem(path, f"dtype {role.dtype}", f"the same array as {as_real}, which is cast"))
    return problems


def _shared_with_others(views: dict[Node, View], changing: set[Node]) -> list[Problem]:
    nodes, problems = [node for node, view in views.items() if view.size], []
    for group in overlap.groups([views[node] for node in nodes], range(len(nodes))):
        members = [nodes[index] for index in sorted(group.members)]
        others = [node for node in members if node not in changing]
        for node in changing.intersection(members):
            if other := next((other for other in others if overlap.aliases(views[node], views[other])), None):
                got = f"one that shares writable memory with {other.path}, which is not `real`"
                problems.append(Problem(node.path, "an array that can be cast alone", got))
    return sorted(problems)
