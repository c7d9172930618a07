"""Plain text, a segment a line."""

from collections.abc import Sequence
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.document import Filling, OpenOptions, Slot
from sartor.formats.text_files import read_text
from sartor.text.languages import Language


class PlainDocument:
    languages: tuple[Language | None, Language | None] = (None, None)

    def __init__(self, path: Path, options: OpenOptions) -> None:
        self._file = read_text(path, options.encoding, options.languages)
        if any("\0" in line for line in self._file.lines):
            raise SartorError(f"{path}: not a text file; it holds null characters")

    def slots(self, target: Language) -> list[Slot]:
        return [
            Slot(line.rstrip("\r\n"), f"line {n}") for n, line in enumerate(self._file.lines, 1)
        ]

    def render(self, target: Language, fillings: Sequence[Filling]) -> bytes:
        ends = (line[len(line.rstrip("\r\n")) :] for line in self._file.lines)
        text = "".join(on_one_line(f.text) + end for f, end in zip(fillings, ends, strict=True))
        if self._file.encoding.startswith("utf"):
            return self._file.encode(text)
        # A code page that suited the source need not suit the target.
        return text.encode("utf-8" if self._file.encoding == "ascii" else "utf-8-sig")


def on_one_line(text: str) -> str:
    return text.replace("\r\n", " ").replace("\n", " ").replace("\r", " ")
