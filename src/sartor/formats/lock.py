"""The record by which Sartor knows its own output, where that has no mark for review.

A lock file has a line for each segment, `AUTHOR TRANSLATION SOURCE`, with digests for the texts.
Lines stand alone, so the union of two lock files is one too. One lies beside an output, sorted,
and travels with it. Each run also adds one to the user's data folder, for output that is renamed
or whose path is unknown. A project's lock files have more fields; see `project/record.py`.
"""

import logging
import os
import re
import secrets
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Literal, NamedTuple

import platformdirs

from sartor.errors import SartorError
from sartor.formats.output import write_atomically

log = logging.getLogger(__name__)

Author = Literal["machine", "memory", "person"]  # "memory" copied a translator's words

SAMPLE = 1000  # segments that show which run a file came from

HEADER = b"# Sartor lock file, format 1\n"
_TAG = re.compile(r"</?[gx]\d+/?>")  # a document numbers them anew each time it is read
_SPACES = re.compile(r"[\0- \ufeff]+")


class LockEntry(NamedTuple):
    author: Author
    translation: str
    source: str


class Recorder:
    """Takes a run's entries before its output is seen, so that a kill loses none."""

    def __init__(self) -> None:
        self._lines: set[bytes] = set()
        self._path = _users_folder() / f"{secrets.token_hex(16)}.lock"
        self._is_writable = True

    def add(self, entries: Iterable[LockEntry]) -> None:
        lines = {_start(*each) + b"\n" for each in entries if each.translation.strip()}
        lines -= self._lines
        self._lines |= lines
        if lines and self._is_writable:
            try:
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                self._path.touch(0o600)
                with self._path.open("ab") as stream:
                    stream.writelines(lines)
            except OSError as error:
                self._is_writable = False
                _warn(error)

    def finish(self, output: Path | None) -> None:
        """`output` is the file that now holds just these translations, if one is known."""
        content = HEADER + b"".join(sorted(self._lines))
        if self._is_writable:
            with suppress(OSError):  # named by its content, a repeated run takes no more room
                self._path.replace(self._path.with_stem(blake2b(content).hexdigest()[:32]))
        if output and self._lines and output.is_file():
            try:
                write_lock(output, content)
            except SartorError as error:
                _warn(error)


class Locks:
    """Some lock files, which are read on first need."""

    def __init__(self, folder: Path, pattern: str) -> None:
        self._folder, self._pattern = folder, pattern

    def __bool__(self) -> bool:
        return bool(self._paths)

    def holding(self, start: bytes) -> Iterator[Path]:
        """Those with a line that starts so."""
        at = bisect_left(self._lines, start)
        while at < len(self._lines) and self._lines[at].startswith(start):
            yield self._paths[int(self._lines[at].rpartition(b" ")[2])]
            at += 1

    @cached_property
    def _paths(self) -> list[Path]:
        return list(self._folder.glob(self._pattern))

    @cached_property
    def _lines(self) -> list[bytes]:
        """Each followed by the number of its file."""
        lines: list[bytes] = []
        for number, path in enumerate(self._paths):
            with suppress(FileNotFoundError, IsADirectoryError), path.open("rb") as stream:
                lines += (b"%s %d" % (line.strip(), number) for line in stream)
        return sorted(lines)


class LockFiles:
    """All that is known of Sartor's output at one time."""

    def __init__(self) -> None:
        self._users = Locks(_users_folder(), "*.lock")
        # A whole folder's, since a file in it may have been renamed.
        self._in_folder = cache(lambda folder: Locks(folder, ".*.sartor-lock"))

    def has_made(self, translation: str, source: str) -> bool:
        """Whether a model has written just that pair on this machine."""
        return any(self._users.holding(_start("machine", translation, source)))

    def provenance(self, path: Path, segments: Sequence[str]) -> "Provenance":
        """`segments` are the file's first, or all of them."""
        return Provenance(path, segments, [self._in_folder(lock_path(path).parent), self._users])


class Provenance:
    """Tells which segments of a file are as Sartor wrote them."""

    def __init__(self, path: Path, segments: Sequence[str], locks: Iterable[Locks]) -> None:
        self._locks, self._beside = list(filter(None, locks)), lock_path(path)
        made: Counter[Path] = Counter()
        known: Counter[Path] = Counter()
        sample = {text for text in segments[:SAMPLE] if text.strip()}
        for text in sample:
            machine = self._holding("machine", text)
            known.update(machine | self._holding("memory", text))
            made.update(machine - self._holding("machine", text, text))  # not just passed through
        # A translator may choose a model's words now and then, but not more often than not.
        self._runs = {run for run, count in made.items() if count >= len(sample) - known[run]}
        self.has_own_lock = self._beside in known
        if self.has_own_lock:
            self._runs.add(self._beside)

    @property
    def is_output(self) -> bool:
        return bool(self._runs)

    def is_untouched(self, translation: str, source: str | None = None) -> bool:
        """What a run wrote into this file counts beside any source, as that may have changed."""
        if source and self._locks and self._holding("machine", translation, source):
            return not self._holding("person", translation, source)
        if not self._runs or (source and self._holding("person", translation, source)):
            return False
        # A later run may have copied a person's edit from this very file.
        runs = {self._beside} if self.has_own_lock else self._runs
        is_copy = runs <= self._holding("memory", translation)
        return is_copy or bool(self._runs & self._holding("machine", translation))

    def is_outdated(self, translation: str, source: str) -> bool:
        """Whether the file's own lock knows it as a person's translation of another source."""
        is_known = self._beside in self._holding("person", translation)
        return is_known and self._beside not in self._holding("person", translation, source)

    def _holding(self, author: Author, translation: str, source: str | None = None) -> set[Path]:
        start = _start(author, translation, source)
        return {path for locks in self._locks for path in locks.holding(start)}


@contextmanager
def recording(output: Path | None) -> Iterator[Recorder]:
    """`output` is to be written within the block."""
    recorder = Recorder()
    yield recorder
    recorder.finish(output)


def lock_path(output: Path) -> Path:
    real = output.resolve()
    return real.with_name(f".{real.name}.sartor-lock")


def write_lock(output: Path, content: bytes) -> None:
    """As private as the output, since a digest can confirm a guess."""
    is_private = output.exists() and not output.stat().st_mode & 0o044
    with write_atomically(lock_path(output), is_private=is_private) as stream:
        stream.write(content)


def _start(author: Author, translation: str, source: str | None) -> bytes:
    texts = [translation] if source is None else [translation, source]
    return " ".join([author, *map(text_digest, texts)]).encode()


@lru_cache(8)  # each text is looked up in several ways
def text_digest(text: str) -> str:
    """Blind to what an editor may change by saving: spacing, and how letters are composed."""
    words = _SPACES.sub(" ", unicodedata.normalize("NFC", _TAG.sub("", text))).strip()
    return blake2b(words.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def _users_folder() -> Path:
    """Not in the usual cache folder, which users and cleaners delete."""
    return Path(os.environ.get("SARTOR_CACHE") or platformdirs.user_data_dir("sartor"), "written")


def _warn(error: Exception) -> None:
    log.warning("Cannot record this output as Sartor's, so it may later be learnt: %s", error)
