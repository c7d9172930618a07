"""Features that depend only on what a rule is made of."""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.extraction.nearest import Nearest
from sartor.engines.hiero.hashing import HashTable, locate, number_keys, pair_key
from sartor.engines.hiero.kernels import Array, inner, kernel
from sartor.engines.hiero.rules.grammar import GAP_1, GAP_2, Grammar
from sartor.engines.hiero.vocabulary import BOUNDARY, Sentences

LOCAL = (
    "Rules",  # always 1
    "Gaps",
    # For each target word, how much less similar than the nearest pair is the nearest that has it.
    "FarWords",
    "FarBigrams",
    "Dropped",  # source words with no link, though they nearly always have one
)
_RULES, _GAPS, _FAR_WORDS, _FAR_BIGRAMS, _DROPPED = range(len(LOCAL))


class _NearNgrams(NamedTuple):
    """Of the near pairs' targets."""

    table: HashTable  # bigrams; a single word comes after a BOUNDARY
    distances: Array  # and a last one for what is absent


def local_features(grammar: Grammar, targets: Sentences, near: Nearest, is_needed: Array) -> Array:
    """(feature, rule). `is_needed` has an entry for each position of the sentence."""
    text = targets.only(near.pairs)
    words = text.words.astype(np.int64)
    keys = np.concatenate([words[1:], words[:-1] << 32 | words[1:]])
    _, firsts = number_keys(keys)
    similarities = np.append(np.tile(np.repeat(near.similarities, text.lengths + 1), 2)[firsts], 0)
    ngrams = _NearNgrams(HashTable.of(keys[firsts]), similarities.max() - similarities)
    features = np.zeros((len(LOCAL), len(grammar.rules)), np.float32)
    _measure(grammar, ngrams, is_needed, features)
    return features


def count_source_words(grammar: Grammar, local: Array) -> Array:
    return np.subtract(grammar.rules["target"] - grammar.rules["source"], local[_GAPS])


@kernel
def _measure(grammar: Grammar, ngrams: _NearNgrams, is_needed: Array, features: Array) -> None:
    for index in range(len(grammar.rules)):
        rule, own = grammar.rules[index], features[:, index]
        target = grammar.symbols[rule.target : rule.stop]
        own[_RULES], linked = 1, 0
        for link in range(rule.links, rule.links_stop):
            linked |= 1 << grammar.links[link, 0]
        for i, position in enumerate(grammar.symbols[rule.source : rule.target]):
            own[_DROPPED] += position >= 0 and is_needed[position] and not linked >> i & 1
        for j in range(len(target)):
            own[_GAPS] += target[j] in (GAP_1, GAP_2)
            if target[j] >= 0:
                own[_FAR_WORDS] += _distance(ngrams, BOUNDARY, target[j])
                if j > 0 and target[j - 1] >= 0:
                    own[_FAR_BIGRAMS] += _distance(ngrams, target[j - 1], target[j])


@inner
def _distance(ngrams: _NearNgrams, before: int, word: int) -> float:
    keys, slots = ngrams.table
    return ngrams.distances[slots[locate(slots, keys, pair_key(before, word))]]
