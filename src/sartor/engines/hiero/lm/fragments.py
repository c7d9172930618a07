"""Scores a translation as it is pieced together, from what shows at the edges of its pieces.

A fragment is scored as if nothing came before it. Its `left` edge is the longest n-gram at its
start that earlier words could still extend, and its `right` edge is the context that it leaves.
Fragments with equal edges can take each other's place (Heafield et al. 2011).
"""

from typing import NamedTuple

from sartor.engines.hiero.kernels import Array, inner, kernel, wide
from sartor.engines.hiero.lm.ngrams import ROOT, LanguageModel, predict, prefix_of, unigram, word_of
from sartor.engines.hiero.vocabulary import END, START

EMPTY = 0  # the left edge of no words
CLOSED = 1  # the low bit of a left edge: the fragment goes on beyond that n-gram


class Edges(NamedTuple):
    left: int  # twice the node, plus CLOSED
    right: int


@inner
def opening(model: LanguageModel) -> Edges:
    return Edges(2 * ROOT + CLOSED, _as_context(model, unigram(model, START)))


@inner
def append_word(model: LanguageModel, first: Edges, word: int) -> tuple[Edges, float]:
    """The edges with one more word, and its log probability."""
    found, score = predict(model, first.right, word_of(model, unigram(model, word)))
    return Edges(_grown(model, first.left, found), _as_context(model, found)), score


@inner
def join(model: LanguageModel, first: Edges, second: Edges) -> tuple[Edges, float]:
    """The edges of one fragment followed by another, and how the second's score changes."""
    if first.left == EMPTY:
        return second, 0.0
    if second.left == EMPTY:
        return first, 0.0
    nodes, left, context, change = model.nodes, first.left, first.right, 0.0
    length = nodes[second.left >> 1].order
    for rest in range(length - 1, -1, -1):
        alone = second.left >> 1
        for _ in range(rest):
            alone = prefix_of(model, alone)
        found, score = predict(model, context, word_of(model, alone))
        change += score - nodes[alone].probability
        left = _grown(model, left, found)
        if found == alone:  # the first fragment is out of sight
            return Edges(left, second.right), change
        context = _as_context(model, found)
    if not second.left & CLOSED:
        return Edges(left, context), change
    while nodes[context].order > length:
        change += nodes[context].backoff
        context = nodes[context].suffix
    return Edges(left | CLOSED, second.right), change


@kernel
def score_sentence(model: LanguageModel, words: Array) -> float:
    edges, total = opening(model), 0.0
    for index in range(len(words) + 1):
        edges, score = append_word(model, edges, words[index] if index < len(words) else END)
        total += score
    return total


@inner
def _grown(model: LanguageModel, left: int, found: int) -> int:
    """The left edge, once the next word has been found to end that n-gram."""
    if (
        not left & CLOSED
        and prefix_of(model, found) == left >> 1
        and model.nodes[found].extends_left
    ):
        return 2 * found
    return left | CLOSED


@inner
def _as_context(model: LanguageModel, node: int) -> int:
    return wide(model.nodes[node].suffix if model.nodes[node].order == model.order else node)
