"""Pairs from a table: finds the header, and what each column holds."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from babel import Locale

from sartor.errors import SartorError
from sartor.formats.delimited import Rows, read_rows
from sartor.formats.units import ReadOptions, Side, Skipped, Unit, Units, as_datetime, parse_date
from sartor.text.languages import Language, find_language

Column = Language | str | None  # a language, one of the names below, or nothing of use

_FORMULA = re.compile(r"'*[=+@\-\t\r]")  # how a cell starts that a spreadsheet would run

DETAILS = ("context", "date", "origin")

_SIDES = ("source", "target")
_NAMES = {
    **dict.fromkeys(
        ["source", "src", "original", "msgid", "term", "quelle", "ausgangstext"], "source"
    ),
    **dict.fromkeys(
        ["target", "tgt", "trg", "translation", "msgstr", "ziel", "übersetzung"], "target"
    ),
    **{name: name for name in DETAILS},
}
_HEAD = 100  # rows that show which columns are in use
_HEADER_WITHIN = 10  # rows that are not empty


class NoTableError(SartorError):
    pass


def read(path: Path, options: ReadOptions) -> Units:
    languages = options.languages
    if len(languages) < 2 and (
        head := list(islice(_filled(read_rows(path, options.encoding, [])), _HEAD))
    ):
        # The header names the languages, and they narrow down the encoding.
        columns, _ = _find_columns([cells for _, cells in head], str(path), options)
        languages = [column for column in columns if isinstance(column, Language)]
    return units_of(read_rows(path, options.encoding, languages), str(path), options)


def write(units: Iterable[Unit], languages: Sequence[Language], stream: BinaryIO) -> None:
    """TSV that Excel opens as it is: UTF-8 with its mark, and no cell that runs as a formula."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream), "excel-tab")
    writer.writerow([*map(str, languages), *DETAILS])
    for unit in units:
        texts = {side.language: side.text for side in unit.sides}
        date = "" if unit.date is None else as_datetime(unit.date).isoformat()
        cells = [
            *(texts.get(language, "") for language in languages),
            unit.context,
            date,
            unit.origin,
        ]
        writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)


def units_of(rows: Rows, name: str, options: ReadOptions) -> Units:
    rows = _filled(rows)
    head = list(islice(rows, _HEAD))
    if not head:
        return
    columns, first = _find_columns([cells for _, cells in head], name, options)
    place = {column: index for index, column in enumerate(columns) if isinstance(column, str)}
    languages = [
        (index, column) for index, column in enumerate(columns) if isinstance(column, Language)
    ]
    sides = languages if len(languages) > 1 else [(place[side], None) for side in _SIDES]
    is_own_export = tuple(columns[-len(DETAILS) :]) == DETAILS

    for line, cells in chain(head[first:], rows):
        if "".join(cells[len(columns) :]).strip():
            yield Skipped("more cells than columns", line)
            continue
        cells += [""] * (len(columns) - len(cells))
        if is_own_export:
            cells = [cell.removeprefix("'") if _FORMULA.match(cell) else cell for cell in cells]
        else:
            cells = [cell.rstrip("\0").strip() for cell in cells]
        texts = [Side(language, cells[index]) for index, language in sides]
        if len(texts) > 2:
            texts = [side for side in texts if side.text]
        if len(place) == len(sides) - len(languages):
            yield Unit(texts)
        else:
            context, date, origin = (cells[place[n]] if n in place else "" for n in DETAILS)
            yield Unit(texts, context, parse_date(date), origin if is_own_export else "")


def _filled(rows: Rows) -> Rows:
    return ((line, cells) for line, cells in rows if "".join(cells).strip())


def _find_columns(
    head: list[list[str]], name: str, options: ReadOptions
) -> tuple[list[Column], int]:
    """What each column holds, and the index of the first row of pairs."""
    header: list[Column] = []
    first = 0
    for index, cells in enumerate(head[:_HEADER_WITHIN]):
        columns = [_heading(cell, options.languages) for cell in cells]
        if tuple(cells[-len(DETAILS) :]) == DETAILS:  # Sartor's own: the rest are surely languages
            columns = [_NAMES.get(cell) or find_language(cell) for cell in cells]
        if _names_both_sides(columns) and _may_be_titles(head[:index], cells):
            header, first = columns, index + 1
            break
    if options.columns:
        given = [
            None if cell in ("", "-") else _NAMES.get(cell) or Language.parse(cell)
            for cell in options.columns
        ]
        if not _names_both_sides(given):
            raise SartorError("--columns needs two languages, as in en,de or -,en,de")
        return given + [None] * (max(map(len, head)) - len(given)), first
    if header:
        return header, first

    filled = Counter(index for cells in head for index, cell in enumerate(cells) if cell.strip())
    used = sorted(index for index, count in filled.items() if 4 * count > len(head))
    if sum(len(cells) == 1 for cells in head) > 0.7 * len(head):
        raise NoTableError(f"{name}: one column only; put a tab between source and target")
    if len(used) > 2:
        raise SartorError(
            f"{name}: {len(used)} columns and no header; name them, as in --columns=-,en,de"
        )
    source, target = used if len(used) == 2 else (0, 1)
    return [{source: "source", target: "target"}.get(index) for index in range(target + 1)], 0


def _names_both_sides(columns: Sequence[Column]) -> bool:
    return len({c for c in columns if isinstance(c, Language)}) > 1 or set(_SIDES) <= set(columns)


def _may_be_titles(above: list[list[str]], header: list[str]) -> bool:
    """Two full rows above it make `English, Englisch` a pair like any other."""
    width = sum(bool(cell.strip()) for cell in header)
    return sum(sum(bool(cell.strip()) for cell in row) >= width for row in above) < 2


def _heading(cell: str, expected: list[Language]) -> Column:
    """Understands `de-DE`, `German`, `Deutsch`, `Target text` and `Target (de)`."""
    # `It` and `Es` are words, where `it` and `IT` may be codes.
    if re.fullmatch("[A-Z][a-z]", cell) and cell.lower() not in (each.code for each in expected):
        return None
    text = (
        re.sub(r"[\s_]*(text|segment|term|string|language)$|:$", "", cell.strip().casefold())
        or "term"
    )
    outside, _, inside = (part.strip(" )") for part in text.partition("("))
    is_side = _NAMES.get(outside) in _SIDES
    for name in (
        [inside] if is_side else [f"{outside}-{inside}" if len(inside) == 2 else "", text, outside]
    ):
        if language := _language(name, expected):
            return language
    return _NAMES.get(outside)


def _language(name: str, expected: list[Language]) -> Language | None:
    speakers = [Locale("en"), *(language.locale for language in expected)]
    for wanted in expected:
        if name in [str(speaker.languages.get(wanted.code)).casefold() for speaker in speakers]:
            return wanted
    language = find_language(name)
    # Most words of three letters are the code of some language, and `ID` heads a column of keys.
    if (
        language
        and not any(map(language.serves, expected))
        and (len(language.code) > 2 or name in ("id", "no"))
    ):
        return None
    return language
