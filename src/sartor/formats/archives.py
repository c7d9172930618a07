"""Opens the zip archives that Office files are."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.streams import read_bytes, unpacked_limit

MAX_MEMBERS = 20_000
MAX_UNPACKED = 1_000_000_000  # bytes


def open_archive(path: Path) -> AbstractContextManager[zipfile.ZipFile]:
    return unzipped(read_bytes(path), str(path))


@contextmanager
def unzipped(data: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    """`zipfile` never reads past a member's stated size, so checking those is enough."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members, limit = archive.infolist(), min(unpacked_limit(len(data)), MAX_UNPACKED)
        if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > limit:
            raise SartorError(f"{name}: unpacks to over {limit:,} bytes or {MAX_MEMBERS:,} parts")
        yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError) as error:
        raise SartorError(
            f"{name}: damaged, protected by a password, or of an older format ({error})"
        ) from error
