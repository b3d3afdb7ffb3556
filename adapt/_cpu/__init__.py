"""The CPU back end: it compiles the LLVM IR that a GPU would get for the host, and runs it on all cores.

    NVVM IR --compiler.py--> ObjectCode (picklable) --kernel.py--> HostKernel

`compiler.py` lists the passes. They rest on two ideas:

- Every function gains a first parameter, `ptr %thread`, that points to the record of the CUDA thread
  being run (`ll/thread.ll`). Registers, shared memory and barriers are ordinary functions of that record.
- Whatever the host lacks becomes a call to a declared function: an NVVM intrinsic, libdevice, inline PTX,
  a division that could trap. Each is defined in `ll/` or in `builtins/`. A declaration that neither
  defines is a `KernelError` (`unsupported.py`), so nothing unknown reaches LLVM's code generator.

A block runs on one core at a time, and its threads run in one of three ways:

- As a loop (`ll/rows.ll`, `axes.py`), with comparisons like `i < n` taken out of it (`guards.py`, `ll/span.ll`).
- As several such loops, when the kernel is split at its barriers, warp operations and grid-stride loops (`split/`,
  `ll/groups.ll`).
- As coroutines, each of which suspends where it has to wait (`ll/waiting.ll`) until a scheduler resumes it
  (`ll/scheduler.ll`). This can run any kernel. It is used for what cannot be split, under `debug`, and by the tests
  as the oracle for the rest.

Cores claim blocks in chunks (`ll/claims.ll`), and the workers of `pool.py` help the caller. Where a block may wait for
another (`polling.py`, and a grid's `sync`), it is parked while it does (`ll/parking.ll`, `progress.py`). `atomics.py`
spares most atomic updates their cost.

`rewrite.py` edits single instructions as text. Passes that need control flow work on `adapt._llvm.body`. LLVM's parser,
optimiser and JIT are driven by `adapt._llvm.toolchain`.
"""

from collections.abc import Sequence

from adapt._cpu.compiler import compile_object
from adapt._cpu.kernel import Fault, HostKernel

__all__ = ["Fault", "HostKernel", "compile_kernel"]


def compile_kernel(
    modules: Sequence[str], entry: str, *, fastmath: bool = False, debug: bool = False, splits: bool = True
) -> HostKernel:
    """Compiles a kernel for the host.

    Args:
        modules: The NVVM IR of the kernel and of everything that it calls.
        entry: The kernel's symbol: `i32 status(ptr result, arguments...)` or `void(arguments...)`.
        fastmath: Lets LLVM reorder and fuse floating-point arithmetic.
        debug: Makes it an error for a block's threads to wait at different barriers. It also turns `splits` off.
        splits: Whether to split the kernel and spare its atomics. If not, threads that wait are coroutines.

    Raises:
        KernelError: The kernel uses a feature that the CPU lacks.
    """
    return HostKernel(compile_object(modules, entry, fastmath=fastmath, debug=debug, splits=splits))
