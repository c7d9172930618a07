"""From a problem and weights to translations."""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.decoding.chart import Options, fill_chart
from sartor.engines.hiero.decoding.kbest import Forest, best_derivations, walk
from sartor.engines.hiero.decoding.problem import LANGUAGE_MODEL, Problem
from sartor.engines.hiero.kernels import Array, NoRoomError, kernel, with_room
from sartor.engines.hiero.lm.fragments import append_word, opening
from sartor.engines.hiero.lm.ngrams import LanguageModel
from sartor.engines.hiero.rules.grammar import COPY
from sartor.engines.hiero.vocabulary import BOUNDARY, END, Sentences


class KBest(NamedTuple):
    """Translations, the best first."""

    text: Sentences  # of symbols
    features: Array  # (translation, feature)
    forest: Forest
    roots: Array


def search(
    problem: Problem,
    model: LanguageModel,
    weights: Array,
    pops: int,
    count: int = 1,
    allowed: Array | None = None,
) -> KBest:
    """`allowed` says which of the rules that come from the grammar may be used."""
    scores = np.einsum("rf,f->r", problem.features, weights.astype(np.float32))
    rules = np.arange(len(scores))
    if allowed is not None:
        rules = np.concatenate([np.flatnonzero(allowed), rules[len(allowed) :]])
    rules = rules[np.lexsort((-scores[rules], problem.sides[rules]))]
    firsts = np.cumsum(np.bincount(problem.sides[rules] + 1))
    options = Options(rules, scores[rules], firsts)
    chart, size = fill_chart(problem, options, model, float(weights[LANGUAGE_MODEL]), pops)
    forest = Forest.of(problem, options, chart.items[:size])
    forest, roots = best_derivations(forest, int(chart.cells[-1, 0]), count)

    def attempt(room: int) -> KBest:
        words, features = np.zeros(room, np.int32), np.zeros((len(roots), len(weights)))
        stop = _read_out(forest, model, roots, words, features)
        return KBest(Sentences.of(words[:stop]), features, forest, roots)

    return with_room(attempt, len(roots) * (2 * len(problem.lm_words) + 10))


@kernel
def _read_out(
    forest: Forest, model: LanguageModel, roots: Array, words: Array, features: Array
) -> int:
    at = 1
    for place in range(len(roots)):
        length = walk(forest, roots[place], features[place])
        if at + length >= len(words):
            raise NoRoomError
        state, total = opening(model), 0.0
        for index in range(length + 1):
            symbol = forest.words[index] if index < length else END
            word = symbol if symbol >= 0 else forest.problem.lm_words[COPY - symbol]
            state, score = append_word(model, state, word)
            total += score
            words[at + index] = symbol if index < length else BOUNDARY
        features[place, LANGUAGE_MODEL] = total
        at += length + 1
    return at
