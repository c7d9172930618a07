"""Scores a translation as it is pieced together, from the LM state of each fragment.

A fragment is scored as if nothing came before it. Its `left` state is the longest n-gram at its
start that earlier words could still extend, and its `right` state is the context that it leaves.
Fragments with equal states can be recombined (Heafield et al. 2011).
"""

from typing import NamedTuple

from sartor.engines.hiero.kernels import Array, inner, kernel, wide
from sartor.engines.hiero.lm.ngrams import ROOT, LanguageModel, predict, prefix_of, unigram, word_of
from sartor.engines.hiero.vocabulary import END, START

EMPTY = 0  # the left state of no words
CLOSED = 1  # the low bit of a left state: the fragment goes on beyond that n-gram


class LmState(NamedTuple):
    left: int  # twice the node, plus CLOSED
    right: int


@inner
def opening(model: LanguageModel) -> LmState:
    return LmState(2 * ROOT + CLOSED, _as_context(model, unigram(model, START)))


@inner
def append_word(model: LanguageModel, first: LmState, word: int) -> tuple[LmState, float]:
    """The state with one more word, and its log probability."""
    found, score = predict(model, first.right, word_of(model, unigram(model, word)))
    return LmState(_grown(model, first.left, found), _as_context(model, found)), score


@inner
def join(model: LanguageModel, first: LmState, second: LmState) -> tuple[LmState, float]:
    """The state of one fragment followed by another, and how the second's score changes."""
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
            return LmState(left, second.right), change
        context = _as_context(model, found)
    if not second.left & CLOSED:
        return LmState(left, context), change
    while nodes[context].order > length:
        change += nodes[context].backoff
        context = nodes[context].suffix
    return LmState(left | CLOSED, second.right), change


@kernel
def score_sentence(model: LanguageModel, words: Array) -> float:
    state, total = opening(model), 0.0
    for index in range(len(words) + 1):
        state, score = append_word(model, state, words[index] if index < len(words) else END)
        total += score
    return total


@inner
def _grown(model: LanguageModel, left: int, found: int) -> int:
    """The left state, once the next word has been found to end that n-gram."""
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
