"""The list of attempts at a sentence."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sartor.engines.calls import Coroutine
from sartor.engines.protocol import Depth
from sartor.pipeline import generation
from sartor.pipeline.requests import Decoding
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task
from sartor.text.qa.checks import CRITICAL, MAJOR, MODERATE

Generate = Callable[[Task, Candidate | None, Route], Coroutine[list[Candidate]]]


class Fallback(NamedTuple):
    generate: Generate  # is also given the best candidate so far
    threshold: int  # it is tried if that one's issues are as severe, or if there is none


def _retry(strength: float, beam: int, *, masks_numbers: bool = False) -> Generate:
    decoding = Decoding(strength, beam, Depth.SHALLOW, None, masks_numbers)
    return partial(generation.retry, decoding)


FALLBACKS = (
    Fallback(generation.from_grammar, MAJOR),  # if it is sure, the engine is not needed
    Fallback(generation.as_effort_says, MAJOR),  # the usual attempt
    Fallback(_retry(strength=0.4, beam=1), MODERATE),
    Fallback(_retry(strength=0.3, beam=4), MAJOR),
    Fallback(_retry(strength=0.0, beam=4, masks_numbers=True), MAJOR),
    Fallback(generation.in_clauses, 2 * MAJOR),
    Fallback(generation.between_codes, CRITICAL),
    Fallback(generation.between_numbers, 4 * MAJOR),
)
