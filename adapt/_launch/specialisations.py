"""A kernel's function and options, and the programs compiled from them so far."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from adapt._compile import compilers
from adapt._compile.compiler import Request
from adapt._compile.layout import Layout, Unreadable
from adapt._compile.program import Program
from adapt._errors import LaunchError
from adapt._launch.flatten import Flat, Kind
from adapt._launch.parameters import Parameters
from adapt._launch.route import Route


class Settings(NamedTuple):
    """The arguments of `@kernel`."""

    on: str
    compiler: str | None
    debug: bool
    cache: bool
    options: Mapping[str, Any]


class Specialisations:
    def __init__(self, function: Callable[..., Any], parameters: Parameters, settings: Settings) -> None:
        self.function, self.parameters, self.settings = function, parameters, settings
        self.programs: dict[tuple[tuple[Layout, ...], bool], Program] = {}
        self._routes: dict[tuple[Kind, ...], Route] = {}
        self._lock = threading.RLock()

    def route(self, flats: Sequence[Flat]) -> Route:
        kinds = tuple([flat.kind for flat in flats])
        if route := self._routes.get(kinds):
            return route
        with self._lock:
            return self._routes.get(kinds) or self._routes.setdefault(kinds, self._new_route(flats))

    def _new_route(self, flats: Sequence[Flat]) -> Route:
        from adapt._compile import selection, usage  # not at the top: declaring a kernel does not need them

        compiler = compilers.load(self.settings.compiler or compilers.choose(self.function))
        uses = usage.analyse(compiler, self.function, tuple(flat.kind.layout for flat in flats))
        selections = [selection.select(use) for use in uses]
        layouts = tuple(chosen.layout for chosen in selections)
        for name, layout in zip(self.parameters.names, layouts, strict=True):
            if isinstance(layout, Unreadable):
                raise LaunchError.at(name, "a tuple of structs, arrays, scalars and None", f"one with {layout.got}")
        debug = self.settings.debug or os.environ.get("ADAPT_DEBUG", "") not in ("", "0")
        if (layouts, debug) not in self.programs:
            request = Request(self.function, layouts, debug, self.settings.options, self.settings.cache)
            self.programs[layouts, debug] = Program(compiler, request)
        return Route(
            self.function.__name__, self.programs[layouts, debug], [chosen.leaves for chosen in selections], flats
        )
