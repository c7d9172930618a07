"""Plain text: a segment is a line, or a wrapped paragraph, which keeps its number of lines."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.documents.document import OpenOptions, Target, Unit
from sartor.formats.text_files import read_text
from sartor.text.languages import Language
from sartor.text.wrapping import paragraph_sizes, with_line_count


class PlainDocument:
    languages: tuple[Language | None, Language | None] = (None, None)

    def __init__(self, path: Path, options: OpenOptions) -> None:
        self._file = read_text(path, options.encoding, options.languages)
        if any("\0" in line for line in self._file.lines):
            raise SartorError(f"{path}: not a text file; it holds null characters")
        lines = [line.rstrip("\r\n") for line in self._file.lines]
        sizes = paragraph_sizes(lines) if options.joins_lines else [1] * len(lines)
        self._units = [
            Unit("\n".join(lines[start:end]), f"line {start + 1}")
            for start, end in pairwise(accumulate(sizes, initial=0))
        ]

    def units(self, language: Language) -> list[Unit]:
        return self._units

    def render(self, language: Language, targets: Sequence[Target]) -> bytes:
        for unit, target in zip(self._units, targets, strict=True):
            breaks = unit.text.count("\n")
            target.text = (
                with_line_count(target.text, breaks + 1) if breaks else on_one_line(target.text)
            )
        lines = (line for target in targets for line in target.text.split("\n"))
        ends = (line[len(line.rstrip("\r\n")) :] for line in self._file.lines)
        text = "".join(line + end for line, end in zip(lines, ends, strict=True))
        if self._file.encoding.startswith("utf"):
            return self._file.encode(text)
        # A code page that suited the source need not suit the target.
        return text.encode("utf-8" if self._file.encoding == "ascii" else "utf-8-sig")


def on_one_line(text: str) -> str:
    return text.replace("\r\n", " ").replace("\n", " ").replace("\r", " ")
