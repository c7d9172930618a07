"""Fits the confidence to one memory and model, by translating pairs that are held out of it."""

import logging
from collections.abc import Callable, Sequence

from sartor.engines.calls import Coroutine
from sartor.memory.splitting import NONE_SEEN, fingerprints_of
from sartor.pipeline.estimator import Estimator, Labelled
from sartor.pipeline.route import Route
from sartor.pipeline.selection import select_examples
from sartor.pipeline.signals import observe
from sartor.pipeline.translate import best_candidate
from sartor.text.inline.masking import Pair, mask_pair
from sartor.text.segmentation import MAX_SENTENCE_SIZE, Sentence
from sartor.text.words import size

log = logging.getLogger(__name__)

PAIRS = 96
MIN_MEMORY = 1000  # so that the rest still stands for the whole
SOURCE_WORDS = range(1, 31)

Run = Callable[[Sequence[Coroutine[Labelled | None]]], list[Labelled | None]]


def fit_confidence(route: Route, run: Run) -> None:
    """Once for each size of the memory, as a power of four."""
    if route.configuration.adapt and len(route.memory) >= MIN_MEMORY and not route.own_estimator:
        log.info("Fitting the confidence to this memory, on %d of its pairs", PAIRS)
        sample = labelled_sample(route, PAIRS, run)
        route.keep_estimator(route.estimator.fitted(sample) if sample else Estimator.default())


def labelled_sample(
    route: Route, count: int, run: Run, lengths: range = SOURCE_WORDS
) -> list[Labelled]:
    # A grammar can forget the pairs that it was trained on, and a network cannot.
    seen = NONE_SEEN if route.engine.grammar else route.engine.seen
    matches, memory = route.memory.hold_out(count, lengths, seen=seen)
    rest = route.for_part(memory)
    pairs = [Pair(match.source, match.target) for match in matches if route.is_sound(match)]
    if grammar := rest.engine.grammar:
        pairs = [pair for pair in pairs if not grammar.has(fingerprints_of([pair]))[0]]
    return list(filter(None, run([labelled(pair, rest) for pair in pairs])))


def labelled(pair: Pair, route: Route) -> Coroutine[Labelled | None]:
    sentence, masked = Sentence.whole(pair.source).trimmed()[1], mask_pair(pair, route.finders)
    if not (masked and sentence.has_words and size(sentence.text) <= MAX_SENTENCE_SIZE):
        return None
    neighbours = route.memory.neighbours(sentence.text, broad=route.configuration.adapt)
    task = yield from select_examples(sentence, neighbours, route)
    candidate = yield from best_candidate(task, route)
    observed = observe(candidate, task, route.evidence(candidate.pair))
    return Labelled(observed, candidate.output.text, masked.target)
