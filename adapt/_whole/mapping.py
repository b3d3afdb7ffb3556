"""`leaves` and `map_arrays`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from adapt._arrays.detect import library_of, summary
from adapt._errors import FieldError, Problem
from adapt._schema import scalars
from adapt._schema.checking import check_all
from adapt._transfer.move import to_host
from adapt._tree.tree import Node
from adapt._whole.places import Places


def leaves(obj: object, /) -> dict[str, Any]:
    """Every array by its path, in the order of the fields. Paths are those that `swap` takes, like `"levels[0].u"`.

    An array that occurs twice is there under both paths. A ragged column is one array, of its elements end to end.

    Raises:
        FieldError: An array is hidden in an object that is no known container.
    """
    places = Places(obj, distinct=False)
    places.raise_problems()
    root = places.tree.root.path
    return {node.path.removeprefix(root).removeprefix("."): node.value.values[0] for node in places.arrays}


def map_arrays(f: Callable[..., Any], obj: object, /, *others: object) -> Any:
    """The structure of `obj` around `f` of each array and its counterparts in `others`.

    An array that occurs twice with the same counterparts is mapped once. A sparse matrix keeps its indices, and a
    ragged column its shapes. No `__init__` or `__post_init__` runs.

    Raises:
        FieldError: The structures differ, or a result does not fit its field.
    """
    if not callable(f):
        raise FieldError.at("map_arrays(f)", "a function, and then the structures", scalars.show_value(f))
    places = Places(obj, *others)
    for node in places.arrays if others else ():
        _compare_layouts(places, node)
    places.raise_problems()
    results: dict[tuple[int, ...], Any] = {}
    new = {}
    for node in (node for node in places.arrays if not node.value.role.is_index):
        if (key := tuple(map(id, node.value.values))) not in results:
            results[key] = _applied(f, node)
        new[node] = results[key]
        places.problems += _misfit(node, new[node])
    places.raise_problems()
    result = places.rebuild(new)
    check_all(result, places.tree.root.path)
    return result


def _applied(f: Callable[..., Any], node: Node) -> Any:
    try:
        result = f(*node.value.values)
    except Exception as error:
        error.add_note(f"while mapping {node.path}")
        raise
    # NumPy's arithmetic on an array with no axes gives a scalar.
    is_decayed = isinstance(result, np.generic) and getattr(node.value.values[0], "ndim", None) == 0
    return np.asarray(result) if is_decayed else result


def _compare_layouts(places: Places, node: Node) -> None:
    """Elements at the same position in two arrays must mean the same."""
    (first, *others), ragged = node.value.values, node.value.ragged
    if any(not np.array_equal(column.host_places, ragged[0].host_places) for column in ragged):
        places.problems.append(Problem(node.path, "ragged items of the same shapes, in the same places", "others"))
    if node.value.role.is_index and any(other is not first for other in others):
        indices = [to_host(view, node.path, None) for view in places.views(node)]
        if not all(np.array_equal(one, indices[0]) for one in indices):
            places.problems.append(Problem(node.path, "the same indices in each sparse matrix", "others"))


def _misfit(node: Node, result: Any) -> list[Problem]:
    """For the arrays whose containers cannot be rebuilt around just anything."""
    old, own, library = node.value.values[0], library_of(node.value.values[0]), library_of(result)
    if not node.value.holders or own is None:
        return []
    if library is None:
        return [Problem(node.path, "an array", scalars.show_value(result))]
    if library.shape_and_dtype(result)[0][:1] != (length := own.shape_and_dtype(old)[0][:1]) or (
        node.value.ragged and library.shape_and_dtype(result)[0] != length
    ):
        return [Problem(node.path, f"an array as long as {summary(old, own)}", summary(result, library))]
    return []
