"""The compiler pass that removes structs' features from a function.

`Desugar` needs types, and typing needs its rewrites, so a trial inference does both at once: whenever a
statement's operands change type, it is rewritten and the result typed in its place. Constants that this finds
may kill branches, whose types then no longer count, so it repeats until none dies.
"""

import warnings
from typing import Any

from adapt._compile import diagnostics, members
from adapt._compile.compiler import Compiler
from adapt._compile.desugar import Desugar
from adapt._compile.rewriter import Refusal
from adapt._errors import AdaptError


def remove_structs(compiler: Compiler, state: Any) -> None:
    if any(kind is compiler.types.pyobject for kind in state.args):
        return  # being inlined: its caller's pass will see it
    if members.is_library_code(state.func_ir.func_id.func):
        return
    earlier = diagnostics.suspect.found
    while True:
        trial = _Trial(compiler, state)
        if not _prune(trial.code, state.func_ir):
            break
    for block in state.func_ir.blocks.values():
        for statement in block.body:
            if refusal := trial.refusals.get(id(statement)):
                raise diagnostics.typing_error(compiler, refusal, statement.loc)
        block.body = [new for old in block.body for new in trial.rewritten.get(id(old)) or [old]]
    _drop_unused_constants(trial.code, state.func_ir)
    kept = {id(statement) for block in state.func_ir.blocks.values() for statement in block.body}
    diagnostics.suspect.found = next((found for key, found in trial.failures.items() if key in kept), earlier)
    state.func_ir._definitions = compiler.internal("core.ir_utils").build_definitions(state.func_ir.blocks)
    state.func_ir._consts = compiler.internal("core.consts").ConstantInference(state.func_ir)
    compiler.internal("core.postproc").PostProcessor(state.func_ir).run()


class _Trial:
    def __init__(self, compiler: Compiler, state: Any) -> None:
        func_ir, errors = state.func_ir, compiler.internal("core.errors")
        self.inferer = compiler.internal("core.typeinfer").TypeInferer(
            state.typingctx, func_ir, errors.WarningsFixer(errors.NumbaWarning)
        )
        self.arguments = state.args
        self.code = Desugar(compiler, func_ir, self._type_of)
        self.rewritten: dict[int, list[Any]] = {}
        self.refusals: dict[int, Exception] = {}
        self.failures: dict[int, tuple[Any, Exception]] = {}
        self._typed_with: dict[int, list[Any]] = {}

        graph = compiler.internal("core.analysis").compute_cfg_from_blocks(func_ir.blocks)
        statements = [statement for label in graph.topo_order() for statement in func_ir.blocks[label].body]
        frame = state.typingctx.callstack.register(state.targetctx.target, self.inferer, func_ir.func_id, state.args)
        with frame, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for index, (name, kind) in enumerate(zip(func_ir.arg_names, state.args, strict=True)):
                self.inferer.seed_argument(name, index, kind)
            while any([self._visit(statement) for statement in statements]):
                pass

    def _type_of(self, variable: Any) -> Any:
        if type(variable).__name__ == "Arg":
            return self.arguments[variable.index]
        return self.inferer.typevars[variable.name].type

    def _visit(self, statement: Any) -> bool:
        key, code = id(statement), self.code
        operands = _operands(statement)
        kinds = [
            variable.name in code.known if (kind := self._type_of(variable)) is None else kind for variable in operands
        ]
        if self._typed_with.get(key) == kinds:
            return False
        self._typed_with[key] = kinds
        ready = not any(kind is False for kind in kinds)
        self.refusals.pop(key, None)
        for old in self.rewritten.pop(key, None) or [statement]:
            self.failures.pop(id(old), None)
        if not ready and getattr(getattr(statement, "value", None), "op", None) != "phi":
            return True
        try:
            self.rewritten[key] = list(code.rewrite(statement))
        except (Refusal, AdaptError) as refusal:
            self.refusals[key] = refusal
            return True
        for new in self.rewritten[key] or [statement]:
            diagnostics.suspect.found = None
            try:
                self.inferer.constraints.constraints = []
                self.inferer.constrain_statement(new)
                for constraint in self.inferer.constraints.constraints:
                    constraint(self.inferer)
            except Exception as error:  # the real inference's to report, if this branch is live
                self.failures[id(new)] = diagnostics.suspect.found or (statement.loc, error)
        return True


def _operands(statement: Any) -> list[Any]:
    if type(statement).__name__ != "Assign":
        return list(statement.list_vars())
    value = statement.value
    return [value] if type(value).__name__ == "Var" else value.list_vars() if hasattr(value, "op") else []


def _prune(code: Desugar, func_ir: Any) -> bool:
    """Turns each branch on a static condition into a jump. Returns whether there was one."""
    blocks, pruned = func_ir.blocks, False
    for block in blocks.values():
        branch = block.terminator
        if type(branch).__name__ == "Branch" and branch.cond.name in code.static and branch.cond.name in code.known:
            block.body[-1] = code.ir.Jump(branch.truebr if code.value(branch.cond) else branch.falsebr, branch.loc)
            pruned = True
    if not pruned:
        return False
    graph = code.compiler.internal("core.analysis").compute_cfg_from_blocks(blocks)
    for label in graph.dead_nodes():
        del blocks[label]
    for label, block in blocks.items():
        sources = {source for source, _ in graph.predecessors(label)}
        for statement in block.body:
            phi = getattr(statement, "value", None)
            if getattr(phi, "op", None) == "phi" and phi is not None:
                live = [(b, v) for b, v in zip(phi.incoming_blocks, phi.incoming_values, strict=True) if b in sources]
                phi.incoming_blocks[:], phi.incoming_values[:] = [b for b, _ in live], [v for _, v in live]
                if len(live) == 1 and type(live[0][1]).__name__ == "Var":
                    statement.value = live[0][1]
    return True


def _drop_unused_constants(code: Desugar, func_ir: Any) -> None:
    """Numba could not type some of them: a struct's class, an enum of strings, `grid1`."""
    while True:
        used = {v.name for block in func_ir.blocks.values() for s in block.body for v in _operands(s)}
        dead = code.known.keys() - used
        before = sum(len(block.body) for block in func_ir.blocks.values())
        for block in func_ir.blocks.values():
            block.body = [
                s for s in block.body
                if type(s).__name__ != "Assign" or s.target.name not in dead or type(s.value).__name__ == "Arg"
            ]  # fmt: skip
        if sum(len(block.body) for block in func_ir.blocks.values()) == before:
            return
