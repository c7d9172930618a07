"""An output's lock file, as a project reads and writes it. See `formats/lock.py`."""

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, get_args

from sartor.formats.lock import HEADER, Author, lock_path, text_digest, write_lock

NONE = "-"
EDITED, OUTDATED, UNKNOWN = "edited", "outdated", "unknown"


class Record(NamedTuple):
    """Of one translation. Its texts are digests."""

    author: str
    translation: str
    source: str
    key: str = NONE
    mark: str = NONE  # of a person's: made of Sartor's, for an older source, or perhaps Sartor's

    @staticmethod
    def of(author: str, translation: str, source: str, key: str = "") -> "Record":
        digests = text_digest(translation), text_digest(source), text_digest(key) if key else NONE
        return Record(author, *digests)

    @property
    def is_persons(self) -> bool:
        return self.author == "person"


class FileRecord(NamedTuple):
    """Of the files as they were, so that a run need not read those that are the same."""

    output: str
    source: str
    folder: str  # in which the source was found, with the pattern of its outputs
    frame: str  # of all in the output that is not its text
    author: str  # "machine" until anyone else has changed the output


class Lock(NamedTuple):
    records: list[Record]
    files: list[FileRecord]  # several, after a merge

    @staticmethod
    def beside(output: Path) -> "Lock":
        """A line that is not understood, such as a merge's marker, is passed over."""
        lock = Lock([], [])
        with suppress(FileNotFoundError):
            for line in lock_path(output).read_text("ascii", "replace").splitlines():
                kind, *fields = line.split() or [""]
                if kind in get_args(Author) and 2 <= len(fields) <= 4:
                    lock.records.append(Record(kind, *fields))
                elif kind == "file" and len(fields) == len(FileRecord._fields):
                    lock.files.append(FileRecord(*fields))
        return lock

    def is_pristine(self, content: bytes) -> bool:
        """Whether all of that output is as Sartor wrote it."""
        return (file_digest(content), "machine") in ((e.output, e.author) for e in self.files)

    def write(self, output: Path) -> None:
        lines = {
            " ".join(each).removesuffix(f" {NONE}").removesuffix(f" {NONE}")
            for each in self.records
        }
        lines |= {" ".join(["file", *each]) for each in self.files}
        content = HEADER + "".join(f"{line}\n" for line in sorted(lines)).encode()
        path = lock_path(output)
        if not path.is_file() or path.read_bytes().replace(b"\r\n", b"\n") != content:
            write_lock(output, content)


def by(field: str, records: Iterable[Record]) -> dict[str, list[Record]]:
    found: dict[str, list[Record]] = {}
    for record in records:
        found.setdefault(getattr(record, field), []).append(record)
    return found


def file_digest(content: bytes) -> str:
    """Blind to line ends, which Git may change."""
    return blake2b(content.replace(b"\r\n", b"\n"), digest_size=8).hexdigest()


def folder_digest(folder: Path | None, output: Path, template: str) -> str:
    if not folder:
        return NONE
    return text_digest(f"{Path(os.path.relpath(folder, output.parent)).as_posix()} {template}")
