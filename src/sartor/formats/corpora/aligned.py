"""Two text files, each line of one the translation of that line of the other."""

from collections.abc import Iterator
from itertools import chain, islice, repeat, tee, zip_longest
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.corpora.units import (
    OWN_OUTPUT,
    ReadOptions,
    Side,
    Skipped,
    TranslationUnit,
    TranslationUnits,
)
from sartor.formats.locales import name_and_language
from sartor.formats.lock import SAMPLE, LockFiles
from sartor.formats.text_files import open_text, read_lines
from sartor.text.wrapping import paragraph_sizes

Row = tuple[str | None, str | None]  # a line of each file, if it has so many


def read(first: Path, second: Path, record: LockFiles, options: ReadOptions) -> TranslationUnits:
    paths = first, second
    languages = [name_and_language(path)[1] for path in paths]
    hints = [[named] if named else options.languages for named in languages]
    with (
        open_text(first, options.encoding, hints[0]) as one,
        open_text(second, options.encoding, hints[1]) as other,
    ):
        rows = zip_longest(read_lines(one, str(first)), read_lines(other, str(second)))
        head = list(islice(rows, SAMPLE))
        sides = [record.provenance(paths[n], [row[n] or "" for row in head]) for n in (0, 1)]
        outputs = [n for n in (0, 1) if sides[n].has_own_lock] or [0, 1]
        output = next((n for n in outputs if sides[n].is_output), None)

        def is_untouched(texts: list[str]) -> bool:
            return any(texts[n] and sides[n].is_untouched(texts[n], texts[1 - n]) for n in outputs)

        # Files of unlike length are harmless while they give no pair: an output may be under way.
        has_pairs = False
        for number, segment in _segments(chain(head, rows), output):
            lines = [[(line or "").strip() for line in row] for row in segment]
            texts = ["\n".join(side).strip() for side in zip(*lines, strict=True)]
            if not any(texts):
                continue
            if None in segment[-1] and has_pairs:
                shorter, longer = paths if segment[-1][0] is None else paths[::-1]
                raise SartorError(
                    f"{shorter}: ends before line {number} of {longer}, so they are not aligned"
                )
            if all(map(is_untouched, list(filter(all, lines)) or lines)):
                yield Skipped(OWN_OUTPUT, number)
            elif None in segment[-1]:
                yield Skipped("untranslated", number)
            else:
                has_pairs = has_pairs or all(texts)
                yield TranslationUnit(list(map(Side, languages, texts)))


def _segments(rows: Iterator[Row], output: int | None) -> Iterator[tuple[int, list[Row]]]:
    """Each with its last line. Sartor wraps a paragraph anew, so its lines are not aligned."""
    sizes: Iterator[int] = repeat(1)
    if output is not None:
        rows, ahead = tee(rows)
        sizes = paragraph_sizes([(row[1 - output] or "").rstrip("\r\n") for row in ahead])
    number = 0
    while segment := list(islice(rows, next(sizes, 1))):
        number += len(segment)
        yield number, segment
