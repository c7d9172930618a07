"""Batch MIRA (Cherry and Foster 2012)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.hashing import number_keys
from sartor.engines.hiero.kernels import Array, inner, kernel
from sartor.engines.hiero.tuning.bleu import REFERENCE_LENGTH, STATISTICS, bleu_with, corpus_bleu

EPOCHS = 20
MAX_STEP = 0.003
DECAY = 0.999  # of the earlier sentences, against which a candidate's BLEU is judged


class NBestList(NamedTuple):
    """Translations of one sentence."""

    features: Array
    statistics: Array

    def with_more(self, more: "NBestList") -> "NBestList":
        features, statistics = map(np.concatenate, zip(self, more, strict=True))
        blend = np.einsum("cf,f->c", features, np.sqrt(np.arange(2.0, features.shape[1] + 2)))
        _, firsts = number_keys(blend.view(np.int64))
        return NBestList(features[firsts], statistics[firsts])


class Pool(NamedTuple):
    features: Array
    statistics: Array
    starts: Array

    @staticmethod
    def of(lists: Sequence[NBestList]) -> "Pool":
        features, statistics = map(np.concatenate, zip(*lists, strict=True))
        return Pool(features, statistics, np.cumsum([0, *(len(each.features) for each in lists)]))

    def best(self, weights: Array) -> Array:
        chosen = np.empty(len(self.starts) - 1, np.int64)
        _choose(self, weights, chosen)
        return self.statistics[chosen]


def fit(lists: Sequence[NBestList], weights: Array, random: np.random.Generator) -> Array:
    """The running mean of the weights, at the epoch where it picks the best candidates."""
    pool = Pool.of(lists)
    current, summed, background = weights.copy(), np.zeros_like(weights), np.ones(STATISTICS)
    means = []
    for epoch in range(1, EPOCHS + 1):
        _run_epoch(pool, random.permutation(len(lists)), current, summed, background)
        means.append(summed / (epoch * len(lists)))
    return max(means, key=lambda mean: corpus_bleu(pool.best(mean)))


@kernel
def _run_epoch(pool: Pool, order: Array, weights: Array, summed: Array, background: Array) -> None:
    for sentence in order:
        hope = fear = 0
        hoped = feared = -np.inf
        hope_gain = fear_gain = 0.0
        for index in range(pool.starts[sentence], pool.starts[sentence + 1]):
            score, statistics = _dot(pool.features[index], weights), pool.statistics[index]
            size = background[REFERENCE_LENGTH] + statistics[REFERENCE_LENGTH]
            gain = size * bleu_with(background, statistics)
            if score + gain > hoped:
                hope, hoped, hope_gain = index, score + gain, gain
            if score - gain > feared:
                fear, feared, fear_gain = index, score - gain, gain
        loss = hope_gain - fear_gain - (hoped - hope_gain) + (feared + fear_gain)
        norm = 0.0
        for feature in range(len(weights)):
            norm += (pool.features[hope, feature] - pool.features[fear, feature]) ** 2
        step = min(MAX_STEP, loss / norm) if loss > 0 and norm > 0 else 0.0
        for feature in range(len(weights)):
            weights[feature] += step * (pool.features[hope, feature] - pool.features[fear, feature])
            summed[feature] += weights[feature]
        for statistic in range(STATISTICS):
            background[statistic] = DECAY * background[statistic] + pool.statistics[hope, statistic]


@kernel
def _choose(pool: Pool, weights: Array, chosen: Array) -> None:
    for sentence in range(len(chosen)):
        best = -np.inf
        for index in range(pool.starts[sentence], pool.starts[sentence + 1]):
            score = _dot(pool.features[index], weights)
            if score > best:
                chosen[sentence], best = index, score


@inner
def _dot(features: Array, weights: Array) -> float:
    total = 0.0
    for index in range(len(weights)):
        total += features[index] * weights[index]
    return total
