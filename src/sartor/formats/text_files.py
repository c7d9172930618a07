"""Turns a file's bytes into text, and text back into a file like it."""

import codecs
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

import charset_normalizer
from charset_normalizer.utils import any_specified_encoding

from sartor.errors import Remedy, SartorError
from sartor.formats.streams import open_bytes
from sartor.text.languages import Language
from sartor.text.limits import MAX_SEGMENT

MAX_WHOLE_TEXT = 50_000_000  # characters, of a file that is not read as a stream
NAME_ENCODING = Remedy("encoding", "name the encoding with --encoding")

_SAMPLE = 1 << 22
# Windows saves "ANSI" text in the code page of its user's language: by script, or else by code.
_CODE_PAGES = {
    **dict.fromkeys(["bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr"], "cp1250"),
    **dict.fromkeys(["et", "lt", "lv"], "cp1257"),
    **{"az": "cp1254", "tr": "cp1254", "vi": "cp1258", "Cyrl": "cp1251", "Grek": "cp1253"},
    **{"Hebr": "cp1255", "Arab": "cp1256", "Thai": "cp874", "Jpan": "cp932", "Kore": "cp949"},
    **{"Hans": "gb18030", "Hant": "cp950"},
}


class TextFile(NamedTuple):
    lines: list[str]  # with their ends
    encoding: str  # "ascii" if nothing in the file decides it
    mark: str = ""  # a byte-order mark that the encoding does not write by itself

    @property
    def newline(self) -> str:
        return "\r\n" if self.lines and self.lines[0].endswith("\r\n") else "\n"

    def can_encode(self, text: str) -> bool:
        return self.encode(text).decode(self.encoding) == self.mark + text

    def encode(self, text: str) -> bytes:
        """With character references for what the encoding lacks."""
        return (self.mark + text).encode(self.encoding, "xmlcharrefreplace")


def read_text(
    path: Path, encoding: str | None, languages: Sequence[Language], may_declare: bool = False
) -> TextFile:
    lines, size = [], 0
    with open_text(path, encoding, languages, may_declare) as stream:
        for line in read_lines(stream, str(path), MAX_WHOLE_TEXT):
            lines.append(line)
            if (size := size + len(line)) > MAX_WHOLE_TEXT:
                raise SartorError(f"{path}: longer than {MAX_WHOLE_TEXT:,} characters")
        encoding = codecs.lookup(stream.encoding).name
        if stream.seekable():
            stream.seek(0)
            if stream.read(1) == "\ufeff":
                return TextFile(lines, encoding, "\ufeff")
    return TextFile(
        lines, "ascii" if encoding == "utf-8" and all(map(str.isascii, lines)) else encoding
    )


def find_encoding(
    stream: BinaryIO, name: str, languages: Sequence[Language], may_declare: bool = False
) -> str:
    """Judges by the start of a seekable stream, and leaves the stream where it was.

    `may_declare` is for formats that can name their own encoding, as in `charset=koi8-r`.
    """
    start = stream.tell()
    sample = stream.read(_SAMPLE)
    stream.seek(start)
    if len(sample) == _SAMPLE:  # end between two characters, in any encoding
        sample = sample[: next((at for at in range(_SAMPLE - 2, 0, -2) if sample[at] < 0x30), None)]
    candidates = _candidates(
        sample, languages, any_specified_encoding(sample) if may_declare else None
    )
    matches = charset_normalizer.from_bytes(sample, cp_isolation=candidates, threshold=1000)
    # Valid UTF-8 is never chance, even where it scores as the messier reading.
    best = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if best is None:
        raise SartorError(f"{name}: not a text file, or in an unknown encoding", NAME_ENCODING)
    if best.encoding == "utf_16" and sample.startswith(codecs.BOM_UTF16_BE):
        return "utf_16_be"  # or it would be written back in this machine's order
    return "utf_8_sig" if best.encoding == "utf_8" and best.bom else best.encoding


def _candidates(sample: bytes, languages: Sequence[Language], declared: str | None) -> list[str]:
    """A short text is easily mistaken, so the library is offered only what the file can be."""
    if 10 * sample.count(0) > len(sample):
        return ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
    if declared and not declared.startswith(("utf", "ascii")):
        return ["utf_8", "utf_16", declared]
    pages = [_CODE_PAGES.get(each.script) or _CODE_PAGES.get(each.code) for each in languages]
    legacy = list(filter(None, pages)) or ["cp1252", *([] if languages else _CODE_PAGES.values())]
    return ["utf_8", "utf_16", *legacy]


@contextmanager
def open_text(
    path: Path, encoding: str | None, languages: Sequence[Language], may_declare: bool = False
) -> Iterator[TextIO]:
    """Line ends are left as they are."""
    with open_bytes(path) as stream:
        if stream.seekable():  # a pipe is taken for UTF-8, like standard input
            encoding = encoding or find_encoding(stream, str(path), languages, may_declare)
        yield io.TextIOWrapper(stream, encoding or "utf-8", newline="")


def with_surrogates_joined(text: str) -> str:
    """Escapes may spell a character as its two UTF-16 halves. A lone half is replaced."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_lines(stream: TextIO, name: str, longest: int = MAX_SEGMENT) -> Iterator[str]:
    """Lines with their ends."""
    number = 0
    try:
        while line := stream.readline(longest + 1):
            number += 1
            if len(line) > longest:
                raise SartorError(f"{name}, line {number}: longer than {longest:,} characters")
            yield line.removeprefix("\ufeff") if number == 1 else line
    except UnicodeError as error:
        place = f"{name}, after line {number}" if number else name
        raise SartorError(f"{place}: not {stream.encoding} text", NAME_ENCODING) from error
