"""Pairs that are held out of a memory, and translated as if they were new."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sartor.engines.calls import Coroutine
from sartor.memory.splitting import NONE_SEEN, fingerprints_of
from sartor.pipeline.estimator import Labelled
from sartor.pipeline.route import Route
from sartor.pipeline.selection import select_examples
from sartor.pipeline.signals import observe
from sartor.pipeline.values import Candidate, Task
from sartor.text.inline.masking import Pair, mask_pair
from sartor.text.segmentation import MAX_SENTENCE_SIZE, Sentence
from sartor.text.words import size

SOURCE_WORDS = range(1, 31)

Run = Callable[[Sequence[Coroutine[Any]]], list[Any]]


class HeldOut(NamedTuple):
    task: Task
    reference: str  # masked


def hold_out(route: Route, count: int, lengths: range = SOURCE_WORDS) -> tuple[list[Pair], Route]:
    """Up to so many, and the route for the rest of the memory."""
    # A grammar can forget the pairs that it was trained on, and a network cannot.
    seen = NONE_SEEN if route.engine.grammar else route.engine.seen
    matches, memory = route.memory.hold_out(count, lengths, seen=seen)
    rest = route.for_part(memory)
    pairs = [Pair(match.source, match.target) for match in matches if route.is_sound(match)]
    if grammar := rest.engine.grammar:
        pairs = [pair for pair in pairs if not grammar.has(fingerprints_of([pair]))[0]]
    return pairs, rest


def with_tasks(pairs: Sequence[Pair], route: Route, run: Run) -> list[HeldOut]:
    """Those that can be translated as one sentence."""

    def with_task(pair: Pair) -> Coroutine[HeldOut | None]:
        sentence, masked = Sentence.whole(pair.source).trimmed()[1], mask_pair(pair, route.finders)
        if not (masked and sentence.has_words and size(sentence.text) <= MAX_SENTENCE_SIZE):
            return None
        neighbours = route.memory.neighbours(sentence.text, broad=route.configuration.adapt)
        return HeldOut((yield from select_examples(sentence, neighbours, route)), masked.target)

    return list(filter(None, run(list(map(with_task, pairs)))))


def labelled(pair: HeldOut, candidate: Candidate, route: Route) -> Labelled:
    observed = observe(candidate, pair.task, route.evidence(candidate.pair))
    return Labelled(observed, candidate.output.text, pair.reference)
