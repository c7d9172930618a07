"""Opens files for reading and unpacks them within limits; packs what is written."""

import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, cast

from sartor.errors import SartorError

MAX_WHOLE_FILE = 300_000_000  # bytes, of a file that is not read as a stream
ALWAYS_UNPACKED = 100_000_000  # bytes that any archive may unpack to
MAX_PACKING = 200  # text packs to a tenth or so; only a bomb packs this tightly

_UNPACKERS = {".gz": gzip.GzipFile, ".xz": lzma.LZMAFile}
_PACKERS: dict[str, Callable[[BinaryIO], Any]] = {
    # With no name and no time, so that the same content gives the same bytes.
    ".gz": lambda file: gzip.GzipFile("", "wb", 3, file, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=1),
}


def unpacked_name(path: Path) -> str:
    """`memory.TSV` for `memory.TSV.xz`."""
    return path.stem if path.suffix.lower() in _UNPACKERS else path.name


def format_suffix(path: Path) -> str:
    """`.tsv` for `memory.TSV.xz`."""
    return Path(unpacked_name(path)).suffix.lower()


def packing(file: BinaryIO, path: Path) -> AbstractContextManager[BinaryIO]:
    """A stream into `file` that packs as the name of `path` says. It leaves `file` open."""
    packer = _PACKERS.get(path.suffix.lower())
    return packer(file) if packer else nullcontext(file)


def unpacked_limit(packed_size: int) -> int:
    return max(ALWAYS_UNPACKED, MAX_PACKING * packed_size)


class _Bounded(io.RawIOBase):
    """An unpacking stream that refuses to grow past the limit."""

    def __init__(self, stream: io.BufferedIOBase, path: Path) -> None:
        self._stream, self._path, self._limit = stream, path, unpacked_limit(path.stat().st_size)

    def readinto(self, buffer: Any) -> int:
        if self._stream.tell() > self._limit:
            raise SartorError(f"{self._path}: unpacks to over {self._limit:,} bytes")
        return self._stream.readinto(buffer)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readable(self) -> bool:
        return True

    seekable = readable


def read_bytes(path: Path) -> bytes:
    data = io.BytesIO()
    with open_bytes(path) as stream:
        while data.write(stream.read(1 << 20)):  # `read` first allocates all that it is asked for
            if data.tell() > MAX_WHOLE_FILE:
                raise SartorError(f"{path}: larger than {MAX_WHOLE_FILE:,} bytes")
    return data.getvalue()


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    unpacker = _UNPACKERS.get(path.suffix.lower())
    try:
        with unpacker(path) if unpacker else path.open("rb") as stream:
            yield io.BufferedReader(_Bounded(stream, path)) if unpacker else cast(BinaryIO, stream)
    except (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile) as error:
        raise SartorError(f"{path}: the archive is damaged or cut short ({error})") from error
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise SartorError(f"{error.filename}: {error.strerror}") from error
