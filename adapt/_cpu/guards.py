"""Finds the comparisons that can be settled for a span of a row, instead of once for each thread.

Each compares an index that rises along the row with one that does not, as `i < n` does. Left in the loop,
they turn its loads and stores into masked ones, or into gathers. There are two kinds:

- A *bound* sends every thread that fails it straight to a return, so the loop leaves those threads out.
- Any other has a *likely* result, as at the edge of a stencil or in Numba's test for a negative index. The
  threads that get all the likely results run a second copy of the kernel, in which these are constants.

A wrong guess at what is likely costs only speed: ll/span.ll works out at each row where it holds.
"""

from collections.abc import Iterator
from typing import NamedTuple

from adapt._cpu import instructions
from adapt._cpu.indices import Indices, Limits
from adapt._cpu.instructions import SUCCESS
from adapt._llvm.reader import LOCAL, Function, Instruction

_SWAPPED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_NEGATED = {"lt": "ge", "ge": "lt", "gt": "le", "le": "gt", "eq": "ne", "ne": "eq"}
# What a thread may do before it returns, and still be left out.
_NO_EFFECT = {
    *("add", "sub", "mul", "shl", "lshr", "ashr", "and", "or", "xor", "icmp", "select", "sext", "zext", "trunc"),
    *("fadd", "fsub", "fmul", "fdiv", "fneg", "fcmp", "sitofp", "uitofp", "fpext", "fptrunc", "freeze", "phi"),
    *("alloca", "bitcast", "getelementptr", "insertvalue", "extractvalue", "load"),
}
# A literal up to this is taken for the width of a margin, and anything else for the end of an array.
_MARGIN = 16
# A second copy of a longer kernel would cost more to compile than its comparisons cost to run.
_MOST_COPIED = 1500


class Guard(NamedTuple):
    """A comparison, and the result that it has throughout a span."""

    name: str
    result: bool
    predicate: str  # `rising <predicate> fixed` is true exactly when the comparison has that result
    kind: str  # the type of the two operands
    rising: str
    fixed: str


class Guards(NamedTuple):
    """All that can be settled ahead in one kernel."""

    bounds: list[Guard]
    likely: list[Guard]
    recipe: list[Instruction]  # computes their operands


def find(kernel: Function, axis: int) -> Guards:
    """The guards of a kernel whose callees are inlined, or of one of its regions, for rows along `axis`."""
    indices = Indices(kernel, axis)
    bounds = {}
    for name, result in _Entrance(kernel).conditions():
        guard = _guard(kernel, indices, name, result)
        if guard and _is_one_span(guard, _limits(indices, guard)):
            bounds[name] = guard
    likely = []
    if sum(map(len, kernel.blocks.values())) <= _MOST_COPIED:
        guesses = (_guess(kernel, indices, name) for name in kernel.values if name not in bounds)
        likely = [guard for guard in guesses if guard]
    operands = [value for guard in (*bounds.values(), *likely) for value in (guard.rising, guard.fixed)]
    return Guards(list(bounds.values()), likely, indices.recipe(operands))


def source(kernel: Function, guards: Guards, name: str) -> str:
    """Defines a function that takes two spans and the kernel's arguments for the first thread of a row."""
    parameters = ", ".join(f"{kind} {value}" for value, kind in kernel.parameters.items())
    lines = [f'define void @{name}(ptr %"bounds span", ptr %"likely span", {parameters}) {{']
    lines += [f"{step.name} = {step.opcode} {step.rest}" for step in guards.recipe]
    for span, group in (("bounds", guards.bounds), ("likely", guards.likely)):
        for n, guard in enumerate(group):
            widen = "bitcast" if guard.kind == "i64" else "zext" if guard.predicate[0] == "u" else "sext"
            base, fixed = f'%"{span} {n} base"', f'%"{span} {n} fixed"'
            lines += [
                f"{base} = {widen} {guard.kind} {guard.rising} to i64",
                f"{fixed} = {widen} {guard.kind} {guard.fixed} to i64",
                f'call void @cpu.keep.{guard.predicate}(ptr %"{span} span", i64 {base}, i64 {fixed})',
            ]
    return "\n  ".join([*lines, "ret void"]) + "\n}\n"


def _guard(kernel: Function, indices: Indices, name: str, result: bool) -> Guard | None:
    instruction = kernel.values.get(name)
    parts = instruction.match(r"([su]?)(\w\w) (i32|i64) {}, {}") if instruction and instruction.opcode == "icmp" else ()
    if not parts:
        return None
    sign, relation, kind, left, right = parts
    first, second = indices.get(left), indices.get(right)
    if not first or not second or first.rises == second.rises:
        return None
    if second.rises:
        left, right, relation = right, left, _SWAPPED.get(relation, relation)
    return Guard(name, result, sign + (relation if result else _NEGATED[relation]), kind, left, right)


def _limits(indices: Indices, guard: Guard) -> Limits | None:
    index = indices.get(guard.rising)
    return index.limits if index else None


def _is_one_span(guard: Guard, limits: Limits | None) -> bool:
    """Whether the threads of a row that pass are always adjacent. An index that wraps round may pass twice."""
    if guard.predicate in ("ult", "ule") and guard.fixed.isdigit():  # LLVM's form of `a <= i < b` for literals
        return True
    if guard.predicate == "ne" or limits is None:
        return False
    return not guard.predicate.startswith("u") or limits[0] >= 0


def _guess(kernel: Function, indices: Indices, name: str) -> Guard | None:
    """The comparison with the result that it has away from the ends of an array."""
    guard = _guard(kernel, indices, name, True)
    if guard is None:
        return None
    is_margin = not guard.fixed.startswith("%") and abs(int(guard.fixed)) <= _MARGIN
    limits = _limits(indices, guard)
    if is_margin and limits and int(guard.fixed) < limits[0] + (guard.predicate in ("slt", "sge")):
        return None  # it has one result for every thread, as LLVM will see
    expected = ("ne", "gt", "ge") if is_margin else ("ne", "lt", "le")
    return _guard(kernel, indices, name, guard.predicate[-2:] in expected)


class _Entrance:
    """The path from a kernel's start to its first effect, and the ways off it that end in a plain return."""

    def __init__(self, kernel: Function) -> None:
        self._kernel = kernel
        self._result_slot = instructions.result_slot(kernel.result, kernel.parameters)

    def conditions(self) -> Iterator[tuple[str, bool]]:
        """Booleans, each with the value that it must have for a thread to have any effect."""
        label = next(iter(self._kernel.blocks))
        seen = set()
        while label not in seen and (branch := self._end_if_idle(label)) and branch.opcode == "br":
            seen.add(label)
            if jump := branch.match("label {}"):
                label = jump[0]
                continue
            if not (fork := branch.match("i1 {}, label {}, label {}")):
                return
            condition, if_true, if_false = fork
            stays_if = self._returns(label, if_false)
            if not stays_if and not self._returns(label, if_true):
                return
            yield from self._implied(condition, stays_if)
            label = if_true if stays_if else if_false

    def _implied(self, name: str, value: bool) -> Iterator[tuple[str, bool]]:
        yield name, value
        instruction = self._kernel.values.get(name, Instruction(name, "", ""))
        forms = {
            ("and", True): "i1 {}, {}",
            ("or", False): "i1 {}, {}",
            ("select", True): "i1 {}, i1 {}, i1 false",
            ("select", False): "i1 {}, i1 true, i1 {}",
        }
        if form := forms.get((instruction.opcode, value)):
            for part in instruction.match(form):
                yield from self._implied(part, value)

    def _returns(self, source: str, label: str) -> bool:
        """Whether a thread that jumps from `source` to `label` succeeds with nothing more done."""
        end = self._end_if_idle(label)
        for _ in self._kernel.blocks:  # any longer chain of jumps is an endless loop
            if end is None or end.opcode != "br" or not (jump := end.match("label {}")):
                break
            source, label = label, jump[0]
            end = self._end_if_idle(label)
        if end is None or end.opcode != "ret":
            return False
        if end.rest == "void":
            return True
        (status,) = end.match("i32 {}") or ("",)
        merged = next((i for i in self._kernel.blocks[label] if i.name == status and i.opcode == "phi"), None)
        return any(f"[ {ok}, {source} ]" in merged.rest for ok in SUCCESS) if merged else status in SUCCESS

    def _end_if_idle(self, label: str) -> Instruction | None:
        """The block's last instruction, unless an earlier one has an effect."""
        *body, end = self._kernel.blocks[label]
        return end if all(map(self._is_idle, body)) else None

    def _is_idle(self, instruction: Instruction) -> bool:
        if instruction.opcode == "store":  # of the None that every kernel returns
            return instruction.match(rf"ptr null, ptr ({LOCAL}), align \d+") == (self._result_slot,)
        if instruction.opcode == "call":
            return instructions.is_pure(instruction)
        return instruction.opcode in _NO_EFFECT and not instruction.rest.startswith(("atomic", "volatile"))
