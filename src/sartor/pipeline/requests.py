"""Masks a sentence and its examples, as a request to an engine."""

from typing import NamedTuple

from sartor.engines.protocol import Depth, Request
from sartor.memory.examples import Example, as_examples
from sartor.memory.splitting import fingerprints_of
from sartor.pipeline.route import Route
from sartor.pipeline.values import Task
from sartor.text.inline.masking import Finder, Masked, Pair, mask
from sartor.text.numbers import number_spans

TERM_SIMILARITY = 0.3  # how far a glossary term counts as a match, where there is no better


class Decoding(NamedTuple):
    """The settings of one attempt."""

    strength: float = 1.0
    beam: int = 1  # at least
    depth: Depth | None = None  # in place of the effort's
    examples: int | None = None  # at most
    inserts_terms: bool = False  # into the source
    masks_numbers: bool = False


def as_request(task: Task, decoding: Decoding, route: Route) -> tuple[Masked, Request]:
    engine, effort, strength = route.engine, route.effort, decoding.strength
    finders: list[Finder] = [engine.unreadable, *([number_spans] if decoding.masks_numbers else [])]
    masked = mask(task.sentence, finders)
    matches = task.matches[: decoding.examples] if strength else []
    examples = as_examples(matches, masked, finders, route.style.related)
    text = masked.text
    for term in task.terms if decoding.inserts_terms else ():
        text = term.brought_into(text)
    if strength:  # a term is an example too, and comes right after the best match
        examples[1:1] = [Example(t.source, t.targets[0], TERM_SIMILARITY) for t in task.terms]
    # The grammar could only guess at the case of words that the memory has only in capitals.
    hypotheses = task.hypotheses if strength and not any(e.uncased for e in examples[:1]) else ()
    depth = effort.depth if decoding.depth is None or effort.depth is Depth.FULL else decoding.depth
    beam = max(route.configuration.beam, decoding.beam, effort.beam)
    best = fingerprints_of(Pair(match.source, match.target) for match in matches[:1])
    is_seen = any(each in engine.seen for each in best)
    return masked, Request(text, tuple(examples), hypotheses, strength, depth, beam, is_seen)
