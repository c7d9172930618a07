"""Has the grammar or the engine propose translations. `fallbacks.py` says in what order."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

from sartor.engines.calls import Coroutine
from sartor.engines.protocol import Depth, Output, Request
from sartor.pipeline.address import asked_of_engine
from sartor.pipeline.calibration import calibrated
from sartor.pipeline.requests import Decoding, as_request, examples_of
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task
from sartor.text.address.formality import address_warnings, barred_by
from sartor.text.inline.codes import blank_codes
from sartor.text.inline.masking import MASK_TOKEN, Masked, Pair, join_masked
from sartor.text.numbers import reconcile
from sartor.text.qa.checks import MAJOR, QaIssue
from sartor.text.qa.negation import has_as_many_negations
from sartor.text.segmentation import cuts_for_length
from sartor.text.words import Span, size, words

SYSTEMS = (Decoding(beam=4, depth=Depth.DEEP), Decoding(depth=Depth.SHALLOW), Decoding(examples=4))
MIN_SIMILARITY = 0.4  # of the best match, for a hypothesis to stand by itself
CLAUSE_SIZE = 150
_WORDS = regex.compile(r"\w.*\w|\w")  # from the first letter of a piece to its last
_CLAUSE = regex.compile(r"(?=.*\w)[^\s.,;:].*(?<![\s.,;:])")  # with its brackets and quotes
_IN_PIECES = QaIssue("translated in pieces, as it failed whole", MAJOR)


def from_grammar(task: Task, best: Candidate | None, route: Route) -> Coroutine[list[Candidate]]:
    yield from ()
    if not any(each.posterior >= route.settings.sure_posterior for each in task.hypotheses[:1]):
        return []
    masked, request = as_request(task, _first_decodings(task, route)[0], route)
    sure = sure_hypothesis(request, route.settings.sure_posterior)
    if not (sure and has_as_many_negations(Pair(masked.text, sure), route.languages)):
        return []
    text = reconcile(masked.text, sure, route.languages, is_copied=True).text
    return [Candidate(masked, examples_of(request), Output(text), system=None)]


def sure_hypothesis(request: Request, sure_posterior: float) -> str | None:
    """The grammar's best, if tuning would be unlikely to improve on it.

    It may lack no more of the best example's words than the source does. Otherwise older pairs
    could outvote a correction.
    """
    if not (request.examples and request.hypotheses):
        return None
    (text, *gaps), posterior = request.hypotheses[0]
    source, target, similarity, _ = request.examples[0]
    is_sure = not gaps and posterior >= sure_posterior and similarity >= MIN_SIMILARITY
    return text if is_sure and _lacking(target, text) <= _lacking(source, request.text) else None


def as_effort_says(task: Task, best: Candidate | None, route: Route) -> Coroutine[list[Candidate]]:
    return from_engine(_first_decodings(task, route), task, best, route)


def from_engine(
    decodings: Sequence[Decoding], task: Task, best: Candidate | None, route: Route
) -> Coroutine[list[Candidate]]:
    prepared = [as_request(task, decoding, route) for decoding in decodings]
    answers = yield from _generate([request for _, request in prepared], route)
    return [
        Candidate(masked, examples_of(request), output, (), system, decodings[system].strength)
        for system, ((masked, request), outputs) in enumerate(zip(prepared, answers, strict=True))
        for output in outputs
    ]


def retry(
    decoding: Decoding, task: Task, best: Candidate | None, route: Route
) -> Coroutine[list[Candidate]]:
    """A general model has its own habits of address, whatever the first attempt had."""
    holds = not decoding.strength
    if best and (wanted := asked_of_engine(task, route)):
        pair = best.pair
        holds = holds or bool(address_warnings(pair, wanted, route.languages))
    return from_engine([decoding._replace(holds_formality=holds)], task, best, route)


def in_clauses(task: Task, best: Candidate | None, route: Route) -> Coroutine[list[Candidate]]:
    if not best or size(text := best.source.text) <= CLAUSE_SIZE:
        return []
    cuts = [0, *cuts_for_length(text, 0, len(text), CLAUSE_SIZE), len(text)]
    return (yield from _in_pieces(best.source, list(pairwise(cuts)), task, route, keeps_codes=True))


def between_numbers(task: Task, best: Candidate | None, route: Route) -> Coroutine[list[Candidate]]:
    """A weak model garbles a run of references such as `2017/363`, masked or not.

    The pieces are not adapted, so they are no match for a candidate that is.
    """
    if best and best.examples:
        return []
    source, _ = as_request(task, Decoding(strength=0, masks_numbers=True), route)
    return (yield from _between_mask_tokens(source, task, route)) if source.hidden else []


def between_codes(task: Task, best: Candidate | None, route: Route) -> Coroutine[list[Candidate]]:
    assert best
    return _between_mask_tokens(best.source, task, route)


def _between_mask_tokens(source: Masked, task: Task, route: Route) -> Coroutine[list[Candidate]]:
    """The engine sees none, and so can lose none."""
    text = source.text
    cuts = [0, *(at for code in MASK_TOKEN.finditer(text) for at in code.span()), len(text)]
    return _in_pieces(source, list(pairwise(cuts))[::2], task, route, keeps_codes=False)


def _in_pieces(
    source: Masked, spans: list[Span], task: Task, route: Route, *, keeps_codes: bool
) -> Coroutine[list[Candidate]]:
    text, pattern = source.text, _CLAUSE if keeps_codes else _WORDS
    pieces = [piece for span in spans if (piece := pattern.search(text, *span))]
    wanted = asked_of_engine(task, route)
    barred = barred_by(wanted, route.languages[1]) if wanted else ()
    answers = yield from _generate([Request(piece[0], barred=barred) for piece in pieces], route)
    for piece, (output, *_) in reversed(list(zip(pieces, answers, strict=True))):
        written = output.text if keeps_codes else blank_codes(MASK_TOKEN.sub(" ", output.text))
        written = " ".join(written.split()).rstrip(".") or piece[0]
        text = join_masked(join_masked(text[: piece.start()], written), text[piece.end() :])
    return [Candidate(source, [], Output(text), [_IN_PIECES], strength=0)]


def _generate(requests: list[Request], route: Route) -> Coroutine[list[list[Output]]]:
    engine = route.engine
    return (yield [engine.call(engine.generate, calibrated(each, route)) for each in requests])


def _first_decodings(task: Task, route: Route) -> Sequence[Decoding]:
    if not route.effort.uses_mbr:
        return [Decoding()]
    return SYSTEMS if task.matches else SYSTEMS[:1]


def _lacking(model: str, text: str) -> int:
    return (Counter(words(model.lower())) - Counter(words(text.lower()))).total()
