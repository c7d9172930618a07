"""Opens files for reading: unpacks them, and turns their bytes into text."""

import gzip
import io
import lzma
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import charset_normalizer
from charset_normalizer.utils import any_specified_encoding

from sartor.errors import SartorError
from sartor.text.languages import Language
from sartor.text.limits import MAX_SEGMENT

MAX_LINE = MAX_SEGMENT

_UNPACKERS = {".gz": gzip.GzipFile, ".xz": lzma.LZMAFile}
_SAMPLE = 1 << 22
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Windows saves "ANSI" text in the code page of its user's language: by script, or else by code.
_CODE_PAGES = {
    **dict.fromkeys(["bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr"], "cp1250"),
    **dict.fromkeys(["et", "lt", "lv"], "cp1257"),
    **{"az": "cp1254", "tr": "cp1254", "vi": "cp1258", "Cyrl": "cp1251", "Grek": "cp1253"},
    **{"Hebr": "cp1255", "Arab": "cp1256", "Thai": "cp874", "Jpan": "cp932", "Kore": "cp949"},
    **{"Hans": "gb18030", "Hant": "cp950"},
}


def format_suffix(path: Path) -> str:
    """`.tsv` for `memory.TSV.xz`."""
    inner = path.with_suffix("") if path.suffix.lower() in _UNPACKERS else path
    return inner.suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    unpacker = _UNPACKERS.get(path.suffix.lower())
    try:
        with unpacker(path) if unpacker else path.open("rb") as stream:
            yield cast(BinaryIO, stream)
    except (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile) as error:
        raise SartorError(f"{path}: the archive is damaged or cut short ({error})") from error
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise SartorError(f"{error.filename}: {error.strerror}") from error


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
    pages = [_CODE_PAGES.get(each.script) or _CODE_PAGES.get(each.code) for each in languages]
    declared = any_specified_encoding(sample) if may_declare else None
    legacy = (
        [declared]
        if declared and declared not in [*_UNICODE, "ascii"]
        else list(filter(None, pages))
    )
    candidates = _UNICODE + (legacy or ["cp1252"])
    best = charset_normalizer.from_bytes(sample, cp_isolation=candidates, threshold=1.0).best()
    if best is None:
        raise SartorError(f"{name}: not text in a known encoding; name it with --encoding")
    return "utf_8_sig" if best.encoding == "utf_8" and best.bom else best.encoding


@contextmanager
def open_text(
    path: Path, encoding: str | None, languages: Sequence[Language], may_declare: bool = False
) -> Iterator[TextIO]:
    """Line ends are left as they are."""
    with open_bytes(path) as stream:
        encoding = encoding or find_encoding(stream, str(path), languages, may_declare)
        yield io.TextIOWrapper(stream, encoding, newline="")


def read_lines(stream: TextIO, name: str) -> Iterator[str]:
    """Lines with their ends."""
    number = 0
    try:
        while line := stream.readline(MAX_LINE + 1):
            number += 1
            if len(line) > MAX_LINE:
                raise SartorError(f"{name}, line {number}: longer than {MAX_LINE:,} characters")
            yield line.removeprefix("\ufeff") if number == 1 else line
    except UnicodeError as error:
        place = f"{name}, after line {number}" if number else name
        raise SartorError(
            f"{place}: not {stream.encoding} text; name the encoding with --encoding"
        ) from error
