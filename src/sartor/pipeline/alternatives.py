"""Other translations of a segment, and other words for one place in a translation."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from sartor.engines.calls import Coroutine, together
from sartor.engines.protocol import Output
from sartor.errors import SartorError
from sartor.pipeline.address import with_address
from sartor.pipeline.checking import check
from sartor.pipeline.completion import Session, continuations
from sartor.pipeline.confidence import with_confidence
from sartor.pipeline.generation import from_engine
from sartor.pipeline.lookup import as_exact
from sartor.pipeline.preparation import Prepared, assemble, prepare
from sartor.pipeline.repair import repair
from sartor.pipeline.requests import Decoding
from sartor.pipeline.route import Route
from sartor.pipeline.terminology import replace_terms
from sartor.pipeline.values import Candidate, Translation
from sartor.text.qa.checks import MAJOR
from sartor.text.words import WORD, size, word_spans, words

MIN_DISTANCE = 0.2  # the share of words in which two translations must differ
MIN_LENGTH = 0.8  # of the first; a shorter one has most likely left something out
LIKELY = 0.15  # the posterior from which a hypothesis of the grammar is one
MARGIN = 0.8  # nats a word
RANKS = 8  # of next words that are tried
# A beam's translations differ little. So some start with another word, and some are less adapted.
DECODINGS = [Decoding(beam=4), *(Decoding(rank=rank) for rank in (1, 2, 3))]
LESS_ADAPTED = [Decoding(0.4, beam=4), Decoding(0.0, beam=4)]


class WordAlternative(NamedTuple):
    word: str
    translation: str  # as it goes on from that word


def other_translations(session: Session, count: int, route: Route) -> Coroutine[list[Translation]]:
    """The memory's own come first."""
    usual = yield from session.translation(route)
    stored = [
        replace(as_exact(session.segment, match, match.target, route), matches=usual.matches)
        for match in usual.matches
        if match.source == usual.source and match.target != usual.translation
    ]
    prepared = prepare(session.segment, usual.matches, route)
    places = () if prepared.messages or len(stored) >= count else range(len(prepared.sentences))
    found = yield from together([_of_sentence(session, prepared, n, route) for n in places])
    rows = list(zip_longest(*(others for _, *others in found)))
    made = [
        assemble(prepared, [p or own[0] for p, own in zip(row, found, strict=True)]) for row in rows
    ]
    seen = {each.translation for each in (usual, *stored)}
    return [*stored, *(each for each in made if each.translation not in seen)][: max(0, count)]


def other_words(
    session: Session, translation: str, place: int, route: Route
) -> Coroutine[list[WordAlternative]]:
    spans = [span for span in word_spans(translation) if span[0] <= place < span[1]]
    if not spans:
        raise SartorError(f"the translation has no word at {place}")
    (start, end), found = spans[0], dict[str, WordAlternative]()
    usual = yield from session.translation(route)
    for result in (yield from continuations(session, translation[:start], range(RANKS), route)):
        word = WORD.match(result.translation, start)
        is_sound = len(result.warnings) <= len(usual.warnings)
        if (
            word
            and word[0].isalpha()
            and word[0].lower() != translation[start:end].lower()
            and is_sound
        ):
            found.setdefault(word[0].lower(), WordAlternative(word[0], result.translation))
    return list(found.values())


def _of_sentence(
    session: Session, prepared: Prepared, index: int, route: Route
) -> Coroutine[list[Translation]]:
    """Its usual translation, and then the others that pass the checks."""
    usual = yield from session.part(prepared, index, route)
    task = yield from session.task(prepared, index, route)
    if not task.sentence.has_words:
        return [usual]
    decodings = DECODINGS + LESS_ADAPTED * bool(task.matches and route.adapts)
    found = yield from from_engine(decodings, task, None, route)
    whole = (
        text for (text, *gaps), posterior in task.hypotheses if posterior >= LIKELY and not gaps
    )
    found += [found[0]._replace(output=Output(text), system=None) for text in whole]
    checked = [check(repair(each, task, route), task, route) for each in found]
    shortest = MIN_LENGTH * size(checked[0].output.text)
    sound = [
        each for each in checked if each.severity < MAJOR and size(each.output.text) >= shortest
    ]
    sound = yield from _fluent(sound, route)
    chosen = _distinct([each.output.text for each in sound])
    changed = yield from together([replace_terms(sound[n], task, route) for n in chosen])
    changed = yield from together([with_address(each, task, route) for each in changed])
    results = [
        usual,
        *(yield from together([with_confidence(each, task, route) for each in changed])),
    ]
    results = [each for each in results if set(each.warnings) <= set(usual.warnings)]
    return [results[n] for n in _distinct([each.translation for each in results])]


def _fluent(candidates: list[Candidate], route: Route) -> Coroutine[list[Candidate]]:
    """Those that the general model finds nearly as likely as the first, in its order."""
    engine, pairs = route.engine, [c.pair for c in candidates]
    if not (candidates and engine.capabilities.scores):
        return candidates
    scores = yield [engine.call(engine.score, pair) for pair in pairs]
    ranked = sorted(zip(scores, candidates, strict=True), key=lambda each: -each[0])
    least = scores[0] - MARGIN * len(words(pairs[0].source))
    return [candidate for score, candidate in ranked if score >= least]


def _distinct(texts: Sequence[str]) -> Iterable[int]:
    """Each that is far enough from all earlier ones that were taken."""
    taken: dict[int, list[str]] = {}
    for index, text in enumerate(texts):
        own = [word.lower() for word in words(text) if word.isalnum()]
        if all(
            Levenshtein.normalized_distance(own, each) >= MIN_DISTANCE for each in taken.values()
        ):
            taken[index] = own
    return taken
