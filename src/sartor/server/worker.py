"""The one thread that touches memories. Segments that wait together share a batch."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from sartor.pipeline.plan import Translation
from sartor.server.refusals import MAX_CHARACTERS, MAX_SEGMENTS, QUEUE, RefusalError
from sartor.server.underway import PACE, ROUND, Lane, Order, Outcome, Underway, settle
from sartor.translator import Segment

BATCH, BATCH_CHARACTERS = 32, 4000  # segments under way; characters that are begun at once
BATCH_AHEAD = 8  # small, since whoever comes next has to wait for it
GATHER = 0.1  # seconds that a round waits for clients that have just been answered
MAX_CALLS = 256
MAX_AHEAD = 5_000  # segments; the results of more would not be kept


class Worker:
    def __init__(self) -> None:
        self._calls: list[tuple[Future[Any], Callable[[], Any]]] = []
        self._waiting: list[Order] = []
        self._ahead: list[Order] = []
        self._changed, self._is_open = threading.Condition(), True
        self._underway = Underway(self._wake)
        self._clients = 0  # when the last round started
        self._deadline: float | None = None  # for the next one
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._is_open = False
            self._changed.notify()
        self._thread.join()

    def call(self, work: Callable[[], Outcome]) -> Future[Outcome]:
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
            orders = *self._waiting, *self._underway.plans.copy()
            queued = [each.segment for each in orders if not each.result.cancelled()]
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

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify()

    def _run(self) -> None:
        while self._is_open:
            self._call_all()
            self._underway.collect()
            pause = self._start_round()
            if batch := self._next_batch():
                self._underway.admit(batch)
            elif self._wait(pause) > GATHER and not self._underway.plans:
                self._clients = 0

    def _start_round(self) -> float | None:
        """Unless more may join it soon. Returns the seconds until it is worth trying again."""
        if not (ready := self._underway.ready()):
            self._deadline = None
            return None
        self._deadline = self._deadline or time.monotonic() + GATHER
        clients = len({order.request for order in self._underway.plans})
        may_grow = len(ready) < ROUND and (clients < self._clients or self._can_admit())
        if may_grow and (left := self._deadline - time.monotonic()) > 0:
            return left
        self._clients, self._deadline = clients, None
        self._underway.start(ready)
        return 0

    def _wait(self, seconds: float | None) -> float:
        """Returns the seconds that it took."""

        def has_work() -> bool:
            return bool(self._calls) or self._underway.can_collect or self._can_admit()

        start = time.monotonic()
        with self._changed:
            self._changed.wait_for(lambda: has_work() or not self._is_open, seconds)
        return time.monotonic() - start

    def _can_admit(self) -> bool:
        begun = len(self._underway.plans)
        return bool((self._waiting and begun < BATCH) or (self._ahead and not begun))

    def _next_batch(self) -> list[Order]:
        with self._changed:
            if not self._can_admit():
                return []
            if self._waiting:
                return _take(self._waiting, BATCH - len(self._underway.plans))
            return _take(self._ahead, BATCH_AHEAD)

    def _call_all(self) -> None:
        with self._changed:
            calls, self._calls = self._calls, []
        for result, work in calls:
            if result.set_running_or_notify_cancel():
                settle(result, work)


def _line_up(lane: Lane, segments: Sequence[Segment]) -> list[Order]:
    request, now = object(), time.monotonic()
    return [Order(lane, each, request, now + PACE * n) for n, each in enumerate(segments)]


def _take(queue: list[Order], limit: int) -> list[Order]:
    """Removes the first, and as many of its lane as fit. Gives those that are still wanted."""
    taken: list[Order] = []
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
