"""Reads from a kernel's IR which arrays it may write, and whether its threads work together.

Numba's read-only array type would miss atomics and `.flat`, so the pointers are followed in the IR instead.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from adapt._compile.compiler import Ir
from adapt._compile.inlining import always_inline

_COOPERATION = re.compile(r"addrspace\(3\)|llvm\.nvvm\.(barrier|bar\.|shfl|vote|match)|activemask|lanemask")

_NAME = r'%(?:"[^"]*"|[-\w$.]+)'
_INSTRUCTION = re.compile(rf"\s+(?:({_NAME}) = )?(?:(?:must|no)?tail )?(\w+) (.*)")
_NO_WRITE = re.compile(r"@\"?(llvm\.(lifetime|assume|experimental|dbg|nvvm\.ldg|nvvm\.isspacep)|vprintf)|\"ld\.")
_KNOWN_WRITE = re.compile(r"atomic|@llvm\.mem|\"(st|red|atom)\.")

_Origin = tuple[tuple[str, ...], int]
"""The indices of a pointer inside an aggregate value, and the parameter that it derives from."""


class Writes(NamedTuple):
    certain: dict[int, tuple[str, int] | None]
    """The parameters that some instruction writes through, with its file and line if the IR has them."""
    possible: set[int]
    """Those, and the ones that go where they cannot be followed."""


def threads_cooperate(ir: Ir) -> bool:
    return any(_COOPERATION.search(module) for module in ir.modules)


def find_writes(ir: Ir, pointers: set[int]) -> Writes:
    """`pointers` are the indices of the parameters to follow."""
    module, parameters, body = _flattened(ir)
    origins: dict[str, set[_Origin]] = {parameters[index]: {((), index)} for index in pointers}
    instructions = [match.groups() for line in body.splitlines() if (match := _INSTRUCTION.match(line))]
    changed = True
    while changed:
        changed = False
        for result, opcode, rest in instructions:
            if result and (found := set(_derived(opcode, rest, origins))) - origins.get(result, set()):
                origins.setdefault(result, set()).update(found)
                changed = True

    writes = Writes({}, set())
    for _, opcode, rest in instructions:
        if opcode not in ("store", "atomicrmw", "cmpxchg", "call") or (opcode == "call" and _NO_WRITE.search(rest)):
            continue
        operands = [{index for _, index in origins.get(name, ())} for name in re.findall(_NAME, rest)]
        if "@llvm.mem" in rest:
            operands = operands[:1]
        writes.possible.update(*operands)
        if operands and (opcode != "call" or _KNOWN_WRITE.search(rest)):
            for index in operands[-1 if opcode == "store" else 0]:
                writes.certain.setdefault(index, _location(module, rest))
    return writes


def _derived(opcode: str, rest: str, origins: dict[str, set[_Origin]]) -> Iterator[_Origin]:
    operands = [origins.get(name, set()) for name in re.findall(_NAME, rest)]
    if not any(operands) or opcode in ("load", "icmp", "atomicrmw", "cmpxchg", "call"):
        return
    if opcode not in ("extractvalue", "insertvalue"):
        for operand in operands:
            yield from operand
        return
    text = rest.split(", !")[0]
    indices = tuple(re.search(r"(, \d+)+$", text)[0].split(", ")[1:])  # type: ignore[index]
    if opcode == "extractvalue":
        yield from ((path[len(indices) :], i) for path, i in operands[-1] if path[: len(indices)] == indices)
        return
    inserted_is_named = re.search(rf"{_NAME}(, \d+)+$", text)
    if inserted_is_named:
        yield from ((indices + path, i) for path, i in operands.pop())
    for outer in operands:
        yield from ((path, i) for path, i in outer if path[: len(indices)] != indices)


def _flattened(ir: Ir) -> tuple[str, list[str], str]:
    """Inlines every call, and returns the module's text and the entry's parameter names and body."""
    from llvmlite import binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    context = llvm.create_context()
    module, *others = (llvm.parse_assembly(text, context) for text in dict.fromkeys(ir.modules))
    for other in others:
        module.link_in(other)
    keep = {ir.entry}
    for function in module.functions:
        if not function.is_declaration and function.name != ir.entry:
            function.linkage = "internal"
            if any(b"noinline" in attribute or b"optnone" in attribute for attribute in function.attributes):
                keep.add(function.name)
    module = llvm.parse_assembly(always_inline(str(module), keep), context)
    machine = llvm.Target.from_default_triple().create_target_machine()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=0))
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    passes.add_sccp_pass()
    passes.add_simplify_cfg_pass()
    passes.add_sroa_pass()
    passes.run(module, builder)
    entry = module.get_function(ir.entry)
    text = str(entry)
    header = next(line for line in text.splitlines() if line.startswith("define"))
    names = re.findall(_NAME, header)
    return str(module), names if header.split("@")[0].rstrip().endswith("void") else names[1:], text


def _location(module: str, instruction: str) -> tuple[str, int] | None:
    """The innermost line that is not in one of Numba's own functions."""

    def node(reference: re.Match[str] | None) -> str:
        found = reference and re.search(rf"^!{reference[1]} = (.*)$", module, re.MULTILINE)
        return found[1] if found else ""

    place = node(re.search(r"!dbg !(\d+)", instruction))
    while line := re.search(r"line: (\d+)", place):
        file = node(re.search(r"file: !(\d+)", node(re.search(r"scope: !(\d+)", place))))
        parts = re.search(r'filename: "(.*)", directory: "(.*?)"', file)
        if parts and int(line[1]) and not re.search(r"[/\\]numba(_cuda\w*)?[/\\]", parts[2] + "/"):
            name = parts[1] if parts[1].startswith("<") else f"{parts[2]}/{parts[1]}"
            return name, int(line[1])
        place = node(re.search(r"inlinedAt: !(\d+)", place))
    return None
