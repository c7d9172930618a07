"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), with KenLM's conventions."""

import numpy as np

from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.lm.ngrams import NGRAM, number_ngrams
from sartor.engines.hiero.vocabulary import BOUNDARY, END, START, UNKNOWN, Sentences

ORDER = 5
NEVER = -99.0  # the log probability that ARPA files give to `<s>`
FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # for text too small to give its own


def estimate(text: Sentences, order: int = ORDER) -> Array:
    """The n-grams of a `LanguageModel`. `text` has at least one sentence."""
    ends = text.starts[1:] - 1
    marks = np.repeat([START, END], len(ends))
    words = np.insert(text.words, np.concatenate([text.starts[:-1], ends]), marks)
    words = np.append(words, np.array([UNKNOWN, BOUNDARY], np.int32))  # to give it a node

    levels, seen, first = [np.zeros(1, NGRAM)], [np.zeros(1, np.int64)], 1
    for level, nodes in number_ngrams(words, order):
        levels.append(level)
        seen.append(np.bincount(nodes[:-2][nodes[:-2] >= 0] - first, minlength=len(level)))
        first += len(level)
    ngrams, bounds = np.concatenate(levels), np.cumsum(list(map(len, levels)))

    # An n-gram counts the words seen before it. If there can be none, it counts its occurrences.
    counts = np.bincount(ngrams["suffix"], minlength=len(ngrams))
    counts = np.where(counts > 0, counts, np.concatenate(seen))
    is_start = ngrams["word"] == START
    counts[is_start] = 0

    probabilities, leftovers = np.empty(len(ngrams)), np.ones(len(ngrams))
    probabilities[0] = 1 / (len(levels[1]) - 1)
    for part in map(slice, bounds[:-1], bounds[1:]):
        prefixes, own = ngrams["prefix"][part], counts[part]
        discounts = _discounts(own)[np.minimum(own, 3)]
        totals = np.bincount(prefixes, own)[prefixes]
        leftovers[prefixes] = np.bincount(prefixes, discounts)[prefixes] / totals
        lower = probabilities[ngrams["suffix"][part]]
        probabilities[part] = (own - discounts) / totals + leftovers[prefixes] * lower
    ngrams["probability"] = np.where(is_start, NEVER, np.log10(probabilities))
    ngrams["backoff"] = np.log10(leftovers)
    return ngrams


def _discounts(counts: Array) -> Array:
    """For counts of 0, 1, 2, and 3 or more."""
    n = np.bincount(np.minimum(counts, 5), minlength=5)
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        discounts = np.array([0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))])
        if (discounts[1:] > 0).all():
            return discounts
    return np.array(FALLBACK_DISCOUNTS)
