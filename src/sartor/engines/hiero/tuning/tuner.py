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
from sartor.engines.hiero.tuning.mira import Candidates, fit
from sartor.text.inline.masking import Pair

ROUNDS = 3
CANDIDATES = 50  # a sentence and round
POPS = 40  # fewer than in translating, since the weights come out alike


class Exercise(NamedTuple):
    """A pair with its rules, which are extracted once for all weights and filters."""

    reading: Reading
    problem: Problem
    kinds: Array  # the codes of the problem's extracted rules
    reference: Array  # symbols
    uncapitalised: int  # a symbol that is written as the reference's first, when it comes first

    def allowed_by(self, chosen: Filter) -> Array:
        return chosen.keeps(self.kinds, self.problem.features[: len(self.kinds)], FEATURES)


def exercises_of(model: Model, pairs: Sequence[Pair]) -> list[Exercise]:
    """`pairs` are masked, and have text on both sides."""

    def exercise(pair: Pair) -> Exercise:
        reading = model.reader.read(pair.source)
        grammar = model.extract(reading)
        problem = model.pose(reading, grammar)
        kinds = kind_codes(grammar)[problem.origins]
        return Exercise(reading, problem, kinds, *model.reader.as_reference(pair.target, reading))

    return list(in_threads(exercise, pairs))


class Tuner:
    def __init__(self, model: Model, exercises: Sequence[Exercise], chosen: Filter) -> None:
        self._model, self._exercises = model, exercises
        self._allowed = [exercise.allowed_by(chosen) for exercise in exercises]
        self.rules = sum(map(np.count_nonzero, self._allowed))

    def tune(self, weights: Array, seeds: Sequence[int], rounds: int = ROUNDS) -> list[Array]:
        """The weights for each seed."""
        first, results = self.candidates(weights), []
        for seed in seeds:
            random, pool = np.random.default_rng(seed), first
            tuned = fit(pool, weights, random)
            for _ in range(rounds - 1):
                pool = list(map(Candidates.with_more, pool, self.candidates(tuned)))
                tuned = fit(pool, tuned, random)
            results.append(tuned)
        return results

    def candidates(self, weights: Array, count: int = CANDIDATES) -> list[Candidates]:
        def attempt(index: int) -> Candidates:
            exercise, allowed = self._exercises[index], self._allowed[index]
            text, features = self._model.candidates(exercise.problem, weights, POPS, count, allowed)
            words, starts = text
            words[starts[:-1][words[starts[:-1]] == exercise.uncapitalised]] = exercise.reference[0]
            return Candidates(features.astype(np.float32), statistics_of(text, exercise.reference))

        return list(in_threads(attempt, range(len(self._exercises))))

    def translations(self, weights: Array) -> list[str]:
        model = replace(self._model, weights=weights)

        def translate(index: int) -> str:
            exercise = self._exercises[index]
            return model.solve(exercise.problem, exercise.reading, 1, self._allowed[index])[0].text

        return list(in_threads(translate, range(len(self._exercises))))
