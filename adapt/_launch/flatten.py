"""Takes an argument apart into a layout, which selects the compiled code, and leaves, which are packed."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from adapt._abi import arg_types, enum_codes
from adapt._abi.arg_types import ArgType
from adapt._arrays.detect import library_of, view_of
from adapt._arrays.library import ArrayLibrary
from adapt._arrays.view import View
from adapt._compile import members
from adapt._cuda.devices import HOST
from adapt._errors import FieldError, LaunchError, Problem, Unusable
from adapt._launch.snapshot import Snapshot
from adapt._schema import classes, scalars
from adapt._schema.schema import schema_of
from adapt._schema.specifiers import ArraySpec, HostSpec, StaticSpec
from adapt._schema.values import UNSET, ValueCheck
from adapt._tree import sparse, tree
from adapt._tree.registry import child_path, structure_of


class ArgumentError(LaunchError, FieldError):
    """A value that fits neither its field nor, therefore, the kernel."""


@dataclass(frozen=True, eq=False)
class Kind:
    """All that decides how an argument is launched. Equal kinds are one object."""

    layout: ArgType
    places: tuple[tuple[int, ArrayLibrary] | None, ...]
    """Each leaf's device and library; None for a scalar or an empty array, which is at home anywhere."""
    readonly: frozenset[int]


class StreamSource(NamedTuple):
    """All that a GPU array says about streams. The fields are a View's."""

    library: ArrayLibrary
    stream: int | None
    stream_ordered: bool


def stream_source(view: View) -> StreamSource:
    return StreamSource(view.library, view.stream, view.stream_ordered)


@dataclass(slots=True, eq=False)
class Flat:
    kind: Kind
    leaves: list[Any]
    """A View for each array and the bytes of each scalar."""
    paths: list[str]
    streams: frozenset[StreamSource]
    stable: bool
    """Whether nothing in it can change."""
    packed: dict[object, bytes]
    """Its part of the parameter buffer, for each place where it has been passed."""
    snapshot: Snapshot | None = None
    """For a struct that is remembered by its identity."""
    swaps: dict[Any, tuple[object, "Flat"]] | None = None
    """What `swap` has made of these arrays so far. The copies that it returns share the table."""

    def sharing(self, swaps: dict[Any, tuple[object, "Flat"]] | None) -> "Flat":
        return Flat(self.kind, self.leaves, self.paths, self.streams, self.stable, self.packed, self.snapshot, swaps)


_kinds: dict[Any, Kind] = {}


def kind_of(layout: ArgType, places: tuple[Any, ...], readonly: frozenset[int]) -> Kind:
    key = layout, places, readonly
    return _kinds.get(key) or _kinds.setdefault(key, Kind(*key))


def flatten(value: Any, name: str) -> Flat:
    walker = _Walker()
    layout = walker.visit(value, tree.root_path(value, name), readonly=False)
    fix = ""
    if isinstance(layout, arg_types.Unreadable):
        walker.problems.append(Problem(name, "a struct, array, scalar, None or tuple of them", layout.got))
        fix = layout.fix if isinstance(value, tuple | list) else ""  # the others' is for a field
    if walker.problems:
        raise ArgumentError.of(dict.fromkeys(walker.problems), fix)
    kind = kind_of(layout, tuple(walker.places), frozenset(walker.readonly))
    return Flat(kind, walker.leaves, walker.paths, frozenset(walker.streams), walker.stable, {})


class _Walker:
    def __init__(self) -> None:
        self.leaves: list[Any] = []
        self.paths: list[str] = []
        self.places: list[tuple[int, ArrayLibrary] | None] = []
        self.readonly: list[int] = []
        self.streams: set[StreamSource] = set()
        self.problems: list[Problem] = []
        self.stable = True
        self._open: set[int] = set()

    def visit(self, value: Any, path: str, readonly: bool) -> ArgType:
        try:
            if library := library_of(value):
                return self._array(view_of(value, library), path, readonly)
            if isinstance(value, int | float | complex | np.generic | enum.Enum):
                return self._scalar(value, path)
        except Unusable as fault:
            self.problems.append(Problem(path, fault.expected, fault.got))
            return arg_types.NONE
        if value is None:
            return arg_types.NONE
        if id(value) in self._open or len(self._open) >= tree.DEEPEST:
            error = tree.refuse_nesting(path, cycle=id(value) in self._open)
            raise ArgumentError(str(error), error.problems)
        self._open.add(id(value))
        layout = self._container(value, path, readonly)
        self._open.remove(id(value))
        return layout

    def _leaf(self, leaf: Any, path: str, place: tuple[int, ArrayLibrary] | None) -> None:
        self.leaves.append(leaf)
        self.paths.append(path)
        self.places.append(place)

    def _array(self, view: View, path: str, readonly: bool) -> ArgType:
        if not view.native:
            raise Unusable(
                "an aligned array in native byte order (adapt() makes one)",
                f"dtype {view.dtype.str}, or misaligned",
            )
        if view.dtype.char in "gG":
            raise Unusable("a dtype that a GPU has", str(view.dtype))
        self.stable &= view.library.stable
        if readonly or view.readonly:
            self.readonly.append(len(self.leaves))
        if view.device != HOST and 0 not in view.shape:
            self.streams.add(stream_source(view))
        self._leaf(view, path, None if 0 in view.shape else (view.device, view.library))
        return arg_types.array_type(view.dtype, len(view.shape), view.order, view.split_elements)

    def _scalar(self, value: Any, path: str) -> ArgType:
        cls = member = None
        if isinstance(value, enum.Enum):
            cls, is_coded = type(value), enum_codes.is_coded(type(value))
            member = value if is_coded and not isinstance(value, enum.Flag) else None
            value = enum_codes.code_of(value) if is_coded else value.value
        if not isinstance(value, np.generic):
            dtype = next(dtype for kind, dtype in scalars.PYTHON_DTYPES.items() if isinstance(value, kind))
            value = scalars.narrow(value, dtype.type)
        if value.dtype.kind not in "biufcmM" or value.dtype.char in "gG":
            return arg_types.unreadable_value(value)
        self._leaf(value.tobytes(), path, None)
        return arg_types.scalar_type(value.dtype, cls, member)

    def _container(self, value: Any, path: str, readonly: bool) -> ArgType:
        cls: type = type(value)
        if classes.is_struct_class(cls):
            return self._struct(value, path)
        if isinstance(value, tuple):
            if not hasattr(value, "_asdict") and members.overrides_tuple(cls):
                return arg_types.unreadable(
                    f"a {cls.__name__}, with methods of its own", "Make it a NamedTuple or a struct."
                )
            items = {i: self.visit(item, child_path(path, value, i), readonly) for i, item in enumerate(value)}
            return arg_types.group(cls if hasattr(cls, "_asdict") else tuple, items)
        structure = structure_of(cls)
        if structure is None or isinstance(value, list | Mapping) or cls.__module__ == "functools":
            return arg_types.unreadable_value(value)
        self.stable = False
        children = dict(structure.split(value)[0])
        if structure is sparse.SPARSE:
            # One class for every library's, so that host and device matrices share a kernel.
            cls, children = sparse.SparseArrays, {**children, "shape": tuple(value.shape)}
        return arg_types.group(
            cls, {k: self.visit(v, child_path(path, value, k), readonly) for k, v in children.items()}
        )

    def _struct(self, value: Any, path: str) -> ArgType:
        schema = schema_of(type(value))
        self.stable &= schema.frozen
        known = len(self.problems)
        values = ValueCheck(self.problems).fields(value, path)
        sound = len(self.problems) == known
        children: dict[Any, ArgType] = {}
        for name, item in values.items():
            spec = schema.fields[name].spec
            if isinstance(spec, HostSpec):
                children[name] = arg_types.HOST_FIELD
            elif item is UNSET:
                self.stable = False
                children[name] = arg_types.UNSET_FIELD
            elif isinstance(spec, StaticSpec):
                children[name] = arg_types.constant(item if sound else None)
            else:
                children[name] = self.visit(item, f"{path}.{name}", isinstance(spec, ArraySpec) and spec.readonly)
        for name, item in classes.shadowing_attributes(value).items():
            children[name] = self._attribute(item, f"{path}.{name}")
        return arg_types.group(classes.origin_and_args(type(value))[0], children)

    def _attribute(self, value: Any, path: str) -> ArgType:
        """One that is not a field obeys no declaration, so a fault in it counts only if a kernel reads it."""
        trial = _Walker()
        trial._open = set(self._open)
        try:
            trial.visit(value, path, readonly=False)
        except ArgumentError as error:
            trial.problems += error.problems
        if trial.problems:
            return arg_types.unreadable(trial.problems[0].got, f"It should be {trial.problems[0].expected}.")
        return self.visit(value, path, readonly=False)
