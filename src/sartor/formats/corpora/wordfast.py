"""Wordfast's memories: tables whose columns are fixed, and whose every row names its languages."""

import re
from collections import Counter
from collections.abc import Iterator

from sartor.formats.corpora.columns import HEADER_WITHIN
from sartor.formats.corpora.delimited import Rows
from sartor.formats.corpora.tmx import markup_of
from sartor.formats.corpora.units import (
    Side,
    Skipped,
    TranslationUnit,
    TranslationUnits,
    parse_date,
)
from sartor.formats.inline import Inline, spell
from sartor.formats.xml import NOT_IN_XML
from sartor.text.languages import Language, find_language

_DATE, _USER, _SOURCE_LANGUAGE, _SOURCE, _TARGET_LANGUAGE, _TARGET = 0, 1, 3, 4, 5, 6
_STAMP = re.compile(r"%?([x\d]{2}\d{6})[~=](\d{6})")  # `x` marks a deleted unit, `=` a flagged one
_ESCAPE = re.compile(
    r"&'(?P<byte>[0-9A-Fa-f]{1,2});"
    r"|&t=;.{0,999}?&t=;|&t=(?:\\;|[^;]){0,999};"  # a tag that only the target has, spelt out
    r"|&t(?P<tag>[#1-9A-\xa5]);"
)
_SPACES = {"9": "\t", "#": "\n"}  # written like tags
# Quote marks, dashes and the like have their byte in the code page of the system that wrote them.
_MAC_BYTES = bytes.fromhex("a8 aa c7 c8 c9 ca d0 d1 d2 d3 d4 d5 e2 e3")


def find_start(head: list[list[str]]) -> int | None:
    """Which of a table's first rows is Wordfast's header or, in an excerpt, its first unit."""
    return next((at for at, row in enumerate(head[:HEADER_WITHIN]) if _is_wordfast(row)), None)


def languages_of(row: list[str]) -> list[Language | None]:
    """The header has them where a unit does. `-01` stands for no region."""
    codes = (row[_SOURCE_LANGUAGE], row[_TARGET_LANGUAGE])
    return [find_language(code.strip(" %").removesuffix("-01")) for code in codes]


def units_of(rows: Rows) -> TranslationUnits:
    defaults: list[Language | None] = [None, None]
    for line, cells in rows:
        if cells[_DATE].startswith("%"):
            defaults = languages_of(cells) if _is_wordfast(cells) else defaults
        elif cells[_DATE].startswith("x"):
            yield Skipped("deleted", line)
        elif len(cells) <= _TARGET:
            yield Skipped("fewer cells than columns", line)
        elif cells[_USER] == "MT!":
            yield Skipped("machine-translated", line)
        else:
            yield _unit(cells, defaults, line)


def _is_wordfast(row: list[str]) -> bool:
    return len(row) > _TARGET_LANGUAGE and bool(
        _STAMP.fullmatch(row[_DATE].strip()) or row[2].startswith("%TU=")
    )


def _unit(
    cells: list[str], defaults: list[Language | None], line: int
) -> TranslationUnit | Skipped:
    runs = [list(_run(cells[side].rstrip("\0").strip())) for side in (_SOURCE, _TARGET)]
    texts = spell(runs)
    if NOT_IN_XML.search("".join(texts)):
        return Skipped("control character", line)
    languages = [own or default for own, default in zip(languages_of(cells), defaults, strict=True)]
    stamp = _STAMP.fullmatch(cells[_DATE].strip())
    date = parse_date(f"{stamp[1]}T{stamp[2]}") if stamp else None
    return TranslationUnit(list(map(Side, languages, texts, markup_of(runs))), date=date)


def _run(text: str) -> Iterator[str | Inline]:
    """Tags correspond by their letter. Nothing says which of them are pairs."""
    seen: Counter[str] = Counter()
    done = 0
    for found in _ESCAPE.finditer(text):
        yield text[done : found.start()]
        done = found.end()
        if found["byte"]:
            yield _character(int(found["byte"], 16))
        else:
            seen[found[0]] += 1
            yield _SPACES.get(found["tag"]) or Inline("alone", f"{found[0]} {seen[found[0]]}")
    yield text[done:]


def _character(byte: int) -> str:
    character = bytes([byte]).decode("mac-roman" if byte in _MAC_BYTES else "cp1252", "replace")
    return character.replace("\v", "\n")  # Word's line break
