"""How many workers there are, and the scheduler that they share in a process."""

import atexit
import math
import os
import threading

from sartor.resources import usable_cores, usable_memory
from sartor.runtime.executors import WORKER_BYTES, Executor, LocalExecutor, ProcessExecutor
from sartor.runtime.scheduler import Scheduler

MAX_WORKERS = 256
THREADS = 2  # that work side by side in one process; more would queue for Python's lock
CORES_A_WORKER = 2  # a batch is mostly small products, which gain little from more

_schedulers: dict[int | None, Scheduler] = {}
_starting = threading.Lock()


def scheduler_for(workers: int | None) -> Scheduler:
    """With fewer than two workers, all is done in this process."""
    with _starting:
        if workers not in _schedulers:
            _schedulers[workers] = Scheduler(_executors(workers), LocalExecutor(1.0))
        return _schedulers[workers]


def default_workers() -> int:
    """They take no more than half of the free memory."""
    return max(1, min(usable_cores() // CORES_A_WORKER, usable_memory() // 2 // WORKER_BYTES))


def _executors(workers: int | None) -> list[Executor]:
    count = default_workers() if workers is None else workers
    if count < 2:
        threads = min(THREADS, usable_cores())
        return [LocalExecutor(1 / threads) for _ in range(threads)]
    memory = usable_memory() / 2 / count if workers is None else math.inf
    return [ProcessExecutor(1 / count, memory) for _ in range(count)]


@atexit.register
def close_schedulers() -> None:
    while _schedulers:
        _schedulers.popitem()[1].close()


if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=_schedulers.clear)
