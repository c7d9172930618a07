"""Pairs from and to a table."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from sartor.errors import SartorError
from sartor.formats.corpora import wordfast
from sartor.formats.corpora.columns import DETAILS, SIDES, WARNINGS, find_layout
from sartor.formats.corpora.dates import DateColumn
from sartor.formats.corpora.delimited import Rows, read_rows
from sartor.formats.corpora.term_status import (
    FIELDS,
    FORBIDDEN,
    IS_FORBIDDEN,
    NO,
    UNTRANSLATABLE,
    YES,
    status_of,
)
from sartor.formats.corpora.units import (
    ReadOptions,
    Side,
    Skipped,
    TranslationUnit,
    TranslationUnits,
    as_datetime,
)
from sartor.text.languages import Language

_FORMULA = re.compile(r"'*[=+@\-\t\r]")  # how a cell starts that a spreadsheet would run
_HEAD = 100  # rows that show which columns are in use


def read(path: Path, options: ReadOptions) -> TranslationUnits:
    languages = options.languages
    if len(languages) < 2:  # the header names the languages, and they narrow down the encoding
        head = [cells for _, cells in islice(_filled(read_rows(path, options.encoding, [])), _HEAD)]
        if (start := wordfast.find_start(head)) is not None:
            languages = list(filter(None, wordfast.languages_of(head[start])))
        else:
            languages = find_layout(head, str(path), options).languages if head else []
    return units_of(read_rows(path, options.encoding, languages), str(path), options)


def write(
    units: Iterable[TranslationUnit],
    languages: Sequence[Language],
    stream: BinaryIO,
    warnings: Iterable[str] | None = None,
) -> None:
    """TSV that Excel opens as it is: UTF-8 with its mark, and no cell that runs as a formula."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream), "excel-tab")
    writer.writerow([*map(str, languages), *DETAILS, *[WARNINGS] * (warnings is not None)])
    remaining = iter(warnings or ())
    for unit in units:
        texts = {side.language: side.text for side in unit.sides}
        date = "" if unit.date is None else as_datetime(unit.date).isoformat()
        cells = [
            *(texts.get(language, "") for language in languages),
            unit.context,
            date,
            unit.origin,
            *islice(remaining, 1),
        ]
        writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)


def units_of(rows: Rows, name: str, options: ReadOptions) -> TranslationUnits:
    rows = _filled(rows)
    head = list(islice(rows, _HEAD))
    if not head:
        return
    if (start := wordfast.find_start([cells for _, cells in head])) is not None:
        yield from wordfast.units_of(chain(head[start:], rows))
        return
    columns, first, is_own_export = find_layout([cells for _, cells in head], name, options)
    place = {column: index for index, column in enumerate(columns) if isinstance(column, str)}
    languages = [
        (index, column) for index, column in enumerate(columns) if isinstance(column, Language)
    ]
    sides = languages if len(languages) > 1 else [(place[side], None) for side in SIDES]
    at = place.get("date", -1)
    dates = DateColumn([row[at].strip() for _, row in head[first:] if 0 <= at < len(row)], name)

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
        if fields := {field: cells[place[field]] for field in FIELDS if field in place}:
            yield from (marked := list(_marked_terms(texts, fields, name, line, options)))
            if marked and status_of(fields.items()) in (FORBIDDEN, UNTRANSLATABLE):
                continue
        if len(texts) > 2:
            texts = [side for side in texts if side.text]
        context, date, origin = [cells[place[n]] if n in place else "" for n in DETAILS]
        yield TranslationUnit(
            texts, context, dates.read(date, line), origin if is_own_export else "", line
        )


def _marked_terms(
    sides: list[Side], fields: dict[str, str], name: str, line: int, options: ReadOptions
) -> TranslationUnits:
    """A column of forbidden terms may hold a yes for its row, or the words themselves."""
    if (status := status_of(fields.items())) in (FORBIDDEN, UNTRANSLATABLE):
        yield Skipped(status, line, TranslationUnit(sides))
    if (listed := fields.get(IS_FORBIDDEN, "")).lower() not in {"", "-", *YES, *NO}:
        if len(sides) > 2:
            raise SartorError(
                f"{name}, line {line}: with {len(sides)} languages, it is unclear in which"
                f" “{listed}” is forbidden; give it a row of its own, with a yes in that column"
            )
        wanted = options.source
        source = next((s for s in sides if s.language and s.language == wanted), sides[0])
        for word in filter(str.strip, re.split("[;,|]", listed)):
            yield Skipped(FORBIDDEN, line, TranslationUnit([source, Side(options.target, word)]))


def _filled(rows: Rows) -> Rows:
    return ((line, cells) for line, cells in rows if "".join(cells).strip())
