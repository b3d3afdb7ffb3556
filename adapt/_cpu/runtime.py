"""Assembles the IR that runs a kernel's threads: the files of ll/, and the call of the kernel itself."""

import functools
import time
from collections.abc import Iterable
from importlib import resources
from string import Template
from typing import NamedTuple

from adapt._cpu.abi import MAX_REGIONS, NATURAL, Stop
from adapt._cpu.memory_layout import Parameters
from adapt._cuda.limits import MAX_THREADS, Dim
from adapt._llvm import reader
from adapt._llvm.toolchain import LLVM_VERSION

COROUTINE = "cpu.coroutine"

_CLOCK_MONOTONIC_COARSE = 6  # Linux's, which Python does not name
_AS_LOOP = ("thread", "grid", "span", "loop")
_AS_COROUTINES = ("thread", "grid", "coroutine", "scheduler", "rendezvous", "sync")


class Plan(NamedTuple):
    """How one kernel is run."""

    entry: str
    params: Parameters
    static_shared: int  # bytes
    alignment: int  # of shared arrays and of coroutines' frames
    coroutines: bool
    debug: bool
    order: Dim = NATURAL  # the axes of a block, from the inner loop to the outer
    block_order: Dim = NATURAL  # likewise of the grid
    split_rows: bool = False  # whether a row has a likely span, with its own copy of the kernel


def defines(name: str) -> bool:
    """Whether kernels may call `name` because a file of ll/ defines it."""
    return name in _functions("thread") or name in _functions("sync")


def needs_coroutines(called: Iterable[str]) -> bool:
    """Whether a thread that calls these functions may wait for another."""
    return not _functions("sync").isdisjoint(called)


def source(plan: Plan) -> str:
    """The module that exports `adapt_work` and calls the kernel once for each thread."""
    text = "\n".join(map(_read, _AS_COROUTINES if plan.coroutines else _AS_LOOP))
    inner, middle, outer = plan.order
    text = Template(text).substitute(
        {stop.name: stop.value for stop in Stop},
        params_size=max(plan.params.size, 1),  # LLVM refuses dereferenceable(0); b"" has its terminator
        static_shared=plan.static_shared,
        alignment=plan.alignment,
        inner=inner,
        middle=middle,
        outer=outer,
        debug=str(plan.debug).lower(),
        monotonic_clock=time.CLOCK_MONOTONIC,
        coarse_clock=_CLOCK_MONOTONIC_COARSE,
        run_row="run_split_row" if plan.split_rows else "run_whole_row",
        block_order=f"[{', '.join(f'i32 {axis}' for axis in plan.block_order)}]",
        max_regions=MAX_REGIONS,
        max_threads=MAX_THREADS,
        end_result="void" if LLVM_VERSION >= 22 else "i1",
        lowest=-(2**63),
    )
    return "\n".join([text, _run_thread(plan.entry, plan.params), "" if plan.coroutines else _find_spans(plan.params)])


def _run_thread(entry: str, params: Parameters) -> str:
    """Defines `@cpu.run_thread`, which calls the kernel."""
    body, arguments = _load_arguments(params)
    kernel = f'{"i32" if params.returns_status else "void"} @"{entry}"({arguments})'
    if params.returns_status:
        body += [f"%status = call {kernel}", "call void @cpu.report(ptr %thread, i32 %status)"]
    else:
        body.append(f"call {kernel}")
    return "\n".join([f"declare {kernel}", "define void @cpu.run_thread(ptr %thread) {", *body, "ret void", "}"])


def _find_spans(params: Parameters) -> str:
    """Defines `@cpu.find_spans`, which calls the function that guards.py makes from the kernel."""
    body, arguments = _load_arguments(params)
    narrow = f"void @cpu.narrow(ptr %bounds, ptr %likely, {arguments})"
    head = "define void @cpu.find_spans(ptr %thread, ptr %bounds, ptr %likely) {"
    return "\n".join([f"declare {narrow}", head, *body, f"call {narrow}", "ret void", "}"])


def _load_arguments(params: Parameters) -> tuple[list[str], str]:
    """The instructions that read the parameter buffer, and the kernel's arguments."""
    body = ["%result = alloca [16 x i64]", "%params = call ptr @cpu.params(ptr %thread)"]
    arguments = ["ptr %thread", "ptr %result"] if params.returns_status else ["ptr %thread"]
    for kind, offset in params.fields:
        body.append(f"%at{offset} = getelementptr inbounds i8, ptr %params, i64 {offset}")
        body.append(f"%read{offset} = load {kind}, ptr %at{offset}, !invariant.load !{{}}")
        # Or LLVM makes `items[i]` one load at an address from `i`, and hoists that above the test of `i`.
        body.append(f"%arg{offset} = freeze {kind} %read{offset}")
        arguments.append(f"{kind} %arg{offset}")
    return body, ", ".join(arguments)


@functools.cache
def _read(file: str) -> str:
    return (resources.files(__package__) / "ll" / f"{file}.ll").read_text()


@functools.cache
def _functions(file: str) -> frozenset[str]:
    return frozenset(reader.functions(_read(file)))
