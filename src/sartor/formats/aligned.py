"""Two text files, each line of one the translation of that line of the other."""

import re
from itertools import chain, islice, zip_longest
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.lock import SAMPLE, Record
from sartor.formats.text_files import open_text, read_lines
from sartor.formats.units import ReadOptions, Side, Skipped, Unit, Units
from sartor.text.languages import Language, find_language

_ENDINGS = (".txt", ".gz", ".xz")


def name_and_language(path: Path) -> tuple[Path, Language | None]:
    """`corpus` and German, for `corpus.de` or `corpus.de.txt`."""
    while path.suffix.lower() in _ENDINGS:
        path = path.with_suffix("")
    name, _, code = path.name.rpartition(".")
    # Only codes of two letters: most endings of three, such as `.bak`, name some language too.
    language = find_language(code) if re.fullmatch(r"[a-zA-Z]{2}([-_]\w+)*", code) else None
    return (path.with_name(name or "_"), language) if language else (path, None)


def read(first: Path, second: Path, record: Record, options: ReadOptions) -> Units:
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
        # Files of unlike length are harmless while they give no pair: an output may be under way.
        has_pairs = False
        for number, row in enumerate(chain(head, rows), 1):
            texts = [(line or "").strip() for line in row]
            if not any(texts):
                continue
            if None in row and has_pairs:
                shorter, longer = paths if row[0] is None else paths[::-1]
                raise SartorError(
                    f"{shorter}: ends before line {number} of {longer}, so they are not aligned"
                )
            if any(texts[n] and sides[n].is_untouched(texts[n], texts[1 - n]) for n in outputs):
                yield Skipped("Sartor's own output, unedited", number)
            elif None in row:
                yield Skipped("untranslated", number)
            else:
                has_pairs = has_pairs or all(texts)
                yield Unit(list(map(Side, languages, texts)))
