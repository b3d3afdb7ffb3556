"""The passes from NVVM IR to host object code, in order."""

from collections.abc import Sequence

from adapt._cpu import axes, builtins, guards, memory_layout, rewrite, runtime, unsupported
from adapt._cpu.abi import NATURAL, WORK_SYMBOL, ObjectCode
from adapt._llvm import reader
from adapt._llvm.toolchain import Module, Toolchain, processor


def compile_object(modules: Sequence[str], entry: str, *, fastmath: bool, debug: bool) -> ObjectCode:
    """Compiles a kernel to object code for this processor, without loading it."""
    with Toolchain() as tools:
        module, plan = host_module(tools, modules, entry, fastmath=fastmath, debug=debug)
        return ObjectCode(tools.emit(module), processor(), plan.params.size, plan.order)


def host_module(
    tools: Toolchain, modules: Sequence[str], entry: str, *, fastmath: bool, debug: bool
) -> tuple[Module, runtime.Plan]:
    """The optimised module that runs a launch, and how it does so."""
    device = tools.link(map(rewrite.detach_from_nvvm, dict.fromkeys(modules)), entry)
    text = str(device)
    unsupported.check_code(tools, text)
    params = memory_layout.parameters(text, entry)
    alignment = memory_layout.alignment(text)
    shared = memory_layout.shared_memory(tools, device, alignment)

    kernel = tools.link([_retarget(text, entry, shared, fastmath)], entry)
    unsupported.check_symbols(kernel)

    coroutines = runtime.needs_coroutines(unsupported.declared(kernel))
    plan = runtime.Plan(entry, params, shared.static_size, alignment, coroutines, debug)
    text, plan = (str(kernel), plan) if coroutines else _plan_loops(tools, kernel, plan)

    module = tools.link([text, builtins.source(kernel), runtime.source(plan)], WORK_SYMBOL)
    module = tools.inline(module, keep=(WORK_SYMBOL, runtime.COROUTINE))
    if coroutines:
        module = _finish_coroutine(tools, module)
    tools.optimise(module)
    return module, plan


def _retarget(text: str, entry: str, shared: memory_layout.SharedMemory, fastmath: bool) -> str:
    """Turns all that the host lacks into calls, and passes the thread to them."""
    text = rewrite.hoist_allocas(text)
    text = rewrite.shared_to_calls(text, shared.offsets)
    text = rewrite.ptx_to_calls(text)
    text = rewrite.unsafe_arithmetic_to_calls(text)
    text = rewrite.exceptions_to_status(text, entry)
    if fastmath:
        text = rewrite.add_fastmath_flags(text)
    return rewrite.pass_thread(text)


def _plan_loops(tools: Toolchain, kernel: Module, plan: runtime.Plan) -> tuple[str, runtime.Plan]:
    """Orders the loops over a block's threads, and takes the kernel's guards out of the inner one."""
    kernel = tools.simplify(kernel, plan.entry)
    text = rewrite.extremes_to_selects(str(kernel))
    function = reader.functions(text)[plan.entry]
    # Under debug, threads print and fail in the order of their indices.
    order = NATURAL if plan.debug else axes.loop_order(function)
    block_order = axes.block_order(function, unsupported.declared(kernel), order)
    found = guards.find(function, order[0], plan.params.returns_status)
    text = rewrite.settle_guards(text, plan.entry, found) + guards.source(function, found)
    return text, plan._replace(order=order, block_order=block_order, split_rows=bool(found.likely))


def _finish_coroutine(tools: Toolchain, module: Module) -> Module:
    text = str(module)
    if rewrite.waits_outside_coroutine(text):
        raise unsupported.unsupported(["a barrier, a warp operation or nanosleep in a recursive function"])
    return tools.parse(rewrite.connect_suspensions(text))
