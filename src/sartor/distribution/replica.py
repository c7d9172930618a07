"""A route as it stands, in a form that a worker can translate with."""

import logging
import pickle
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from sartor.cache import digest
from sartor.engines.calls import Call, Rows, take
from sartor.errors import SartorError
from sartor.memory.extract import Extract
from sartor.pipeline.calibration import calibration_of
from sartor.pipeline.result_cache import ResultCache
from sartor.pipeline.route import Route
from sartor.pipeline.translate import translate
from sartor.pipeline.values import Segment, Translation
from sartor.runtime.batching import run_stepwise

BYTES_A_PAIR = 2000  # that a worker takes for it, in the store, the index and the grammar

Window = tuple[Segment, ...]


class Result(NamedTuple):
    translation: Translation
    sentences: dict[str, Translation]  # by their keys in a `ResultCache`


class Replica:
    """An operation, from a `Window` to its `Result`s. Its pickle has all that they need."""

    def __init__(self, route: Route) -> None:
        self.route, self._revision = route, _revision_of(route)
        self._extract = Extract.of(route.memory)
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

    def call(self, window: Window) -> Call:
        own = self.route.engine.footprint
        return Call(self, window, len(window), own and own + BYTES_A_PAIR * len(self._pairs))

    def __call__(self, waiting: Rows, share: float) -> Iterator[Rows]:
        return _translate(self.route, waiting, share)

    def __reduce__(self) -> tuple[Any, ...]:
        return _opened, (version("sartor"), self._pickled)

    @cached_property
    def _pickled(self) -> bytes:
        route, given = self.route, self.route.configuration
        engine = route.engine.portable(given.precision) if given.cluster else route.engine
        grammar = route.grammar.usable() if route.uses_grammar else None
        parts = type(route), self._extract, self._configuration, engine, grammar, route.fitted
        return pickle.dumps(parts, -1)


def _revision_of(route: Route) -> object:
    return route.memory.revision, route.is_tuned


def _opened(release: str, pickled: bytes) -> Callable[[Rows, float], Iterator[Rows]]:
    if release != version("sartor"):
        raise SartorError(f"a node has Sartor {version('sartor')}, and needs {release}")
    logging.getLogger("sartor").setLevel(logging.CRITICAL)  # Ray keeps a worker's log on its disk
    kind, extract, configuration, engine, grammar, fitted = pickle.loads(pickled)
    route = kind(extract.open(), replace(configuration, model=engine), None)
    route.adopt(fitted, grammar)
    return partial(_translate, route)


def _translate(route: Route, waiting: Rows, share: float) -> Iterator[Rows]:
    """It remembers nothing, so a window comes out the same whichever worker gets it."""
    for number, window in take(waiting).items():
        caches = [ResultCache() for _ in window]
        ways = [translate(each, route, cache) for each, cache in zip(window, caches, strict=True)]
        found = zip((yield from run_stepwise(ways, share)), caches, strict=True)
        yield {number: [Result(each, cache.results) for each, cache in found]}
