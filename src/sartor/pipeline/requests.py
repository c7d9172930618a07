"""Masks a sentence and its examples, as a request to an engine."""

import math
from typing import NamedTuple

from sartor.engines.protocol import Depth, Request
from sartor.memory.examples import as_examples
from sartor.memory.splitting import fingerprints_of
from sartor.pipeline.address import asked_of_engine
from sartor.pipeline.route import Route
from sartor.pipeline.values import Task
from sartor.text.address.formality import address_warnings, barred_by
from sartor.text.inline.masking import Finder, Masked, Pair, mask
from sartor.text.numbers import number_spans

PRUNED_BEAM = 4, 2.0  # at its widest, and the nats by which a candidate may lag


class Decoding(NamedTuple):
    """The settings of one attempt."""

    strength: float = 1.0
    beam: int = 1  # at least
    depth: Depth | None = None  # in place of the effort's
    examples: int | None = None  # at most
    masks_numbers: bool = False
    holds_formality: bool = False  # at the cost of the matches that do not
    enforces_terms: bool = False  # by writing them into the source, and barring what is forbidden
    rank: int = 0  # of the word after a prefix


def as_request(task: Task, decoding: Decoding, route: Route) -> tuple[Masked, Request]:
    engine, settings, strength = route.engine, route.settings, decoding.strength
    finders: list[Finder] = [*route.finders, *([number_spans] if decoding.masks_numbers else [])]
    masked = mask(task.sentence, finders)
    matches = task.matches[: decoding.examples] if strength else []
    barred: tuple[str, ...] = ()
    if decoding.holds_formality and (wanted := asked_of_engine(task, route)):
        pairs = ((match, Pair(match.source, match.target)) for match in matches)
        matches = [m for m, pair in pairs if not address_warnings(pair, wanted, route.languages)]
        barred = barred_by(wanted, route.languages[1])
    examples = as_examples(matches, masked, finders, route.style.related)
    text = masked.text
    for term in task.terms if decoding.enforces_terms else ():
        text, barred = term.brought_into(text), (*barred, *term.avoided_forms(route.languages))
    # The grammar could only guess at the case of words that the memory has only in capitals.
    is_guided = strength and not barred and not any(each.uncased for each in examples[:1])
    hypotheses = task.hypotheses if is_guided else ()
    depth = settings.depth
    if decoding.depth is not None and depth is not Depth.FULL:
        depth = decoding.depth
    beam, threshold = max(route.configuration.beam, decoding.beam), math.inf
    if decoding.rank:  # only a greedy search can start with a lesser word
        beam = 1
    elif beam == 1 and hypotheses and examples and not task.prefix:
        is_far = examples[0].similarity < route.effort.greedy_from
        beam, threshold = PRUNED_BEAM if is_far else (beam, threshold)
    best = fingerprints_of(Pair(match.source, match.target) for match in matches[:1])
    is_seen = any(each in engine.seen for each in best)
    request = Request(text, tuple(examples), hypotheses, strength, depth, beam, is_seen)
    return masked, request._replace(
        prefix=task.prefix,
        rank=decoding.rank,
        kept=task.kept,
        barred=barred,
        bias_weights=settings.bias_weights,
        beam_threshold=threshold,
    )


def examples_of(request: Request) -> list[Pair]:
    return [Pair(example.source, example.target) for example in request.examples]
