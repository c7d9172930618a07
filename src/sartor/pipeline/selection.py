"""Gathers what a sentence is to learn from: pairs, terms, and the grammar's hypotheses."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from sartor.engines.calls import Coroutine
from sartor.memory.matches import Match, Neighbours
from sartor.memory.memory import Memory
from sartor.pipeline.route import Route
from sartor.pipeline.values import Task
from sartor.text.inline.masking import Pair, mask
from sartor.text.inline.names import with_names_translated
from sartor.text.segmentation import Sentence
from sartor.text.words import words

NEAREST = 5
PAIRS_A_NAME = 8  # that are searched for its translation


def select_examples(sentence: Sentence, neighbours: Neighbours, route: Route) -> Coroutine[Task]:
    given, matches, calls = route.configuration, [], []
    if given.adapt:
        matches = route.select(sentence, neighbours) if sentence.has_words else []
        sentence = with_names_translated(sentence, partial(_pairs_with, matches, route.memory))
    if matches and route.uses_grammar:
        text, weights = mask(sentence, route.finders).text, route.settings.grammar_weights
        calls = route.grammar.calls(text, matches[0], weights)
    found = yield calls  # even with none, so that all sentences keep in step
    hypotheses = found[0] if found else ()
    terms, formality = route.terms_in(sentence.prose), route.formality(matches)
    consistency = _consistency(neighbours.best(NEAREST)) if matches else 0.0
    return Task(sentence, matches, terms, hypotheses, formality, consistency)


def _consistency(pairs: Sequence[Match]) -> float:
    """How much more alike their targets are than their sources: less where translators are free."""
    sides = [(words(each.source), words(each.target)) for each in pairs]
    similarities = (map(Levenshtein.normalized_similarity, *two) for two in combinations(sides, 2))
    return round(fmean([target - source for source, target in similarities] or [0]), 2)


def _pairs_with(matches: Sequence[Match], memory: Memory, name: str) -> list[Pair]:
    if not any(name in match.source for match in matches):
        matches = memory.neighbours(name, broad=True).best(PAIRS_A_NAME)
    return [Pair(match.source, match.target) for match in matches if name in match.source]
