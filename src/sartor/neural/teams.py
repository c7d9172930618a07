"""Threads that each run a batch on their share of the cores.

A batch is mostly small products, which gain little from a further core. Two batches at once keep
the cores busier; more would queue for Python's lock.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch

from sartor.engine import TEAMS


@cache
def shared_teams() -> ThreadPoolExecutor | None:
    """One pool for all models, as they share the cores. None if those are too few."""
    cores = torch.get_num_threads()
    if cores < TEAMS:
        return None
    pool, together = ThreadPoolExecutor(TEAMS), threading.Barrier(TEAMS)

    def take_share(_: int) -> None:
        torch.get_num_threads()  # a thread's first call of this would undo the next line
        torch.set_num_threads(cores // TEAMS)
        together.wait()

    list(pool.map(take_share, range(TEAMS)))
    torch.set_num_threads(cores)  # each thread has a count of its own, and new ones get the last
    return pool
