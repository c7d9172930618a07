"""How many workers there are, and the scheduler that they share in a process."""

import atexit
import math
import os
import threading
from functools import cache

from sartor.resources import usable_cores, usable_memory
from sartor.runtime.executors import WORKER_BYTES, Executor, LocalExecutor, ProcessExecutor
from sartor.runtime.scheduler import Scheduler

MAX_WORKERS = 256
THREADS = 2  # that work side by side in one process; more would queue for Python's lock

_schedulers: dict[tuple[int, float], Scheduler] = {}  # by processes, and their memory
_starting = threading.Lock()


def scheduler_for(workers: int | None, *, is_long_job: bool = False) -> Scheduler:
    """With fewer than two workers, all is done in this process.

    So it is by default on two cores, unless the job is long enough to repay starting processes.
    """
    with _starting:
        count, memory = default_workers() if workers is None else (workers, math.inf)
        if count < 2 or (workers is None and count <= THREADS and not is_long_job):
            count, memory = 0, 0
        if (count, memory) not in _schedulers:
            _schedulers[count, memory] = Scheduler(_executors(count, memory), LocalExecutor(1.0))
        return _schedulers[count, memory]


def worker_count(workers: int | None) -> int:
    return default_workers()[0] if workers is None else workers


@cache
def default_workers() -> tuple[int, float]:
    """One a core, within half of the memory that is free at first; and that half."""
    memory = usable_memory() // 2
    return max(1, min(usable_cores(), memory // WORKER_BYTES)), memory


def _executors(processes: int, memory: float) -> list[Executor]:
    if processes:  # a large model goes to the first few, as many as there is room for
        return [ProcessExecutor(1 / processes, memory / (n + 1)) for n in range(processes)]
    threads = min(THREADS, usable_cores())
    return [LocalExecutor(1 / threads) for _ in range(threads)]


@atexit.register
def close_schedulers() -> None:
    while _schedulers:
        _schedulers.popitem()[1].close()


if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=_schedulers.clear)
