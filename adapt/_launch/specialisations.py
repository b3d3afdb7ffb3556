"""A kernel's function and options, and the programs compiled from them so far."""

import os
import threading
import warnings
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from adapt._abi.arg_types import ArgType, Unreadable
from adapt._compile import compilers
from adapt._compile.compiler import LastValues, Request
from adapt._compile.program import Program
from adapt._errors import LaunchError
from adapt._launch import on_gpu
from adapt._launch.flatten import Flat, Kind
from adapt._launch.parameters import Parameters
from adapt._launch.recall import by_identity
from adapt._launch.route import Route
from adapt._llvm import interrupts

_RECOMPILES_BEFORE_A_WARNING = 4


class Settings(NamedTuple):
    """The arguments of `@kernel`."""

    on: str
    compiler: str | None
    debug: bool
    cache: bool
    options: Mapping[str, Any]


class Forgetful(Protocol):
    def forget(self) -> None: ...


class Specialisations:
    """A kernel's function, and the programs that have been compiled from it and are not out of date."""

    def __init__(self, function: Any, scalar_types: dict[int, type], settings: Settings) -> None:
        self.function, self.settings, self._scalar_types = function, settings, scalar_types
        self.programs: dict[tuple[tuple[ArgType, ...], bool], Program] = {}
        self.launchers: weakref.WeakSet[Forgetful] = weakref.WeakSet()
        self._routes: dict[tuple[Kind, ...], Route] = {}
        self._last_values = LastValues()
        self._recompiles = 0
        self._retired: list[object] = []
        """Outdated code that stays loaded on a GPU, since another library's graph may have captured a launch of it."""
        self._lock = threading.RLock()
        self._read_signature()

    def _read_signature(self) -> None:
        function = self.function
        self.parameters = Parameters(function, self._scalar_types)
        self._code, self._defaults, self._keyword_defaults = (
            function.__code__,
            function.__defaults__,
            function.__kwdefaults__,
        )

    def refresh(self) -> bool:
        """Takes in a change to the function itself, as `%autoreload` makes. Returns whether there was one."""
        function = self.function
        same_defaults = function.__defaults__ is self._defaults and function.__kwdefaults__ is self._keyword_defaults
        if same_defaults and function.__code__ is self._code:
            return False
        with self._lock:
            self._read_signature()
            self._forget_launches()
        return True

    def read(self, values: tuple[Any, ...]) -> tuple[list[Flat], Route]:
        """The arguments taken apart, and the route for them."""
        flats = self.parameters.read_all(values)
        route = self._route(flats)
        for at, flat in enumerate(flats):
            if flat.snapshot and not route.comparison(at, flat)(values[at], flat.snapshot):
                for value in values:
                    by_identity.forget(value)
                flats = self.parameters.read_all(values)
                return flats, self._route(flats)
        return flats, route

    def _route(self, flats: Sequence[Flat]) -> Route:
        kinds = tuple([flat.kind for flat in flats])
        if (route := self._routes.get(kinds)) and (watch := route.program.watch) and watch.is_current():
            return route
        with self._lock, interrupts.deferred():
            self._drop_outdated()
            return self._routes.get(kinds) or self._routes.setdefault(kinds, self._new_route(flats))

    def _drop_outdated(self) -> None:
        outdated = {key: p.watch for key, p in self.programs.items() if p.watch and not p.watch.is_current()}
        for key in outdated:
            self._retired += on_gpu.loaded_functions(self.programs.pop(key))
        # Nothing would tell if the route to a program that has yet to compile were outdated.
        self._routes = {k: r for k, r in self._routes.items() if r.program.watch and not r.program.watch.changed}
        if not outdated:
            return
        self._forget_launches()
        self._recompiles += 1
        if self._recompiles == _RECOMPILES_BEFORE_A_WARNING:
            name, changed = self.function.__name__, next(iter(outdated.values())).changed
            message = f"{name} has been compiled again {self._recompiles} times, this time because {changed} changed."
            warnings.warn(f"{message} Pass a value that keeps changing as an argument.", stacklevel=6)

    def _forget_launches(self) -> None:
        for launcher in list(self.launchers):
            launcher.forget()

    def _new_route(self, flats: Sequence[Flat]) -> Route:
        from adapt._compile.structs import (
            selection,  # not at the top: declaring a kernel does not need them
            usage,  # not at the top: declaring a kernel does not need them
        )

        compiler = compilers.load(self.settings.compiler or compilers.choose(self.function))
        uses = usage.analyse(compiler, self.function, tuple(flat.kind.layout for flat in flats))
        selections = [selection.select(use) for use in uses]
        layouts = tuple(chosen.arg_type for chosen in selections)
        for name, layout in zip(self.parameters.names, layouts, strict=True):
            if isinstance(layout, Unreadable):
                raise LaunchError.at(name, "a tuple of structs, arrays, scalars and None", f"one with {layout.got}")
        debug = self.settings.debug or os.environ.get("ADAPT_DEBUG", "") not in ("", "0")
        if (layouts, debug) not in self.programs:
            request = Request(
                self.function, layouts, debug, self.settings.options, self.settings.cache, self._last_values
            )
            self.programs[layouts, debug] = Program(compiler, request)
        return Route(
            self.function.__name__, self.programs[layouts, debug], [chosen.leaves for chosen in selections], flats
        )
