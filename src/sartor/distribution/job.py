"""Deals a job's segments to the workers in windows, and gives the results in order."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from sartor.cache import digest
from sartor.distribution.replica import Replica, Result, Window
from sartor.pipeline.lookup import look_up
from sartor.pipeline.result_cache import ResultCache
from sartor.pipeline.route import Route
from sartor.pipeline.translate import WINDOW, translate
from sartor.pipeline.values import Segment, Translation
from sartor.runtime.jobs import Job
from sartor.runtime.pool import scheduler_for
from sartor.runtime.scheduler import Scheduler

AHEAD = 3  # windows a worker, so that a slow one does not hold up the others
LEAST_WINDOW = 16  # segments; fewer are not worth a worker of their own


class _Sent(NamedTuple):
    replica: Replica
    window: Window
    new: dict[str, Segment]  # by their keys in the cache: those that a worker was asked for
    answer: Future[Any] | None


class DistributedJob:
    """`current` gives the replica of the memory and the model as they are now."""

    def __init__(
        self, scheduler: Scheduler, current: Callable[[], Replica], cache: ResultCache, job: Job
    ) -> None:
        self._scheduler, self._current, self._cache, self._job = scheduler, current, cache, job
        self._sent: deque[_Sent] = deque()
        self._awaited: set[str] = set()

    def translate_all(self, segments: Iterable[Segment]) -> Iterator[Translation]:
        try:
            for window in _windows(iter(segments), self._scheduler.workers):
                self._sent.append(self._send(window, self._awaited))
                if len(self._sent) >= AHEAD * self._scheduler.workers:
                    yield from self._receive()
            while self._sent:
                yield from self._receive()
        finally:
            self._withdraw()

    def _send(self, window: Window, awaited: set[str]) -> _Sent:
        """Only the segments that are neither known nor `awaited` already."""
        replica = self._current()
        keyed = ((_key(replica, segment), segment) for segment in window)
        new = {key: own for key, own in keyed if not (key in awaited or self._cache.get(key))}
        awaited.update(new)
        call = replica.call(tuple(new.values()))
        answer = self._scheduler.start(call, self._job) if new else None
        return _Sent(replica, window, new, answer)

    def _receive(self) -> Iterator[Translation]:
        """The oldest window's."""
        found: dict[Segment, Translation] = {}
        sent = self._sent[0]
        while True:
            results = self._job.wait([sent.answer])[0] if sent.answer else []
            if not sent.replica.lies_within(self._current()):
                windows, found = self._withdraw(), {}
                self._sent += (self._send(window, self._awaited) for window in windows)
                sent = self._sent[0]
                continue
            self._awaited.difference_update(sent.new)
            for (key, segment), result in zip(sent.new.items(), results, strict=True):
                found[segment] = self._cache.put(key, self._consistent(result, segment, sent))
            for segment in set(sent.window) - found.keys():
                if known := self._cache.get(_key(sent.replica, segment)):
                    found[segment] = _completed(known, segment, sent.replica.route)
            if not (missing := tuple(each for each in sent.window if each not in found)):
                return (found[segment].copy() for segment in self._sent.popleft().window)
            sent = self._send(missing, set())  # the cache has let them go

    def _consistent(self, result: Result, segment: Segment, sent: _Sent) -> Translation:
        """In another window, rounding may have given one of its sentences another translation."""
        firsts = [self._cache.put(*each).translation for each in result.sentences.items()]
        if firsts == [each.translation for each in result.sentences.values()]:
            return result.translation
        again = translate(segment, sent.replica.route, self._cache)
        return scheduler_for(1).run([again], self._job)[0]

    def _withdraw(self) -> list[Window]:
        """All that are under way."""
        for answer in filter(None, (each.answer for each in self._sent)):
            answer.cancel()
        windows = [each.window for each in self._sent]
        self._sent.clear()
        self._awaited.clear()
        return windows


def _windows(segments: Iterator[Segment], workers: int) -> Iterator[Window]:
    """The last ones are smaller, so that each worker gets one."""
    while taken := tuple(islice(segments, WINDOW * workers)):
        size = max(LEAST_WINDOW, math.ceil(len(taken) / workers))
        yield from (taken[start : start + size] for start in range(0, len(taken), size))


def _key(replica: Replica, segment: Segment) -> str:
    return digest([replica.fingerprint, segment])


def _completed(known: Translation, segment: Segment, route: Route) -> Translation:
    """One from an interrupted run's file has neither its source nor its matches."""
    if known.source == segment.text:
        return known
    return replace(known, source=segment.text, matches=look_up(segment, route).matches)
