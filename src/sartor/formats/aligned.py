"""Two text files, each line of one the translation of that line of the other."""

import re
from itertools import zip_longest
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.text_files import open_text, read_lines
from sartor.formats.units import ReadOptions, Side, Unit, Units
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


def read(first: Path, second: Path, options: ReadOptions) -> Units:
    languages = [name_and_language(path)[1] for path in (first, second)]
    hints = [[named] if named else options.languages for named in languages]
    with (
        open_text(first, options.encoding, hints[0]) as one,
        open_text(second, options.encoding, hints[1]) as other,
    ):
        for number, lines in enumerate(
            zip_longest(read_lines(one, str(first)), read_lines(other, str(second))), 1
        ):
            if None in lines and any(line and line.strip() for line in lines):
                shorter, longer = (first, second) if lines[0] is None else (second, first)
                raise SartorError(
                    f"{shorter}: ends before line {number} of {longer}, so they are not aligned"
                )
            if any(line and line.strip() for line in lines):
                yield Unit(
                    [
                        Side(language, line.strip())
                        for language, line in zip(languages, lines, strict=True)
                    ]
                )
