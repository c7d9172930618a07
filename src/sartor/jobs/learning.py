"""Puts confirmed segments into the memory, and renews the segments that this bears on."""

from collections.abc import Callable, Sequence

from rapidfuzz import fuzz, process

from sartor.jobs.checks import issues_of
from sartor.jobs.store import JobStore
from sartor.jobs.values import JobInfo, JobSegment, LearntTerm
from sartor.memory.matches import Match
from sartor.memory.memory import Memory
from sartor.text.languages import Language
from sartor.text.terms.term import Term
from sartor.translator import Translator

Pick = Callable[[dict[int, str]], list[int]]  # of a job's sources, by their numbers

SIMILAR = 60  # of 100, in the letters of two sources with their words sorted
MAX_SIMILAR = 30  # segments that one correction has translated again, beside those with its terms


def learn(store: JobStore, job: JobInfo, number: int, translator: Translator) -> None:
    """A pending segment. After a crash at any point, doing it again comes to the same."""
    (segment,), memory = store.segments(job, [number]), translator.memory
    source, target = segment.text, segment.confirmed or ""
    # First, or the new spelling of a term would pass for a typo of the old.
    for old in segment.superseded:
        if not _is_confirmed_elsewhere(store, job, segment, old):
            _supersede(memory, segment, old)
    memory.add(source, target, context=segment.context)
    terms = [LearntTerm(**vars(each)) for each in memory.choices.listed((source, target))]
    is_news = bool(segment.superseded) or segment.kept != 1
    # A choice that only repeats what was suggested has been announced before.
    terms = terms if is_news else []
    changed_terms = [each.source for each in (*terms, *segment.terms)]
    if is_news:
        pick = affected_by(source, changed_terms, job.languages[0])
        renew(store, job, pick(store.texts(job)), translator)
    with store.changing(job) as change:
        (now,) = change.segments([number])
        # It may have been confirmed again meanwhile.
        left = {*now.superseded} - {*segment.superseded}
        now.superseded = sorted(left | {target} - {now.confirmed or ""})
        now.is_pending, now.terms = bool(now.superseded), terms


def follow_correction(store: JobStore, job: JobInfo, old: Match, target: str) -> None:
    """The segments that confirmed a pair take on what it has been corrected to."""
    with store.changing(job) as change:
        for segment in change.segments(store.with_text(job, old.source)):
            if segment.is_confirmed and (segment.context, segment.edit) == (
                old.context,
                old.target,
            ):
                segment.edit = segment.confirmed = target
                segment.version += 1


def renew(store: JobStore, job: JobInfo, numbers: Sequence[int], translator: Translator) -> None:
    """Untouched segments become due. The others are checked again."""
    before = store.segments(job, numbers)
    touched = [each for each in before if each.edit is not None]
    issues = {(s.number, s.edit): issues_of(s, s.translation, translator) for s in touched}
    taught = {term.source for each in before for term in each.terms}
    dropped = {source for source in taught if not translator.memory.choices.replaced(source)}
    with store.changing(job) as change:
        for segment in change.segments(numbers):
            segment.due = change.number if segment.edit is None else segment.due
            segment.issues = issues.get((segment.number, segment.edit), segment.issues)
            segment.terms = [each for each in segment.terms if each.source not in dropped]


def affected_by(source: str, terms: Sequence[str], language: Language) -> Pick:
    """Picks the texts that are like a pair's source, or have one of the terms."""
    wanted = [Term(each, (), language.code == "en", authority="correction") for each in terms]

    def has(text: str, term: Term) -> bool:
        return term.source[:2].lower() in text.lower() and bool(not term.source or term.spans(text))

    def pick(texts: dict[int, str]) -> list[int]:
        distinct = list(dict.fromkeys(texts.values()))
        found = process.extract(
            source,
            distinct,
            scorer=fuzz.token_sort_ratio,
            processor=str.lower,
            limit=MAX_SIMILAR,
            score_cutoff=SIMILAR,
        )
        picked = {text for text, _, _ in found}
        picked.update(text for term in wanted for text in distinct if has(text, term))
        return [number for number, text in texts.items() if text in picked]

    return pick


def _is_confirmed_elsewhere(store: JobStore, job: JobInfo, segment: JobSegment, old: str) -> bool:
    return any(
        (other.context, other.confirmed) == (segment.context, old)
        for each in store.jobs()
        if each.languages == job.languages
        for other in store.segments(each, store.with_text(each, segment.text))
    )


def _supersede(memory: Memory, segment: JobSegment, target: str) -> None:
    """Only the pair that a confirmation would have added."""
    own = memory.own_origin, segment.context, tuple(map(str, memory.languages))
    for match in memory.occurrences(segment.text, target):
        if (match.origin, match.context, match.languages) == own:
            memory.supersede(match)
