"""Runs a program on the test driver, and fails if the driver noticed a violation."""

import runpy
import sys
from pathlib import Path

from . import cupy_runtime, install

USAGE = "usage: python -m tests.driver [--record-only] [--cupy] (script.py | -m module) [arguments]"


def main(arguments: list[str]) -> None:
    record_only = arguments[:1] == ["--record-only"]
    arguments = arguments[record_only:]
    with_cupy = arguments[:1] == ["--cupy"]
    arguments = arguments[with_cupy:]
    is_module = arguments[:1] == ["-m"]
    sys.argv = arguments[is_module:]
    if not sys.argv or sys.argv[0].startswith("-"):
        sys.exit(USAGE)
    driver = install(execute=not record_only)
    if with_cupy:
        cupy_runtime.install()
    else:
        sys.modules["cupy"] = None  # programs see a machine without it
    try:
        if is_module:
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        else:
            sys.path.insert(0, str(Path(sys.argv[0]).resolve().parent))
            runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        if stop.code:
            raise
    finally:
        for violation in driver.violations:
            print(f"test driver: {violation}", file=sys.stderr)
    sys.exit(bool(driver.violations))


if __name__ == "__main__":
    main(sys.argv[1:])
