"""Translates held-out sentences and fits the weights to them, in turns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.decoding.problem import Problem
from sartor.engines.hiero.kernels import Array, in_threads
from sartor.engines.hiero.model import FEATURES, Model
from sartor.engines.hiero.reading import Reading
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.roles import kind_codes
from sartor.engines.hiero.tuning.bleu import statistics_of
from sartor.engines.hiero.tuning.mira import NBestList, fit
from sartor.text.inline.masking import Pair

ROUNDS = 3
CANDIDATES = 50  # a sentence and round
POPS = 40  # fewer than in translating, since the weights come out alike


class TuningPair(NamedTuple):
    """A pair with its rules, which are extracted once for all weights and filters."""

    reading: Reading
    problem: Problem
    kinds: Array  # the codes of the problem's extracted rules
    reference: Array  # symbols
    uncapitalised: int  # a symbol that is written as the reference's first, when it comes first

    def allowed_by(self, chosen: Filter) -> Array:
        return chosen.keeps(self.kinds, self.problem.features[: len(self.kinds)], FEATURES)


def tuning_pairs(model: Model, pairs: Sequence[Pair]) -> list[TuningPair]:
    """`pairs` are masked, and have text on both sides."""

    def prepare(pair: Pair) -> TuningPair:
        reading = model.reader.read(pair.source)
        grammar = model.extract(reading)
        problem = model.build_problem(reading, grammar)
        kinds = kind_codes(grammar)[problem.rule_ids]
        return TuningPair(reading, problem, kinds, *model.reader.as_reference(pair.target, reading))

    return list(in_threads(prepare, pairs))


class Tuner:
    def __init__(self, model: Model, pairs: Sequence[TuningPair], chosen: Filter) -> None:
        self._model, self._pairs = model, pairs
        self._allowed = [pair.allowed_by(chosen) for pair in pairs]
        self.rules = sum(map(np.count_nonzero, self._allowed))

    def tune(self, weights: Array, seeds: Sequence[int], rounds: int = ROUNDS) -> list[Array]:
        """The weights for each seed."""
        first, results = self.candidates(weights), []
        for seed in seeds:
            random, pool = np.random.default_rng(seed), first
            tuned = fit(pool, weights, random)
            for _ in range(rounds - 1):
                pool = list(map(NBestList.with_more, pool, self.candidates(tuned)))
                tuned = fit(pool, tuned, random)
            results.append(tuned)
        return results

    def candidates(self, weights: Array, count: int = CANDIDATES) -> list[NBestList]:
        def attempt(index: int) -> NBestList:
            pair, allowed = self._pairs[index], self._allowed[index]
            text, features = self._model.candidates(pair.problem, weights, POPS, count, allowed)
            words, starts = text
            words[starts[:-1][words[starts[:-1]] == pair.uncapitalised]] = pair.reference[0]
            return NBestList(features.astype(np.float32), statistics_of(text, pair.reference))

        return list(in_threads(attempt, range(len(self._pairs))))

    def translations(self, weights: Array) -> list[str]:
        model = replace(self._model, weights=weights)

        def translate(index: int) -> str:
            pair = self._pairs[index]
            return model.decode(pair.problem, pair.reading, 1, self._allowed[index])[0].text

        return list(in_threads(translate, range(len(self._pairs))))
