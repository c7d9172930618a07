"""BLEU over token numbers, for the many thousands of candidates that tuning scores."""

import numpy as np

from sartor.engines.hiero.kernels import Array, inner, kernel
from sartor.engines.hiero.vocabulary import Sentences

ORDER = 4
# Statistics: the matches of each order, the n-grams of each order, and the reference's length.
LENGTH, REFERENCE_LENGTH, STATISTICS = ORDER, 2 * ORDER, 2 * ORDER + 1


def statistics_of(candidates: Sentences, reference: Array) -> Array:
    """(candidate, statistic)"""
    statistics = np.zeros((len(candidates.starts) - 1, STATISTICS), np.float32)
    _count(candidates, reference, np.empty(len(reference), np.int8), statistics)
    return statistics


def corpus_bleu(statistics: Array) -> float:
    """From 0 to 100. `statistics` has a row a sentence."""
    totals = statistics.sum(axis=0, dtype=np.float64)
    return 100 * _score(totals) if totals[:ORDER].all() else 0.0


@inner
def bleu_with(totals: Array, more: Array) -> float:
    """From 0 to 1, of both sets of statistics together."""
    matched = written = 1.0
    for order in range(ORDER):
        matched *= totals[order] + more[order]
        written *= totals[LENGTH + order] + more[LENGTH + order]
    ratio = (totals[REFERENCE_LENGTH] + more[REFERENCE_LENGTH]) / (totals[LENGTH] + more[LENGTH])
    return float(np.sqrt(np.sqrt(matched / written)) * (np.exp(1 - ratio) if ratio > 1 else 1))


@kernel
def _score(totals: Array) -> float:
    return bleu_with(totals, totals)


@kernel
def _count(candidates: Sentences, reference: Array, used: Array, statistics: Array) -> None:
    """An n-gram of the reference is matched once: `used` has a bit for each order at its start."""
    for index in range(len(statistics)):
        words = candidates.words[candidates.starts[index] : candidates.starts[index + 1] - 1]
        row = statistics[index]
        used[:] = 0
        for start in range(len(words)):
            found = 0
            for place in range(len(reference)):
                order = 0
                while order < min(ORDER, len(words) - start, len(reference) - place) and (
                    words[start + order] == reference[place + order]
                ):
                    if not (found | used[place]) >> order & 1:
                        found |= 1 << order
                        used[place] |= 1 << order
                        row[order] += 1
                    order += 1
        for order in range(ORDER):
            row[LENGTH + order] = max(len(words) - order, 0)
        row[REFERENCE_LENGTH] = len(reference)
