"""`python -m adapt run`: runs a program that imports `numba.cuda`, with `adapt.cuda` standing for it."""

import os
import runpy
import sys
import types

from adapt._compile import compilers
from adapt._numba_api import names

USAGE = "usage: python -m adapt [run script.py [argument ...] | run -m module [argument ...]]"


def stand_in() -> None:
    """Puts adapt's names into the real module, so that its submodules, and its own uses of itself, still work."""
    module = names.compilers_module()
    if "numba-cuda" not in compilers.installed():
        package = sys.modules["numba"] = types.ModuleType("numba")
        numba_types = compilers.load("mlir").types
        vars(package).update({name: getattr(numba_types, name) for name in numba_types.__all__}, types=numba_types)
        module = vars(package)["cuda"] = sys.modules["numba.cuda"] = types.ModuleType("adapt.cuda")
        vars(module)["__getattr__"] = names.look_up
    vars(module).update(names.ours())


def run(arguments: list[str]) -> int:
    is_module = arguments[:1] == ["-m"]
    if not arguments[is_module:] or arguments[is_module].startswith("-"):
        print(USAGE, file=sys.stderr)
        return 2
    sys.argv[:] = arguments[is_module:]
    if not (is_module or os.path.exists(sys.argv[0])):
        print(f"python -m adapt run: there is no file {sys.argv[0]!r}", file=sys.stderr)
        return 2
    stand_in()
    if is_module:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        sys.path[: not sys.flags.safe_path] = [os.path.dirname(os.path.realpath(sys.argv[0]))]
        runpy.run_path(sys.argv[0], run_name="__main__")
    return 0
