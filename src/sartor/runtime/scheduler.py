"""The one scheduler. It puts the calls of all jobs in batches, and decides each worker's next step.

A job that is alone gets the same batches on every run, and so the same rounding.
"""

import math
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any, NamedTuple

from sartor.engines.calls import Call, Coroutine, Outcome, Rows, together
from sartor.runtime.batching import BUDGET, batches
from sartor.runtime.executors import Executor, WorkerLostError
from sartor.runtime.jobs import Job, Priority

TURN, HOLD = 2.0, 1.6  # of each turn's seconds, work waits for more urgent work for so many
LATE = 10  # times its patience, after which a row joins a running batch by itself
POLL = 0.02  # seconds

_numbers = count()


class _Row(NamedTuple):
    call: Call
    job: Job
    answer: Future[Any]


@dataclass(eq=False)
class _Batch:
    """Calls of one operation and priority."""

    rows: dict[int, _Row]  # until they are answered
    takes_all_cores: bool
    may_join: bool = True  # another batch
    executor: Executor | None = None  # once it has started
    started: Collection[int] = ()  # rows
    last_step: int = -1
    number: int = field(default_factory=_numbers.__next__)

    def __post_init__(self) -> None:
        self.call, job, _ = next(iter(self.rows.values()))
        self.priority, self.since = job.priority, time.monotonic()
        self.kind = self.call.operation, self.priority, self.takes_all_cores

    @property
    def jobs(self) -> set[Job]:
        return {row.job for row in self.rows.values()}

    @property
    def size(self) -> int:
        return sum(row.call.size for row in self.rows.values())


class Scheduler:
    """`executors` share the cores. A lone row is quicker on `all_cores`."""

    def __init__(self, executors: Sequence[Executor], all_cores: Executor) -> None:
        self._executors, self._all_cores = executors, all_cores
        self._changed, self._is_open = threading.Condition(), True
        self._jobs: dict[Job, float] = {}  # with when it was last seen to need the cores
        self._batches: list[_Batch] = []
        self._held_since = dict.fromkeys(Priority, 0.0)
        self._last_held = dict.fromkeys(Priority, -math.inf)
        self._threads = [
            threading.Thread(target=self._work, args=[each], daemon=True)
            for each in (*executors, all_cores)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def workers(self) -> int:
        return len(self._executors)

    def run(self, coroutines: Sequence[Coroutine[Outcome]], job: Job) -> list[Outcome]:
        """They run in the caller's thread, and their calls in the workers."""
        rounds, answers = together([self._giving_way(each, job) for each in coroutines]), None
        with self._running(job):
            while True:
                try:
                    calls = rounds.send(answers)  # type: ignore[arg-type]
                except StopIteration as end:
                    return list(end.value)
                self._jobs[job] = math.inf
                answers = job.wait(self._submit(calls, job))
                self._jobs[job] = time.monotonic()

    def start(self, call: Call, job: Job) -> Future[Any]:
        """A call that is a batch by itself, for a caller that keeps many under way."""
        row = _Row(call, job, Future())
        with self._changed:
            self._batches.append(_Batch({next(_numbers): row}, False, may_join=False))
            self._changed.notify_all()
        return row.answer

    def warm_up(self, call: Call) -> None:
        with ThreadPoolExecutor(len(self._executors)) as pool:
            list(pool.map(lambda executor: executor.warm_up(call), self._executors))

    def close(self) -> None:
        with self._changed:
            self._is_open = False
            for job in self._jobs:
                job.cancel()
            self._changed.notify_all()
        for executor in self._executors:  # a process need not finish its step
            executor.close()
        for thread in self._threads:
            thread.join()

    @contextmanager
    def _running(self, job: Job) -> Iterator[None]:
        with self._changed:
            self._jobs[job] = now = time.monotonic()
            for priority in Priority:  # a new turn starts only for those that have had their share
                if priority > job.priority and now - self._last_held[priority] > TURN - HOLD:
                    self._held_since[priority] = now
        try:
            yield
        finally:
            with self._changed:
                del self._jobs[job]
                self._changed.notify_all()

    def _is_held(self, priority: Priority) -> bool:
        """A job that makes no call for a turn, as while it loads a model, holds up less."""
        now = time.monotonic()
        earliest = -math.inf if priority is Priority.BACKGROUND else now - TURN
        if not any(job.priority < priority and at > earliest for job, at in self._jobs.items()):
            return False
        self._last_held[priority] = now
        return (now - self._held_since[priority]) % TURN < HOLD

    def _giving_way(self, coroutine: Coroutine[Outcome], job: Job) -> Coroutine[Outcome]:
        """Its Python code would slow more urgent work as much as its batches would."""
        answers: Any = None
        while True:
            with self._changed:
                while self._is_held(job.priority):
                    job.check()
                    self._changed.wait(POLL)
            job.check()
            try:
                answers = yield coroutine.send(answers)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]

    def _submit(self, calls: list[Call], job: Job) -> list[Future[Any]]:
        rows = {call: _Row(call, job, Future()) for call in calls}  # equal calls share a row
        with self._changed:
            is_lone = len(rows) == 1 == sum(each.priority <= job.priority for each in self._jobs)
            for batch in batches(rows, self.workers):
                own = {next(_numbers): rows[call] for call in batch}
                self._batches.append(_Batch(own, batch[0].runs_alone or is_lone))
            self._changed.notify_all()
        return [rows[call].answer for call in calls]

    def _work(self, executor: Executor) -> None:
        while self._is_open:
            batch = None
            try:
                if batch := self._next_batch(executor):
                    self._step(batch, executor)
            except BaseException as error:  # its callers would hang if this thread ended
                self._fail([batch] if batch else list(self._batches), error)
            if batch and not batch.rows:
                with self._changed:  # those that it has answered may be about to call again
                    for each in self._batches:
                        each.since = time.monotonic() if each.kind == batch.kind else each.since
                with suppress(Exception):
                    executor.drop(batch.number)

    def _next_batch(self, executor: Executor) -> _Batch | None:
        """Of each kind, an executor runs one batch at a time, and it takes the kinds in turn."""
        with self._changed:
            self._batches = [each for each in self._batches if each.rows]
            free = [
                each
                for each in self._batches
                if not each.executor and each.takes_all_cores == (executor is self._all_cores)
            ]
            own = [each for each in self._batches if each.executor is executor]
            by_kind = {each.kind: each for each in (*reversed(free), *own)}
            due = [
                each
                for each in by_kind.values()
                if not self._is_held(each.priority)
                and (each.executor or self._is_ripe(each, free, each.call.patience))
            ]
            if not due:
                if self._is_open:
                    self._changed.wait(POLL if by_kind else None)
                return None
            batch = min(due, key=lambda each: (each.last_step, each.number))
            oldest = next((each for each in free if each.kind == batch.kind), batch)
            if not batch.executor or self._is_ripe(oldest, free, LATE * batch.call.patience):
                self._refill(batch, free)
            batch.executor, batch.last_step = executor, next(_numbers)
            return batch

    def _share(self, batch: _Batch) -> int:
        """Of the jobs that could join it, those that fall to one worker."""
        jobs = sum(job.priority == batch.priority for job in self._jobs) or 1
        return math.ceil(jobs / (1 if batch.takes_all_cores else len(self._executors)))

    def _is_ripe(self, batch: _Batch, free: list[_Batch], patience: float) -> bool:
        ready = sum(each.kind == batch.kind for each in free)
        return ready >= self._share(batch) or time.monotonic() >= batch.since + patience

    def _refill(self, batch: _Batch, free: list[_Batch]) -> None:
        """With the rows of its share of the jobs. None may pass one that has to wait."""
        others = (each for each in free if each.kind == batch.kind and each is not batch)
        for other in islice(others, self._share(batch) - (not batch.executor)):
            may_join = batch.may_join and other.may_join and batch.jobs.isdisjoint(other.jobs)
            if not (may_join and batch.size + other.size <= BUDGET):
                return
            batch.rows, other.rows = batch.rows | other.rows, {}

    def _step(self, batch: _Batch, executor: Executor) -> None:
        rows = {number: row for number, row in batch.rows.items() if not row.answer.done()}
        new = {n: row.call.argument for n, row in rows.items() if n not in batch.started}
        batch.started = set(rows)
        answers: Rows = executor.step(batch.number, batch.call, new) if rows else {}
        for number in answers.keys() & rows.keys():
            with suppress(InvalidStateError):  # it has been cancelled meanwhile
                rows.pop(number).answer.set_result(answers[number])
        batch.rows = dict(rows)

    def _fail(self, failed: list[_Batch], error: BaseException) -> None:
        """Rows start again if their worker was lost, or if another job's may be at fault."""
        with self._changed:
            for batch in failed:
                rows, jobs, batch.rows = batch.rows, batch.jobs, {}
                for job in jobs:
                    own = {number: row for number, row in rows.items() if row.job is job}
                    if isinstance(error, WorkerLostError) or len(jobs) > 1:
                        self._batches.insert(0, _Batch(own, batch.takes_all_cores, may_join=False))
                        continue
                    for row in own.values():
                        with suppress(InvalidStateError):
                            row.answer.set_exception(error)
            self._changed.notify_all()
