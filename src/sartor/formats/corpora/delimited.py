"""Rows of cells from TSV and CSV, however they are separated and quoted."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.streams import format_suffix
from sartor.formats.text_files import open_text, read_lines
from sartor.text.languages import Language
from sartor.text.limits import MAX_SEGMENT

Rows = Iterator[tuple[int, list[str]]]  # each with its line number

_SEPARATORS = "\t;,|"
_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"]++|"")*+)"(?![^\t\r\n])')


def read_rows(path: Path, encoding: str | None, languages: Sequence[Language]) -> Rows:
    csv.field_size_limit(MAX_SEGMENT)
    with open_text(path, encoding, languages) as stream:

        def lines() -> Iterator[str]:
            stream.seek(0)
            return read_lines(stream, str(path))

        # A .txt without tabs is more likely prose than a table.
        sample = list(islice(filter(str.strip, lines()), 200))
        separator = "\t" if format_suffix(path) == ".txt" else _separator(sample)
        if separator == "\t" and not _is_quoted(lines(), by_name=format_suffix(path) == ".csv"):
            yield from enumerate((line.rstrip("\r\n").split("\t") for line in lines()), 1)
            return
        reader = csv.reader(
            lines(), delimiter=separator, skipinitialspace=separator != "\t", strict=True
        )
        start = 1
        try:
            for cells in reader:
                yield start, cells
                start = reader.line_num + 1
        except csv.Error as error:
            raise SartorError(
                f"{path}, line {start}: a quote mark is out of place ({error})"
            ) from error


def _separator(sample: list[str]) -> str:
    """The one that cuts most rows into the same number of cells. Text has commas, but no tabs."""

    def regular_rows(separator: str) -> float:
        widths = Counter(
            len(row) for row in csv.reader(sample, delimiter=separator) if len(row) > 1
        )
        return max(widths.values(), default=0)

    if 2 * sum("\t" in line for line in sample) >= len(sample):
        return "\t"
    return max(_SEPARATORS, key=regular_rows)


def _is_quoted(lines: Iterable[str], by_name: bool) -> bool:
    """Whether a program put the quote marks of a TSV there. If a writer did, they are text.

    A program quotes every cell, or those that need it, and leaves no quote mark bare.
    """
    row, marks = "", 0
    needless = commas_only = bare_text = bare_commas = False
    for line in lines:
        row, marks = row + line, marks + line.count('"')
        if marks % 2 and len(row) < MAX_SEGMENT:
            continue
        bare = _QUOTED_CELL.sub("", row) if marks else row
        if '"' in bare:
            return False
        for cell in _QUOTED_CELL.findall(row) if marks else ():
            if not re.search('["\t\r\n]', cell):
                commas_only |= "," in cell
                needless |= not re.search("[,;]", cell)
        bare_text |= bool(bare.strip())
        bare_commas |= "," in bare
        row, marks = "", 0
    return not row and (by_name or not ((needless and bare_text) or (commas_only and bare_commas)))
