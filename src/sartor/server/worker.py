"""The one thread that touches memories and models. Segments that wait together share a batch."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from sartor.server.refusals import MAX_CHARACTERS, MAX_SEGMENTS, QUEUE, RefusalError
from sartor.translator import Segment, Translation

Result = TypeVar("Result")
Lane = Callable[[list[Segment]], list[Translation]]  # equal lanes share batches

BATCH, BATCH_CHARACTERS = 32, 4000
BATCH_AHEAD = 8  # small, since whoever comes next has to wait for it
PACE = 0.05  # seconds: a request's nth segment waits as if it had come n times this much later
GATHER = 0.02  # seconds that a batch waits for clients that were in the last one
MAX_CALLS = 256
MAX_AHEAD = 5_000  # segments; the results of more would not be kept


@dataclass(eq=False)
class _Waiting:
    lane: Lane
    segment: Segment
    request: object
    turn: float
    result: Future[Translation] = field(default_factory=Future)


class Worker:
    def __init__(self) -> None:
        self._calls: list[tuple[Future[Any], Callable[[], Any]]] = []
        self._waiting: list[_Waiting] = []
        self._ahead: list[_Waiting] = []
        self._changed, self._is_open, self._clients = threading.Condition(), True, 0
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._is_open = False
            self._changed.notify()
        self._thread.join()

    def call(self, work: Callable[[], Result]) -> Future[Result]:
        """It goes before any translation."""
        with self._changed:
            if len(self._calls) >= MAX_CALLS:
                raise RefusalError(429, "too many requests are waiting; try again soon")
            self._calls.append((Future(), work))
            self._changed.notify()
            return self._calls[-1][0]

    def translate(self, lane: Lane, segments: Sequence[Segment]) -> list[Future[Translation]]:
        size = _characters(segments)
        if len(segments) > MAX_SEGMENTS or size > MAX_CHARACTERS:
            limits = f"{MAX_SEGMENTS:,} segments and {MAX_CHARACTERS:,} characters"
            raise RefusalError(413, f"a request may have up to {limits}")
        with self._changed:
            queued = [each.segment for each in self._waiting if not each.result.cancelled()]
            if (
                len(queued) + len(segments) > QUEUE * MAX_SEGMENTS
                or _characters(queued) + size > QUEUE * MAX_CHARACTERS
            ):
                raise RefusalError(429, "too much text is waiting; try again soon")
            new = _line_up(lane, segments)
            self._waiting = sorted(self._waiting + new, key=lambda each: each.turn)
            self._changed.notify()
        return [each.result for each in new]

    def translate_ahead(self, lane: Lane, segments: Sequence[Segment]) -> None:
        """When there is nothing else to do. The latest call comes first."""
        fitting = [each for each in segments[:MAX_AHEAD] if len(each.text) <= BATCH_CHARACTERS]
        repeated = set(fitting)
        with self._changed:
            rest = [old for old in self._ahead if old.lane != lane or old.segment not in repeated]
            self._ahead = (_line_up(lane, fitting) + rest)[:MAX_AHEAD]
            self._changed.notify()

    def _run(self) -> None:
        while job := self._next_job():
            job()

    def _next_job(self) -> Callable[[], None] | None:
        def clients() -> int:
            return len({each.request for each in self._waiting[:BATCH]})

        with self._changed:
            self._changed.wait_for(
                lambda: self._calls or self._waiting or self._ahead or not self._is_open
            )
            if self._waiting and len(self._waiting) < BATCH:
                self._changed.wait_for(lambda: self._calls or clients() >= self._clients, GATHER)
            if not self._is_open:
                return None
            if self._calls:  # all of them, and then a batch, so that neither starves the other
                calls, self._calls = self._calls, []
                return partial(self._call_all, calls)
            if self._waiting:
                return partial(self._translate, _take(self._waiting, BATCH))
            return partial(self._translate, _take(self._ahead, BATCH_AHEAD))

    def _call_all(self, calls: list[tuple[Future[Any], Callable[[], Any]]]) -> None:
        for result, work in calls:
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(work())
                except Exception as error:
                    result.set_exception(error)
        with self._changed:
            is_overdue = self._waiting and self._calls
            batch = _take(self._waiting, BATCH) if is_overdue else []
        if batch:
            self._translate(batch)

    def _translate(self, batch: list[_Waiting]) -> None:
        if not batch:
            return
        try:
            results = batch[0].lane([each.segment for each in batch])
        except Exception as error:
            requests = dict.fromkeys(each.request for each in batch)
            if len(requests) == 1:
                for each in batch:
                    each.result.set_exception(error)
            else:  # one client's bad segment must not fail another's
                for request in requests:
                    self._translate([each for each in batch if each.request is request])
            return
        with self._changed:
            self._clients = len({each.request for each in batch + self._waiting[:BATCH]})
        for each, result in zip(batch, results, strict=True):
            each.result.set_result(result)


def _line_up(lane: Lane, segments: Sequence[Segment]) -> list[_Waiting]:
    request, now = object(), time.monotonic()
    return [_Waiting(lane, each, request, now + PACE * n) for n, each in enumerate(segments)]


def _take(queue: list[_Waiting], limit: int) -> list[_Waiting]:
    """Removes the first, and as many of its lane as fit. Gives those that are still wanted."""
    taken: list[_Waiting] = []
    size = 0
    for each in queue:
        if len(taken) == limit or size > BATCH_CHARACTERS:
            break
        if each.lane == queue[0].lane:
            taken.append(each)
            size += len(each.segment.text)
    gone = set(taken)
    queue[:] = [each for each in queue if each not in gone]
    return [each for each in taken if each.result.set_running_or_notify_cancel()]


def _characters(segments: Sequence[Segment]) -> int:
    return sum(len(each.text) + len(each.context) for each in segments)
