"""What every reader of pairs is given and gives back."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sartor.text.languages import Language

# Reasons to skip a pair that several readers have.
OWN_OUTPUT, UNREVIEWED = "Sartor's own output, unedited", "draft or in need of review"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about the files."""

    source: Language | None = None
    target: Language | None = None
    columns: tuple[str, ...] = ()
    encoding: str | None = None
    takes_drafts: bool = False  # such as fuzzy entries: they may be checked, but never learnt

    @property
    def languages(self) -> list[Language]:
        return [language for language in (self.source, self.target) if language]


class Side(NamedTuple):
    language: Language | None  # None where the file does not say
    text: str
    markup: str = ""  # the segment as TMX writes it, if it has inline elements


class TranslationUnit(NamedTuple):
    sides: list[Side]  # the original first
    context: str = ""
    date: int | None = None  # microseconds since 1970
    origin: str = ""  # only Sartor's own exports carry one
    line: int | None = None
    flags: tuple[str, ...] = ()  # that name the syntaxes of its codes


class Skipped(NamedTuple):
    reason: str
    line: int | None = None
    term: TranslationUnit | None = None  # for a glossary, if the reason is the term's status


TranslationUnits = Iterator[TranslationUnit | Skipped]


def parse_date(text: str | None) -> int | None:
    """An ISO 8601 date in its long or short form, or None. UTC unless it says otherwise."""
    try:
        date = datetime.fromisoformat((text or "").strip())
    except ValueError:
        return None
    return (date.replace(tzinfo=date.tzinfo or UTC) - _EPOCH) // _MICROSECOND


def as_datetime(date: int) -> datetime:
    return _EPOCH + date * _MICROSECOND
