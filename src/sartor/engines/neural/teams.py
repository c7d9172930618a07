"""Teams, which each run a batch on their share of the cores.

A batch is mostly small products, which gain little from a further core. Two batches at once keep
the cores busier; more would queue for Python's lock.
"""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch

from sartor.engines.protocol import TEAMS


@cache
def team_threads() -> ThreadPoolExecutor | None:
    """One pool for all models, as they share the cores. None if those are too few."""
    cores = torch.get_num_threads()
    if cores < TEAMS:
        return None
    pool, together = ThreadPoolExecutor(TEAMS), threading.Barrier(TEAMS)

    def take_share(team: int) -> None:
        torch.get_num_threads()  # a thread's first call of this would undo the next line
        torch.set_num_threads((cores + team) // TEAMS)
        together.wait()

    list(pool.map(take_share, range(TEAMS)))
    torch.set_num_threads(cores)  # each thread has a count of its own, and new ones get the last
    return pool


if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=team_threads.cache_clear)
