"""A back-off model as a tree: each n-gram is a node, under the n-gram without its last word."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.hashing import ABSENT, HashTable, locate, number_keys, pair_key
from sartor.engines.hiero.kernels import Array, inner, kernel
from sartor.engines.hiero.vocabulary import BOUNDARY, UNKNOWN

ROOT = 0  # the n-gram of no words
NGRAM = np.dtype(  # what defines a model; probabilities and back-off weights are log10
    [("prefix", "i4"), ("word", "i4"), ("suffix", "i4"), ("probability", "f4"), ("backoff", "f4")]
)
_NODE = np.dtype(
    [
        ("key", "i8"),  # the prefix and the word
        ("suffix", "i4"),  # the n-gram without its first word
        ("probability", "f4"),
        ("backoff", "f4"),
        ("order", "i2"),
        ("extends_left", "?"),  # whether it is the suffix of another
        ("followers", "i8"),  # a bit for each child's word, which spares most failed look-ups
    ],
    align=True,
)


class LanguageModel(NamedTuple):
    nodes: Array
    children: HashTable
    unigrams: Array  # the node of each word of the vocabulary, or that of UNKNOWN
    order: int

    @staticmethod
    def of(ngrams: Array) -> "LanguageModel":
        """The root comes first, and each n-gram after its prefix. UNKNOWN is a unigram."""
        nodes = np.zeros(len(ngrams), _NODE)
        _link(ngrams, nodes)
        words = np.flatnonzero(nodes["order"] == 1)
        (unknown,) = words[ngrams["word"][words] == UNKNOWN]
        unigrams = np.full(ngrams["word"].max() + 2, unknown, np.int32)
        unigrams[ngrams["word"][words]] = words
        return LanguageModel(nodes, HashTable.of(nodes["key"]), unigrams, int(nodes["order"].max()))

    @property
    def ngrams(self) -> Array:
        """What it was made of."""
        ngrams = np.empty(len(self.nodes), NGRAM)
        ngrams["prefix"], ngrams["word"] = np.divmod(self.nodes["key"], 1 << 32)
        for field in ("suffix", "probability", "backoff"):
            ngrams[field] = self.nodes[field]
        return ngrams

    @staticmethod
    def indifferent() -> "LanguageModel":
        """A model that knows no word, and gives every sentence 0."""
        return LanguageModel.of(np.array([(0,) * 5, (ROOT, UNKNOWN, ROOT, 0, 0)], NGRAM))


@inner
def unigram(model: LanguageModel, word: int) -> int:
    return model.unigrams[min(word, len(model.unigrams) - 1)]


@inner
def prefix_of(model: LanguageModel, node: int) -> int:
    return model.nodes[node].key >> 32


@inner
def word_of(model: LanguageModel, node: int) -> int:
    return model.nodes[node].key & 0xFFFFFFFF


@inner
def predict(model: LanguageModel, context: int, word: int) -> tuple[int, float]:
    """The longest n-gram that ends in the word, and the word's log probability."""
    backoffs = 0.0
    while context != ROOT:
        node = model.nodes[context]
        if node.followers >> (word & 63) & 1:
            table = model.children
            child = table.slots[locate(table.slots, table.keys, pair_key(context, word))]
            if child != ABSENT:
                return child, backoffs + model.nodes[child].probability
        backoffs += node.backoff
        context = node.suffix
    child = unigram(model, word)
    return child, backoffs + model.nodes[child].probability


def number_ngrams(words: Array, order: int) -> Iterator[tuple[Array, Array]]:
    """For each order: the n-grams between boundaries, and the node that starts at each place.

    Their nodes follow on from the root and the lower orders. A place with none has ABSENT.
    """
    nodes, count = np.full(len(words), ROOT, np.int32), 1
    places = np.flatnonzero(words != BOUNDARY)
    for length in range(order):
        places = places[words[places + length] != BOUNDARY]
        numbers, firsts = number_keys(nodes[places].astype(np.int64) << 32 | words[places + length])
        ngrams, firsts = np.zeros(len(firsts), NGRAM), places[firsts]
        ngrams["prefix"], ngrams["suffix"] = nodes[firsts], nodes[firsts + 1]
        ngrams["word"] = words[firsts + length]
        nodes = np.full(len(words), ABSENT, np.int32)
        nodes[places] = count + numbers
        count += len(ngrams)
        yield ngrams, nodes


@kernel
def _link(ngrams: Array, nodes: Array) -> None:
    for index in range(1, len(ngrams)):
        ngram, node = ngrams[index], nodes[index]
        node.key, node.suffix = pair_key(ngram.prefix, ngram.word), ngram.suffix
        node.probability, node.backoff = ngram.probability, ngram.backoff
        node.order = nodes[ngram.prefix].order + 1
        nodes[ngram.prefix].followers |= 1 << (ngram.word & 63)
        nodes[ngram.suffix].extends_left = True
