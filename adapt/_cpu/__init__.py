"""The CPU back end: it compiles the LLVM IR that a GPU would get for the host, and runs it on all cores.

    NVVM IR --compiler.py--> ObjectCode (picklable) --kernel.py--> HostKernel

`compiler.py` lists the passes. They rest on two ideas:

- Every function gains a first parameter, `ptr %thread`, that points to the record of the CUDA thread
  being run (`ll/thread.ll`). Registers, shared memory and barriers are ordinary functions of that record.
- Whatever the host lacks becomes a call to a declared function: an NVVM intrinsic, libdevice, inline PTX,
  a division that could trap. Each is defined in `ll/` or in `builtins/`. A declaration that neither
  defines is a `KernelError` (`unsupported.py`), so nothing unknown reaches LLVM's code generator.

A block runs on one core, and cores claim blocks in chunks (`ll/grid.ll`, `pool.py`). Threads that never
wait for each other are iterations of a loop (`ll/loop.ll`, `axes.py`), with comparisons like `i < n` taken
out of it (`guards.py`, `ll/span.ll`). Otherwise each is a coroutine that suspends at barriers and warp
operations (`ll/sync.ll`) and is resumed by a scheduler (`ll/scheduler.ll`).

Only `rewrite.py` edits IR as text. LLVM's parser, optimiser and JIT are driven by `adapt._llvm.toolchain`.
"""

from collections.abc import Sequence

from adapt._cpu.compiler import compile_object
from adapt._cpu.kernel import Fault, HostKernel

__all__ = ["Fault", "HostKernel", "compile_kernel"]


def compile_kernel(modules: Sequence[str], entry: str, *, fastmath: bool = False, debug: bool = False) -> HostKernel:
    """Compiles a kernel for the host.

    Args:
        modules: The NVVM IR of the kernel and of everything that it calls.
        entry: The kernel's symbol: `i32 status(ptr result, arguments...)` or `void(arguments...)`.
        fastmath: Lets LLVM reorder and fuse floating-point arithmetic.
        debug: Makes it an error for a block's threads to wait at different barriers.

    Raises:
        KernelError: The kernel uses a feature that the CPU lacks.
    """
    return HostKernel(compile_object(modules, entry, fastmath=fastmath, debug=debug))
