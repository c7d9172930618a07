"""Translates on a cluster. A worker takes each segment its whole way, from retrieval on.

If only the engine's calls went there, this process would do a tenth of the work for every worker.
"""

import logging
import math
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from sartor.cache import digest
from sartor.engines.calls import Call, Rows, at_once
from sartor.errors import SartorError
from sartor.memory.extract import Extract
from sartor.pipeline.calibration import calibration_of
from sartor.pipeline.lookup import look_up
from sartor.pipeline.result_cache import ResultCache
from sartor.pipeline.route import Route
from sartor.pipeline.translate import WINDOW, translate
from sartor.pipeline.values import Segment, Translation
from sartor.runtime.jobs import Job, Priority
from sartor.runtime.pool import scheduler_for
from sartor.runtime.scheduler import Scheduler

AHEAD = 3  # windows a worker, so that a slow one does not hold up the others
LEAST_WINDOW = 16  # segments; fewer are not worth a worker of their own
RESULTS_A_WORKER = 10_000  # sentences that it remembers

Window = tuple[Segment, ...]


class Replica:
    """An operation, from a `Window` to its translations. Its pickle has all that they need."""

    def __init__(self, route: Route) -> None:
        self.route, self._revision = route, _revision_of(route)
        self._extract, self._cache = Extract.of(route.memory), ResultCache()
        self._pairs = route.memory.snapshot().fingerprints()
        self._configuration = replace(
            route.configuration, model=None, glossary=route.glossary, waits_for_grammar=True
        )
        given = replace(self._configuration, workers=None, cluster=None)
        own = vars(given) | {"glossary": given.glossary.entries}
        fitted = route.settings, route.estimator, calibration_of(route)
        self.fingerprint = digest(
            [self._extract.fingerprint, route.engine.fingerprint, own, fitted]
        )

    def stands_for(self, route: Route) -> bool:
        return route is self.route and _revision_of(route) == self._revision

    def lies_within(self, later: "Replica") -> bool:
        """Whether its results still hold: the model is the same, and no pair has been erased."""
        return self is later or (
            self.route is later.route and bool(np.isin(self._pairs, later._pairs).all())
        )

    def __call__(self, waiting: Rows, share: float) -> Iterator[Rows]:
        return _translate(self.route, self._cache, waiting, share)

    def __reduce__(self) -> tuple[Any, ...]:
        route = self.route
        engine = route.engine.portable(route.configuration.precision)
        grammar = route.grammar.usable() if route.uses_grammar else None
        parts = type(route), self._extract, self._configuration, engine, grammar, route.fitted
        return _opened, (version("sartor"), pickle.dumps(parts, -1))


def _revision_of(route: Route) -> object:
    return route.memory.revision, route.is_tuned


def _opened(release: str, pickled: bytes) -> object:
    if release != version("sartor"):
        raise SartorError(f"a node has Sartor {version('sartor')}, and needs {release}")
    logging.getLogger("sartor").setLevel(logging.CRITICAL)  # Ray keeps a worker's log on its disk
    kind, extract, configuration, engine, grammar, fitted = pickle.loads(pickled)
    route = kind(extract.open(), replace(configuration, model=engine), None)
    route.adopt(fitted, grammar)
    return partial(_translate, route, ResultCache(limit=RESULTS_A_WORKER))


def _translate(route: Route, cache: ResultCache, waiting: Rows, share: float) -> Iterator[Rows]:
    def translated(window: Window) -> list[Translation]:
        ways = [translate(segment, route, cache) for segment in window]
        return scheduler_for(1).run(ways, Job(Priority.BULK))

    return at_once(waiting, partial(map, translated))


class _Sent(NamedTuple):
    replica: Replica
    window: Window
    new: dict[str, Segment]  # by their keys in the cache: those that a worker was asked for
    answer: Future[Any] | None


class ClusterRun:
    """One job. `current` gives the replica of the memory and the model as they are now."""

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
        call = Call(replica, tuple(new.values()), len(new))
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
                found[segment] = self._cache.put(key, result)
            for segment in set(sent.window) - found.keys():
                if known := self._cache.get(_key(sent.replica, segment)):
                    found[segment] = _completed(known, segment, sent.replica.route)
            if not (missing := tuple(each for each in sent.window if each not in found)):
                return (found[segment].copy() for segment in self._sent.popleft().window)
            sent = self._send(missing, set())  # the cache has let them go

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
