"""A segment's whole way. Each stage has a module of its own in this package."""

from functools import partial

from sartor.engines.calls import Coroutine, together
from sartor.engines.protocol import Kept
from sartor.pipeline.address import with_address
from sartor.pipeline.adequacy import check_adequacy
from sartor.pipeline.checking import check, choose
from sartor.pipeline.confidence import with_confidence
from sartor.pipeline.fallbacks import FALLBACKS
from sartor.pipeline.lookup import Found, look_up
from sartor.pipeline.preparation import assemble, prepare
from sartor.pipeline.repair import repair
from sartor.pipeline.result_cache import ResultCache, key_of
from sartor.pipeline.route import Route
from sartor.pipeline.selection import select_examples
from sartor.pipeline.terminology import with_terms
from sartor.pipeline.unmasking import without_words
from sartor.pipeline.values import Candidate, Segment, Task, Translation
from sartor.text.segmentation import Sentence

WINDOW = 128  # segments that go their way together, for each worker


def translate(
    segment: Segment, route: Route, cache: ResultCache, kept: Kept | None = None
) -> Coroutine[Translation]:
    """At each `yield from`, it waits for calls that the scheduler batches with those of others."""
    whole = look_up(segment, route)
    if whole.exact:
        return whole.exact

    def look_up_and_translate(sentence: Sentence) -> Coroutine[Translation]:
        part = segment._replace(text=sentence.text)
        found = whole if part == segment else look_up(part, route)
        return (yield from translate_sentence(sentence, found, route, cache, kept))

    prepared = prepare(segment, whole.matches, route)
    translate_branch = partial(translate, route=route, cache=cache)  # of an ICU message
    parts = [
        *map(look_up_and_translate, prepared.sentences),
        *map(translate_branch, prepared.branches),
    ]
    return assemble(prepared, (yield from together(parts)))


def translate_sentence(
    sentence: Sentence, found: Found, route: Route, cache: ResultCache, kept: Kept | None = None
) -> Coroutine[Translation]:
    if found.exact:
        return found.exact
    task = (yield from select_examples(sentence, found.neighbours, route))._replace(kept=kept)
    if not sentence.has_words:
        return without_words(task, route)
    if cached := cache.get(key := key_of(task, route)):
        return cached
    best = yield from best_candidate(task, route)
    return cache.put(key, (yield from with_confidence(best, task, route)))


def best_candidate(task: Task, route: Route) -> Coroutine[Candidate]:
    best = None
    for generate, threshold in FALLBACKS:  # the first attempts, and then the retries
        if best is None or best.severity >= threshold:
            candidates = yield from generate(task, best, route)
            repaired = [repair(each, task, route) for each in candidates]
            checked = [check(each, task, route) for each in repaired]
            best = yield from choose(checked, best, task, route)
    assert best  # only the first of the fallbacks may give no candidate
    termed = yield from with_terms(best, task, route)
    if termed.output != best.output:  # a compound that was replaced may have had another word in it
        termed = yield from check_adequacy(termed, task, route)
    return (yield from with_address(termed, task, route))
