"""The routes that search and change the memory."""

import threading
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from sartor.errors import SartorError
from sartor.jobs.learning import affected_by
from sartor.jobs.mentions import Mention, containing, mentions
from sartor.memory.choices import TermChoice
from sartor.memory.criteria import refuse_blank
from sartor.memory.matches import Match
from sartor.memory.memory import Memory
from sartor.review import FaultyPair, check_memory
from sartor.server.context import TheBackground, TheService
from sartor.server.refusals import RefusalError
from sartor.server.schemas import (
    ComparedMatch,
    LanguagePair,
)
from sartor.text.inline.masking import Pair
from sartor.text.qa.pairs import pair_issues

router = APIRouter(prefix="/api/memory")

MAX_SUSPECTS = 500

Limit = Annotated[int, Query(ge=1, le=200)]
Search = Annotated[str, Query(max_length=10_000)]
_checking = threading.Lock()  # a check takes all the cores
_UNCLEAR = "say which pair is meant, by its context and origin"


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
    refuses_issues: bool = Field(False, description="with 409, such as a lost placeholder")


class FoundMatch(ComparedMatch):
    languages: tuple[str, str]


class Stored(BaseModel):
    warnings: list[str]
    terms: list[TermChoice] = Field(description="the choices that this pair makes")


class Removed(BaseModel):
    pairs: int
    jobs: list[Mention] = Field(description="that still have the pair's source or translation")


class Suspects(BaseModel):
    pairs: list[FaultyPair] = Field(description=f"up to {MAX_SUSPECTS}")
    count: int


@router.get("/matches")
async def matches(
    service: TheService, source: str, target: str, text: Search, limit: Limit = 5
) -> list[FoundMatch]:
    """The pairs whose source is most like the text."""
    found = await service.read(service.languages(source, target), lambda m: m.search(text, limit))
    return [FoundMatch.of(match, text) for match in found]


@router.get("/pairs")
async def concordance(
    service: TheService, source: str, target: str, containing: Search = "", limit: Limit = 50
) -> list[Match]:
    """The latest pairs that have a phrase on either side."""
    languages = service.languages(source, target)
    return await service.read(languages, lambda memory: memory.concordance(containing, limit))


@router.post("/pairs")
async def add(service: TheService, background: TheBackground, given: Correction) -> Stored:
    """Stores a correction. It is on disk when the answer comes, and counts from then on."""

    def correct(memory: Memory) -> list[str]:
        meant = _meant(memory, given, given.replaces) if given.replaces else []
        if len(meant) == 1:
            memory.correct(meant[0], given.translation)
            background.follow_correction(meant[0], given.translation)
            return []
        memory.add(given.text, given.translation, context=given.context or "")
        old = given.replaces or given.translation
        is_kept = old != given.translation and memory.occurrences(given.text, old)
        return [f"the old translation is kept; {_UNCLEAR}"] if is_kept else []

    def follow(memory: Memory) -> list[TermChoice]:
        choices = memory.choices.listed((given.text, given.translation))
        terms = [each.source for each in choices]
        background.renew(languages, affected_by(given.text, terms, languages[0]))
        return choices

    languages = service.languages(given.source, given.target)
    issues = [each.message for each in pair_issues(Pair(given.text, given.translation), languages)]
    if issues and given.refuses_issues:
        raise RefusalError(409, "; ".join(issues))
    warnings = await service.change(languages, correct)
    choices = await service.read(languages, follow)
    return Stored(warnings=issues + warnings, terms=choices)


@router.get("/suspects")
async def suspects(service: TheService, source: str, target: str) -> Suspects:
    """The pairs that `sartor memory check` lists, the worst first. It reads the whole memory."""

    def check(memory: Memory) -> Suspects:
        with _checking:
            return memory.kept("suspects", lambda: worst(check_memory(memory)))

    def worst(faulty: list[FaultyPair]) -> Suspects:
        return Suspects(pairs=faulty[:MAX_SUSPECTS], count=len(faulty))

    return await service.read(service.languages(source, target), check)


@router.post("/remove")
async def remove(service: TheService, background: TheBackground, given: StoredPair) -> Removed:
    """Erases one pair, unless it is in a file that the server only reads."""

    def erase(memory: Memory) -> Removed:
        meant = _meant(memory, given, given.translation)
        for path in (path for match in meant for path in memory.files_with(match)):
            raise SartorError(f"that pair is in {path.name}, which is only read; erase it there")
        if len(meant) > 1:
            raise SartorError(f"{len(meant)} pairs have these texts; {_UNCLEAR}")
        removed = sum(map(memory.remove_match, meant))
        background.renew(memory.languages, affected_by(given.text, [], memory.languages[0]))
        found = mentions(background.store, containing(given.text), containing(given.translation))
        return Removed(pairs=removed, jobs=found)

    return await service.change(service.languages(given.source, given.target), erase)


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
