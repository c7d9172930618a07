"""A language model over words' shapes. It knows of agreement where the words themselves are rare.

The commonest words stand for themselves, and any other is its last letter and its case.
"""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.kernels import Array, kernel
from sartor.engines.hiero.lm.estimation import estimate
from sartor.engines.hiero.lm.fragments import append_word, opening
from sartor.engines.hiero.lm.ngrams import LanguageModel
from sartor.engines.hiero.vocabulary import END, NAME_CLASS, RESERVED, Sentences, SymbolTable

COMMON = 40
ENOUGH = 400_000  # words, for so few shapes


class ShapeModel(NamedTuple):
    shapes: Array  # of each word of the vocabulary
    model: LanguageModel

    @staticmethod
    def of(text: Sentences, vocabulary: SymbolTable) -> "ShapeModel":
        text = text.only(np.arange(0, len(text.lengths), 1 + len(text.words) // ENOUGH))
        commonest = np.argsort(-np.bincount(text.words), kind="stable")[:COMMON]
        kept, names = {*RESERVED, *(vocabulary.words[word] for word in commonest)}, SymbolTable()
        shapes = names.add(
            word if word in kept else f"{word[0].isupper()} {word[-1]}" for word in vocabulary.words
        )
        return ShapeModel(shapes, LanguageModel.of(estimate(Sentences.of(shapes[text.words]))))

    def scores(self, text: Sentences) -> Array:
        """The log probability of each sentence of symbols."""
        scores = np.zeros(len(text.lengths))
        shapes = self.shapes.take(np.where(text.words < 0, NAME_CLASS, text.words), mode="clip")
        _score(self.model, shapes, text.starts, scores)
        return scores


@kernel
def _score(model: LanguageModel, words: Array, starts: Array, scores: Array) -> None:
    for index in range(len(scores)):
        edges = opening(model)
        for word in words[starts[index] : starts[index + 1]]:
            edges, score = append_word(model, edges, word or END)
            scores[index] += score
