"""The cores and memory that this process may really use, within a container's limits too."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

GROUPS, MEMBERSHIPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
LEAST_SAMPLE = 0.5  # seconds; the system counts in hundredths
SLIGHT_LOAD = 0.3  # of a core, with which it still counts as free


def usable_cores() -> int:
    """`OMP_NUM_THREADS` can lower it."""
    quotas = [*_limits("cpu.max"), *_limits("cpu.cfs_quota_us", "cpu.cfs_period_us")]
    counts = [math.ceil(quota / period) for quota, period in quotas]
    with suppress(ValueError):
        counts.append(int(os.environ.get("OMP_NUM_THREADS", "")))
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min([own or 1, *counts]))


class OtherPrograms:
    """Their load on the processor, from one look to the next."""

    def __init__(self) -> None:
        self._last, self._load = self._clocks(), 0.0

    def cores_left(self) -> int:
        now, last = self._clocks(), self._last
        if (seconds := now[0] - last[0]) >= LEAST_SAMPLE:
            self._last, self._load = now, (now[1] - last[1]) / seconds
        return max(1, int((os.cpu_count() or 1) - self._load + SLIGHT_LOAD))

    @staticmethod
    def _clocks() -> tuple[float, float]:
        """The time, and the CPU time that they have taken."""
        times = psutil.cpu_times()
        busy = times.user + times.system + getattr(times, "nice", 0)
        return time.monotonic(), busy - time.process_time()


def usable_memory() -> int:
    """In bytes."""
    limits = [*_limits("memory.max"), *_limits("memory.limit_in_bytes")]
    return int(min([psutil.virtual_memory().available, *(limit for (limit,) in limits)]))


def _limits(*names: str) -> Iterator[list[int]]:
    """The numbers in these files, for each control group that it lies in and that sets a limit."""
    lines = MEMBERSHIPS.read_text().splitlines() if MEMBERSHIPS.exists() else []
    for _, controllers, group in (line.split(":", 2) for line in lines):
        own = Path(group.lstrip("/"))
        for folder in (GROUPS / controllers / each for each in (own, *own.parents)):
            with suppress(OSError, ValueError):  # no such file, or `max`
                numbers = [int(n) for name in names for n in (folder / name).read_text().split()]
                if min(numbers) > 0:
                    yield numbers


def give_way() -> None:
    """To other programs, such as the browser in which someone is typing. Later threads do too."""
    with suppress(psutil.AccessDenied):  # its priority is lower already
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
