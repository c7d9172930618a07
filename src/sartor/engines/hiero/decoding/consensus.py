"""Consensus decoding: MBR by BLEU against expected n-gram counts (DeNero, Chiang, Knight 2009)."""

import numpy as np

from sartor.engines.hiero.hashing import SEED, mix, number_keys
from sartor.engines.hiero.kernels import Array, kernel
from sartor.engines.hiero.vocabulary import BOUNDARY, Sentences

ORDER = 4


def expected_bleu(text: Sentences, posteriors: Array) -> Array:
    """The logarithm of each candidate's BLEU against the mean n-gram counts of them all."""
    keys = np.zeros((ORDER, len(text.words)), np.int64)
    _hash_ngrams(text.words, text.starts, keys)
    orders, places = np.nonzero(keys)
    owners, (numbers, _) = text.owners(places), number_keys(keys[orders, places])
    expected = np.bincount(numbers, posteriors[owners])[numbers]
    matched = np.bincount(owners * ORDER + orders, expected, ORDER * len(posteriors)).reshape(
        -1, ORDER
    )
    lengths = np.maximum(text.lengths, 1)
    written = np.maximum(lengths[:, None] - np.arange(ORDER), 0)
    brevity = np.minimum(1 - posteriors @ lengths / lengths, 0)
    return brevity + np.log((matched + 1) / (written + 1)).mean(axis=1)


@kernel
def _hash_ngrams(words: Array, starts: Array, keys: Array) -> None:
    """The second of an n-gram in one candidate counts as another n-gram than the first."""
    for index in range(len(starts) - 1):
        for start in range(starts[index], starts[index + 1] - 1):
            key = SEED
            for order in range(ORDER):
                if words[start + order] == BOUNDARY:
                    break
                key = keys[order, start] = mix(key, words[start + order])
                for earlier in range(starts[index], start):
                    if keys[order, earlier] == keys[order, start]:
                        keys[order, start] = mix(keys[order, start], BOUNDARY)
