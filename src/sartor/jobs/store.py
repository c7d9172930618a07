"""The SQLite file that holds a memory's jobs. See docs/workbench.md."""

import json
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import TypeAdapter

from sartor.cache import digest
from sartor.errors import SartorError
from sartor.formats.output import explain_write_errors
from sartor.jobs.values import JobFile, JobInfo, JobSegment
from sartor.memory.database import Database, Schema, is_store

_TABLES = """
    CREATE TABLE jobs (
        id TEXT PRIMARY KEY,
        origin TEXT NOT NULL,
        change INTEGER NOT NULL,
        info TEXT NOT NULL
    );
    CREATE TABLE files (job TEXT PRIMARY KEY, content BLOB NOT NULL);
    CREATE TABLE segments (
        job TEXT NOT NULL,
        number INTEGER NOT NULL,
        change INTEGER NOT NULL,
        due INTEGER NOT NULL,
        is_pending INTEGER NOT NULL,
        words INTEGER NOT NULL,
        is_confirmed INTEGER NOT NULL,
        text TEXT NOT NULL,
        data TEXT NOT NULL,
        PRIMARY KEY (job, number)
    );
    CREATE INDEX by_change ON segments (job, change);
    CREATE INDEX by_text ON segments (text);
    CREATE INDEX due ON segments (job, number) WHERE due;
    CREATE INDEX pending ON segments (job, change) WHERE is_pending
"""
JOBS = Schema("file of jobs", b"SRTJ", 1, _TABLES)

# Rows go in and out as one JSON array: between rows, a busy thread would take Python's lock.
_WRITE = """
    INSERT OR REPLACE INTO segments
    SELECT ?, json_extract(value, '$.number'), json_extract(value, '$.change'),
           json_extract(value, '$.due'), json_extract(value, '$.is_pending'),
           json_extract(value, '$.words'),
           coalesce(json_extract(value, '$.edit') = json_extract(value, '$.confirmed'), 0),
           json_extract(value, '$.text'), value
    FROM json_each(?)"""
_ARRAY = "'[' || coalesce(group_concat(data), '') || ']'"
_LISTED = "IN (SELECT value FROM json_each(?))"
_SEGMENTS = TypeAdapter(list[JobSegment])
BEHIND = 4  # a segment above the cursor counts as so many times as far away


class UnknownJobError(SartorError):
    def __init__(self) -> None:
        super().__init__("there is no such job; it may have been deleted")


def jobs_path(first: Path) -> Path:
    """Beside a store. Any other memory may well lie in a checkout, or be read-only."""
    first = first.resolve()
    if is_store(first):
        return first.with_name(f"{first.name}.jobs")
    return platformdirs.user_data_path("sartor") / "jobs" / f"{digest(first)}.jobs"


class JobStore:
    """The jobs that were begun under one origin, or with None all. The first one makes the file."""

    def __init__(self, path: Path, origin: str | None = None) -> None:
        self.path, self._origin = path, origin
        self._opened: Database | None = None
        self._opening = threading.Lock()

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    def add(self, info: JobInfo, content: bytes, segments: list[JobSegment]) -> None:
        """Does nothing if there is a job with that id."""
        with explain_write_errors(self.path):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)
        with (database := self._database()).transaction():
            if not database.query("SELECT 1 FROM jobs WHERE id = ?", info.id):
                row = info.id, self._origin, info.model_dump_json()
                database.query("INSERT INTO jobs VALUES (?, ?, 1, ?)", *row)
                database.query("INSERT INTO files VALUES (?, ?)", info.id, content)
                database.query(_WRITE, info.id, _SEGMENTS.dump_json(segments).decode())

    def delete(self, job: JobInfo) -> None:
        """The file is rewritten, since page splits leave copies of rows behind."""
        with (database := self._database()).transaction():
            for table, key in (("segments", "job"), ("files", "job"), ("jobs", "id")):
                database.query(f"DELETE FROM {table} WHERE {key} = ?", job.id)
        database.vacuum()

    def jobs(self) -> list[JobInfo]:
        """The latest first."""
        return self._jobs("1")

    def job(self, job_id: str) -> JobInfo:
        for found in self._jobs("id = ?", job_id):
            return found
        raise UnknownJobError

    def file(self, job: JobInfo) -> JobFile:
        (content,) = self._row("SELECT content FROM files WHERE job = ?", job.id)
        return JobFile(job.name, content, job.languages, job.redo_fuzzy, job.joins_lines)

    def progress(self, job: JobInfo) -> tuple[int, int]:
        """Its confirmed words, and all."""
        sums = "SELECT total(words * is_confirmed), total(words) FROM segments WHERE job = ?"
        confirmed, words = self._row(sums, job.id)
        return int(confirmed), int(words)

    def changed_since(self, job: JobInfo, change: int) -> tuple[int, str]:
        """The count of changes now, and those segments as a JSON array, in no order."""
        segments = f"SELECT {_ARRAY} FROM segments WHERE job = id AND segments.change > ?"
        now, array = self._row(
            f"SELECT change, ({segments}) FROM jobs WHERE id = ?", change, job.id
        )
        return now, array

    def segments(self, job: JobInfo, numbers: Iterable[int] | None = None) -> list[JobSegment]:
        """In their order."""
        condition = "job = ?" if numbers is None else f"job = ? AND number {_LISTED}"
        values = [] if numbers is None else [json.dumps(list(numbers))]
        (array,) = self._row(f"SELECT {_ARRAY} FROM segments WHERE {condition}", job.id, *values)
        return sorted(_SEGMENTS.validate_json(array), key=lambda each: each.number)

    def texts(self, job: JobInfo) -> dict[int, str]:
        """Each segment's source, by its number."""
        pairs = "SELECT json_group_array(json_array(number, text)) FROM segments WHERE job = ?"
        return dict(json.loads(self._row(pairs, job.id)[0]))

    def with_text(self, job: JobInfo, text: str) -> list[int]:
        same = "SELECT json_group_array(number) FROM segments WHERE text = ? AND +job = ?"
        return list(json.loads(self._row(same, text, job.id)[0]))

    def due(self, job: JobInfo, position: int, count: int) -> list[int]:
        """Of the segments that want a suggestion, those that a person there will come to first."""
        side = """SELECT * FROM (SELECT number FROM segments INDEXED BY due
                  WHERE job = ?1 AND due AND number {} ?2 ORDER BY number {} LIMIT ?3)"""
        above, below = side.format("<", "DESC"), side.format(">=", "")
        nearest = f"""SELECT number FROM ({above} UNION ALL {below})
                      ORDER BY max(number - ?2, {BEHIND} * (?2 - number)), number LIMIT ?3"""
        array = f"SELECT json_group_array(number) FROM ({nearest})"
        return list(json.loads(self._row(array, job.id, position, count)[0]))

    def pending(self, job: JobInfo) -> list[int]:
        """The confirmed segments that the memory lacks, the earliest first."""
        listing = "SELECT number FROM segments INDEXED BY pending WHERE job = ? AND is_pending"
        rows = self._database().query(f"{listing} ORDER BY change", job.id)
        return [number for (number,) in rows]

    @contextmanager
    def changing(self, job: JobInfo) -> Iterator["Change"]:
        """All that is done to its segments is on disk at the end, or none of it."""
        with (database := self._database()).transaction():
            (last,) = self._row("SELECT change FROM jobs WHERE id = ?", job.id)
            yield (change := Change(self, job, last + 1))
            if changed := change.changed:
                for segment in changed:
                    segment.change = change.number
                database.query(_WRITE, job.id, _SEGMENTS.dump_json(changed).decode())
                database.query("UPDATE jobs SET change = ? WHERE id = ?", change.number, job.id)

    def _jobs(self, condition: str, *values: object) -> list[JobInfo]:
        if not self.path.exists():
            return []
        own = f"SELECT info FROM jobs WHERE origin = coalesce(?, origin) AND {condition}"
        rows = self._database().query(f"{own} ORDER BY rowid DESC", self._origin, *values)
        return [JobInfo.model_validate_json(info) for (info,) in rows]

    def _row(self, sql: str, *values: object) -> Any:
        for row in self._database().query(sql, *values):
            return row
        raise UnknownJobError

    def _database(self) -> Database:
        with self._opening:
            if not self.path.exists():
                self._opened = None
                raise UnknownJobError
            self._opened = self._opened or Database(self.path, JOBS)
            return self._opened


class Change:
    """Hands out segments to be changed in place."""

    def __init__(self, store: JobStore, job: JobInfo, number: int) -> None:
        self._store, self._job, self.number = store, job, number
        self._taken: dict[int, tuple[JobSegment, str]] = {}

    def segments(self, numbers: Sequence[int]) -> list[JobSegment]:
        if new := [each for each in numbers if each not in self._taken]:
            found = self._store.segments(self._job, new)
            self._taken |= {each.number: (each, each.model_dump_json()) for each in found}
        return [self._taken[number][0] for number in numbers]

    def repeats(self, segment: JobSegment) -> list[JobSegment]:
        numbers = self._store.with_text(self._job, segment.text)
        return self.segments([each for each in numbers if each != segment.number])

    @property
    def changed(self) -> list[JobSegment]:
        return [each for each, was in self._taken.values() if each.model_dump_json() != was]
