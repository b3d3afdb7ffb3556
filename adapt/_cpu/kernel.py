"""A loaded kernel, and how a launch of it is run."""

import functools
from math import inf, prod
from typing import NamedTuple, Self

from adapt._cpu import printing, shapes
from adapt._cpu.abi import MAX_REGIONS, PRINT_SYMBOL, WORK_SYMBOL, Launch, ObjectCode, Stop, Work
from adapt._cpu.pool import POOL, Job, cores
from adapt._cuda.limits import Dim
from adapt._errors import DeviceError, KernelError
from adapt._llvm.toolchain import Loaded, processor

# Waking workers takes tens of microseconds, so the caller does this much work without them.
_ALONE_NS = 150_000
# The caller comes back to Python this often, so that Ctrl-C is seen.
_SIGNAL_NS = 50_000_000
_UNLIMITED_NS = 2**63
# Many more claims than cores, so that blocks of uneven cost even out.
_CLAIMS_PER_CORE = 16
# Whether a launch needs help is seen between claims, so none may be very long.
_MAX_CHUNK = 256

# What was expected, what was found and the fix.
_MISTAKES = {
    Stop.DEADLOCK: (
        "every live lane of the mask to reach the same warp operation",
        "a deadlock: some of them wait elsewhere",
        "Name in the mask only the lanes that make the call, and give them all the same mask.",
    ),
    Stop.DIVERGENT_BARRIER: (
        "every live thread of the block to reach the same cuda.syncthreads()",
        "a barrier other than the one at which earlier threads wait",
        "Move the barrier out of the branch or loop that differs between threads.",
    ),
    Stop.OUTSIDE_MASK: (
        "a warp operation whose mask includes the calling lane",
        "a mask without it",
        "Call it only from the lanes that the mask names.",
    ),
}


class Fault(NamedTuple):
    """The first thread to return a status other than success, in the lowest block that has one."""

    status: int
    block: Dim
    thread: Dim


class HostKernel:
    """A kernel that is ready to run. It pickles as its object code.

    Attributes:
        code: The object code, from which `HostKernel(code)` loads the kernel again.
        size: Bytes of the parameter buffer.
    """

    def __init__(self, code: ObjectCode) -> None:
        if code.processor != processor():
            fix = "Compile the kernel again on this machine."
            raise DeviceError.at("kernel", "code compiled for this processor", "code for another", fix)
        self.code = code
        self.size = code.size
        self._loaded = Loaded(code.image, WORK_SYMBOL, {PRINT_SYMBOL: printing.ADDRESS})
        self._work = Work(self._loaded.address)
        self._ns_per_thread = inf  # as measured at the last launch

    def __reduce__(self) -> tuple[type[Self], tuple[ObjectCode]]:
        return type(self), (self.code,)

    def cover(self, shape: Dim) -> tuple[Dim, Dim]:
        """The grid and block that the CPU prefers for one thread at each point of `shape`."""
        return shapes.cover(shape, self.code.order)

    def run(self, params: bytes, grid: Dim, block: Dim, shared_bytes: int = 0) -> Fault | None:
        """Runs a launch to its end, without the GIL. Any thread may call this at any time.

        The caller has held the shape to CUDA's limits, and packed `size` bytes.

        Raises:
            KernelError: Threads deadlocked, or misused a barrier or a warp operation.
        """
        fresh, blocks, threads = _plan(grid, block, shared_bytes)
        if not blocks:
            return None
        launch = Launch.from_buffer_copy(fresh)
        # A launch that looks short starts alone, and still gets help if it turns out long.
        looks_long = blocks > 1 and threads * self._ns_per_thread > _ALONE_NS
        if looks_long or (self._work(params, launch, _ALONE_NS, 0) and blocks > 1):
            self._run_with_help(params, launch, blocks)
        self._ns_per_thread = launch.busy / threads
        return _failure(launch, grid, block) if launch.status else None

    def _run_with_help(self, params: bytes, launch: Launch, blocks: int) -> None:
        job = Job(lambda worker: self._work(params, launch, _UNLIMITED_NS, worker))
        try:
            POOL.offer(job, min(cores(), blocks) - 1)
            while self._work(params, launch, _SIGNAL_NS, 0):
                pass
            job.close()
        except BaseException:
            # Workers must be out of the caller's arrays before the caller can free them.
            launch.limit = 0
            _close_despite_interrupts(job)
            raise


@functools.lru_cache(maxsize=256)
def _plan(grid: Dim, block: Dim, shared_bytes: int) -> tuple[bytes, int, int]:
    """A launch's record as it begins, and its numbers of blocks and of threads."""
    blocks = prod(map(int, grid))
    regions = max(min(cores(), MAX_REGIONS, blocks), 1)
    chunk = min(max(blocks // (cores() * _CLAIMS_PER_CORE), 1), _MAX_CHUNK)
    share = shapes.divide_up(blocks, regions * chunk) * chunk
    launch = Launch(*grid, *block, shared_bytes, chunk=chunk, limit=blocks, share=share, regions=regions)
    return bytes(launch), blocks, blocks * prod(map(int, block))


def _close_despite_interrupts(job: Job) -> None:
    while True:
        try:
            return job.close()
        except KeyboardInterrupt:
            continue


def _failure(launch: Launch, grid: Dim, block: Dim) -> Fault:
    """The fault of a launch that stopped. Raises instead if the back end itself stopped it."""
    fault = Fault(launch.status, shapes.unravel(launch.limit, grid), shapes.unravel(launch.thread, block))
    if fault.status == Stop.NO_MEMORY:
        raise DeviceError.at("kernel", "memory for a block's shared and local arrays", "none left")
    if fault.status in _MISTAKES:
        raise KernelError.at(f"block {fault.block}, thread {fault.thread}", *_MISTAKES[Stop(fault.status)])
    return fault
