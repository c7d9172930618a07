"""From a translation's signals to how much of it a reviewer will keep: two logistic regressions."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from sartor.pipeline.signals import Observed, Signals
from sartor.regression import Floats, logistic, logistic_regression
from sartor.text.differences import share_kept
from sartor.text.words import words

STIFFNESS = 5.0  # with which a memory's own fit holds each weight to its default


class Labelled(NamedTuple):
    observed: Observed
    translation: str  # masked, like the reference
    reference: str


class Estimator(NamedTuple):
    word_weights: Signals  # for the probability that the reference has a word
    sentence_weights: Signals  # for the share of words kept

    @staticmethod
    @cache
    def default() -> "Estimator":
        """Fitted by `benchmarks/confidence.py`, on several memories, models and languages."""
        return Estimator(*json.loads(files(__package__).joinpath("estimator.json").read_bytes()))

    def of_words(self, observed: Observed) -> Floats:
        return _predict(self.word_weights, _word_rows(observed))

    def of_sentence(self, observed: Observed) -> float:
        return float(_predict(self.sentence_weights, [observed.sentence])[0])

    def fitted(self, sample: Sequence[Labelled], stiffness: float = STIFFNESS) -> "Estimator":
        """It starts from these weights, so a small sample moves them little."""
        rows, labels = [], []
        for observed, translation, reference in sample:
            wanted = set(words(reference))
            rows += _word_rows(observed)
            labels += [translation[slice(*span)] in wanted for span in observed.words]
        shares = [share_kept(each.translation, each.reference) for each in sample]
        # The words of a sentence are far from independent, so they count as just a few.
        by_word = _fit(self.word_weights, rows, labels, stiffness * len(rows) / len(sample) / 3)
        sentences = [each.observed.sentence for each in sample]
        return Estimator(by_word, _fit(self.sentence_weights, sentences, shares, stiffness / 3))


def _word_rows(observed: Observed) -> list[Signals]:
    return [observed.sentence | own for own in observed.words.values()]


def _fit(prior: Signals, rows: list[Signals], labels: Sequence[float], stiffness: float) -> Signals:
    firmness = np.array([stiffness / (10 if name == "bias" else 1) for name in prior])
    start = np.array([*prior.values()])
    weights = logistic_regression(_matrix(prior, rows), np.array(labels, float), start, firmness)
    return dict(zip(prior, weights.round(3).tolist(), strict=True))


def _predict(weights: Signals, rows: list[Signals]) -> Floats:
    return logistic(_matrix(weights, rows) @ np.array([*weights.values()]))


def _matrix(names: Signals, rows: list[Signals]) -> Floats:
    return np.array([[row.get(name, 0) for name in names] for row in rows]).reshape(-1, len(names))
