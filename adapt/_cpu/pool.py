"""The worker threads that help a caller with the blocks of a launch."""

import os
import threading
from collections.abc import Callable
from queue import SimpleQueue


class Job:
    """Work that idle workers may join until it is closed.

    A caller never waits for a worker to become free, so launches from several threads cannot block each
    other.
    """

    def __init__(self, work: Callable[[int], object]) -> None:
        self._work: Callable[[int], object] | None = work
        self._working = 0
        self._changed = threading.Condition(threading.Lock())

    def join(self, worker: int) -> None:
        """Does the work as the worker of this number, unless the job is closed."""
        with self._changed:
            if self._work is None:
                return
            work = self._work
            self._working += 1
        try:
            work(worker)
        finally:
            del work  # once `close` returns, no worker may be keeping the kernel alive
            with self._changed:
                self._working -= 1
                self._changed.notify()

    def close(self) -> None:
        """Turns away late workers, and waits for those at work."""
        with self._changed:
            self._work = None
            while self._working:
                self._changed.wait()


class Pool:
    """Daemon threads, started when first needed and numbered from 1."""

    def __init__(self) -> None:
        self._forget_workers()
        os.register_at_fork(after_in_child=self._forget_workers)

    def offer(self, job: Job, workers: int) -> None:
        """Asks up to `workers` threads to join `job`."""
        with self._starting:
            while self._workers < workers:
                try:
                    threading.Thread(
                        target=self._serve, args=(self._workers + 1,), name="adapt-cpu", daemon=True
                    ).start()
                except RuntimeError:
                    break  # no more threads are to be had, and the caller can do the work alone
                self._workers += 1
        for _ in range(min(workers, self._workers)):
            self._jobs.put(job)

    def _serve(self, number: int) -> None:
        while True:
            self._jobs.get().join(number)

    def _forget_workers(self) -> None:
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self._starting = threading.Lock()
        self._workers = 0


def cores() -> int:
    """How many cores this process may use now."""
    return len(os.sched_getaffinity(0))


POOL = Pool()
