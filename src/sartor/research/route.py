"""Picks a sentence's pairs as a recipe says."""

import threading
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sartor.engines.memory_grammar import Bar
from sartor.engines.protocol import Engine
from sartor.errors import SartorError
from sartor.memory.examples import is_learnable, is_related
from sartor.memory.matches import Match, Neighbours, similarity_of
from sartor.memory.memory import Memory
from sartor.pipeline.configuration import Configuration
from sartor.pipeline.route import Route
from sartor.research.vectors import VectorIndex
from sartor.text.inline.masking import Pair, mask
from sartor.text.segmentation import Sentence

if TYPE_CHECKING:
    from sartor.engines.hiero.phrases import PhraseFinder
    from sartor.research.phrase_coverage import Likeliest

VECTOR_EXAMPLES = 3  # where the recipe gives no count


class RecipeRoute(Route):
    """What a recipe needs of the memory is built when a sentence first calls for it."""

    def __init__(self, memory: Memory, configuration: Configuration, bar: Bar | None) -> None:
        super().__init__(memory, configuration, bar)
        self.recipe, self._finding = configuration.recipe, threading.RLock()

    def nearest(self, neighbours: Neighbours, count: int) -> list[Match]:
        """By the recipe's measure, unless there is an exact match."""
        best = neighbours.best(count)
        is_exact = any(match.similarity == 1 for match in best) or not neighbours.text.strip()
        return best if is_exact else self._by_measure(neighbours, count)

    def select(self, sentence: Sentence, neighbours: Neighbours) -> list[Match]:
        """The most useful first, with their similarity in words whatever found them."""
        recipe, similarities = self.recipe, neighbours.candidates.similarities
        is_near = max(similarities[:1], default=0) >= recipe.threshold
        count = recipe.count(is_near=is_near)
        by_phrases = not is_near and recipe.coverage != "none"
        if count is None and not by_phrases and recipe.similarity == "levenshtein":
            return super().select(sentence, neighbours)
        if not len(self.memory) or (count is None and not is_related(neighbours)):
            return []
        if by_phrases:
            with self._finding:
                found = [Match(*pair, 0) for pair in self._covering(sentence, count)]
        else:
            found = self._by_measure(neighbours, VECTOR_EXAMPLES if count is None else count)
        measured = (
            replace(each, similarity=similarity_of(sentence.text, each.source)) for each in found
        )
        return [each for each in measured if is_learnable(each) and self.is_sound(each)]

    def _by_measure(self, neighbours: Neighbours, count: int) -> list[Match]:
        if self.recipe.similarity == "levenshtein":
            return neighbours.best(count)
        with self._finding:
            return self._vectors.nearest(neighbours.text, count)

    def _covering(self, sentence: Sentence, count: int | None) -> list[Pair]:
        from sartor.research.phrase_coverage import covering

        text = mask(sentence).text
        if self.recipe.coverage == "phrases":
            return self._likeliest.pairs_for(self._phrases.find(text, with_gaps=False))[:count]
        findings = self._phrases.find(text, with_gaps=True)
        return covering(
            findings, len(text), self.chosen_effort.examples if count is None else count
        )

    @cached_property
    def _scorer(self) -> Engine:
        if not self.model.capabilities.scores:
            raise SartorError(f"{self.model.name}: that recipe needs a neural model")
        return self.model

    @cached_property
    def _vectors(self) -> VectorIndex:
        return VectorIndex(self.memory, self._scorer, self.recipe.similarity)

    @cached_property
    def _phrases(self) -> "PhraseFinder":
        from sartor.engines.hiero.phrases import PhraseFinder  # loads numba

        table = self.recipe.phrase_table
        return PhraseFinder(self.memory, self.grammar.current, Path(table) if table else None)

    @cached_property
    def _likeliest(self) -> "Likeliest":
        from sartor.research.phrase_coverage import Likeliest

        return Likeliest(self._scorer)
