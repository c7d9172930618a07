"""Sartor's own interface, for translations with their grounds and for the memory."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from sartor.errors import SartorError
from sartor.memory.choices import TermChoice
from sartor.memory.criteria import refuse_blank
from sartor.memory.matches import Match
from sartor.memory.memory import Memory
from sartor.pipeline.values import Segment
from sartor.server.context import TheService
from sartor.server.refusals import MAX_ALTERNATIVES, MAX_CHARACTERS
from sartor.server.schemas import (
    ComparedMatch,
    LanguagePair,
    Stretch,
    Text,
    Translated,
    as_segment,
    compare,
)
from sartor.text.inline.masking import Pair
from sartor.text.limits import refuse_unfit
from sartor.text.qa.pairs import pair_issues

router = APIRouter(prefix="/api")

Limit = Annotated[int, Query(ge=1, le=200)]
Search = Annotated[str, Query(max_length=10_000)]
_UNCLEAR = "say which pair is meant, by its context and origin"


class ServedPair(LanguagePair):
    name: str
    pairs: int = Field(description="that the memory has for these languages")


class Status(BaseModel):
    languages: list[ServedPair]
    can_learn: bool = Field(description="whether there is a store to keep corrections in")


class TranslateRequest(LanguagePair):
    segments: list[Text | str]


class OneSegment(LanguagePair):
    segment: Text | str


class CompleteRequest(OneSegment):
    prefix: str = Field(max_length=MAX_CHARACTERS, description="may end in the middle of a word")


class AlternativesRequest(OneSegment):
    count: int = Field(3, ge=1, le=MAX_ALTERNATIVES)


class PlaceRequest(OneSegment):
    translation: str = Field(max_length=MAX_CHARACTERS)
    place: int = Field(description="a character of the word, counted from 0")


class OtherWord(BaseModel):
    word: str
    translation: str = Field(description="as it goes on from that word")


class ChosenTerm(LanguagePair):
    term: str = Field(description="in the source language")


class Dropped(BaseModel):
    dropped: bool = Field(description="false if there was no such choice")


class Comparison(LanguagePair):
    text: str
    translation: str = Field(max_length=100_000)


class Unadapted(BaseModel):
    translation: str = Field(description="by the model with no memory")
    differences: list[Stretch] = Field(description="from that to the translation given")


class StoredPair(LanguagePair):
    """Where several pairs have these texts, the rest says which is meant, as it was listed."""

    text: str
    translation: str
    context: str | None = None
    origin: str | None = None
    languages: tuple[str, str] | None = Field(None, description="the pair's own, such as de-CH")


class Correction(StoredPair):
    replaces: str | None = Field(
        None, description="a stored translation of the text, whose place and origin it takes"
    )


class FoundMatch(ComparedMatch):
    languages: tuple[str, str]


class Stored(BaseModel):
    warnings: list[str]
    terms: list[TermChoice] = Field(description="the choices that this pair makes")


class Removed(BaseModel):
    pairs: int


@router.get("/status")
async def status(service: TheService) -> Status:
    """The language pairs that are served."""
    served = [
        ServedPair(
            source=str(source),
            target=str(target),
            name=f"{source.english_name} → {target.english_name}",
            pairs=await service.read((source, target), len),
        )
        for source, target in service.language_pairs
    ]
    return Status(languages=served, can_learn=service.can_learn)


@router.post("/translate")
async def translate(service: TheService, given: TranslateRequest) -> list[Translated]:
    """A translation for each segment, with its warnings and matches."""
    segments = list(map(as_segment, given.segments))
    results = await service.translate(service.languages(given.source, given.target), segments)
    return list(map(Translated.of, results))


@router.post("/complete")
async def complete(service: TheService, given: CompleteRequest) -> Translated:
    """A translation that starts with what the translator has typed."""
    languages, segment = service.languages(given.source, given.target), as_segment(given.segment)
    result = await service.run(
        languages, [segment], lambda t, job: t.complete(segment, given.prefix, job)
    )
    return Translated.of(result)


@router.post("/alternatives")
async def alternatives(service: TheService, given: AlternativesRequest) -> list[Translated]:
    """Translations that differ clearly from the usual one, and from each other."""
    languages, segment = service.languages(given.source, given.target), as_segment(given.segment)
    found = await service.run(
        languages, [segment], lambda t, job: t.alternatives(segment, given.count, job)
    )
    return list(map(Translated.of, found))


@router.post("/alternatives/words")
async def other_words(service: TheService, given: PlaceRequest) -> list[OtherWord]:
    """Other words for one place in a translation, the likeliest first."""
    languages, segment = service.languages(given.source, given.target), as_segment(given.segment)
    found = await service.run(
        languages,
        [segment],
        lambda t, job: t.alternatives_at(segment, given.translation, given.place, job),
    )
    return [OtherWord(word=word, translation=translation) for word, translation in found]


@router.post("/compare")
async def compare_with_unadapted(service: TheService, given: Comparison) -> Unadapted:
    """What the memory has changed in a translation."""
    refuse_unfit(given.translation)
    languages = service.languages(given.source, given.target)
    (general,) = await service.translate(languages, [Segment(given.text)], adapt=False)
    differences = compare(general.translation, given.translation)
    return Unadapted(translation=general.translation, differences=differences)


@router.get("/memory/matches")
async def matches(
    service: TheService, source: str, target: str, text: Search, limit: Limit = 5
) -> list[FoundMatch]:
    """The pairs whose source is most like the text."""
    found = await service.read(service.languages(source, target), lambda m: m.search(text, limit))
    return [FoundMatch.of(match, text) for match in found]


@router.get("/memory/pairs")
async def concordance(
    service: TheService, source: str, target: str, containing: Search = "", limit: Limit = 50
) -> list[Match]:
    """The latest pairs that have a phrase on either side."""
    languages = service.languages(source, target)
    return await service.read(languages, lambda memory: memory.concordance(containing, limit))


@router.post("/memory/pairs")
async def add(service: TheService, given: Correction) -> Stored:
    """Stores a correction. It is on disk when the answer comes, and counts from then on."""

    def correct(memory: Memory) -> list[str]:
        meant = _meant(memory, given, given.replaces) if given.replaces else []
        if len(meant) == 1:
            memory.correct(meant[0], given.translation)
            return []
        memory.add(given.text, given.translation, context=given.context or "")
        old = given.replaces or given.translation
        is_kept = old != given.translation and memory.occurrences(given.text, old)
        return [f"the old translation is kept; {_UNCLEAR}"] if is_kept else []

    languages = service.languages(given.source, given.target)
    warnings = await service.change(languages, correct)
    choices = await service.read(
        languages, lambda m: m.choices.listed((given.text, given.translation))
    )
    issues = pair_issues(Pair(given.text, given.translation), languages)
    return Stored(warnings=[*(issue.message for issue in issues), *warnings], terms=choices)


@router.get("/memory/terms")
async def term_choices(service: TheService, source: str, target: str) -> list[TermChoice]:
    """The terms that corrections have chosen, the latest first."""
    return await service.read(service.languages(source, target), Memory.term_choices)


@router.post("/memory/terms/drop")
async def drop_term_choice(service: TheService, given: ChosenTerm) -> Dropped:
    """Undoes a choice. Its pairs stay."""
    languages = service.languages(given.source, given.target)
    return Dropped(
        dropped=await service.change(languages, lambda m: m.drop_term_choice(given.term))
    )


@router.post("/memory/remove")
async def remove(service: TheService, given: StoredPair) -> Removed:
    """Erases one pair, unless it is in a file that the server only reads."""

    def erase(memory: Memory) -> int:
        meant = _meant(memory, given, given.translation)
        for path in (path for match in meant for path in memory.files_with(match)):
            raise SartorError(f"that pair is in {path.name}, which is only read; erase it there")
        if len(meant) > 1:
            raise SartorError(f"{len(meant)} pairs have these texts; {_UNCLEAR}")
        return sum(map(memory.remove_match, meant))

    return Removed(pairs=await service.change(service.languages(given.source, given.target), erase))


def _meant(memory: Memory, given: StoredPair, translation: str) -> list[Match]:
    """Of what is not given, no context and the served languages are taken, if a pair has them."""
    refuse_blank("a pair's text or origin", given.text, translation, given.origin)
    if given.languages:
        memory = memory.between(*given.languages, may_be_empty=True)
    found = memory.occurrences(given.text, translation)
    usual = {"origin": None, "context": "", "languages": tuple(map(str, memory.languages))}
    for name in usual:
        if (wanted := getattr(given, name)) is not None:
            found = [match for match in found if getattr(match, name) == wanted]
    for name, value in usual.items():
        found = [match for match in found if getattr(match, name) == value] or found
    return found
