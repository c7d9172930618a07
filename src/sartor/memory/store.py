"""Pairs and their index in one SQLite file. docs/memory.md describes the format."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sartor.errors import SartorError
from sartor.memory.shard import Shard
from sartor.memory.terms import hash_texts
from sartor.text.languages import Language

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"SRTR")
WAIT_FOR_WRITER = 600  # seconds
MAX_SHARD = 1 << 18  # texts; bounds the memory of an import and the work of a removal
MIN_SHARD = 1 << 10  # a shard below this takes the next pairs in

_SCHEMA = f"""
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE origins (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
    CREATE TABLE pairs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        fingerprint INTEGER NOT NULL UNIQUE,
        source_language TEXT NOT NULL,
        target_language TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        origin INTEGER NOT NULL REFERENCES origins,
        context TEXT NOT NULL,
        date INTEGER,
        source_markup TEXT NOT NULL,
        target_markup TEXT NOT NULL
    );
    CREATE TABLE shards (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        source_language TEXT NOT NULL,
        target_language TEXT NOT NULL,
        side TEXT NOT NULL CHECK (side IN ('source', 'target')),
        size INTEGER NOT NULL,
        data BLOB NOT NULL
    )
"""
_OF_LANGUAGES = "source_language = ? AND target_language = ?"
_SELECT_PAIRS = """
    SELECT source_language, target_language, source, target, name, context, date,
           source_markup, target_markup, pairs.id
    FROM pairs CROSS JOIN origins ON origins.id = origin
"""


class Record(NamedTuple):
    source_language: str
    target_language: str
    source: str
    target: str
    origin: str
    context: str = ""
    date: int | None = None  # microseconds since 1970
    source_markup: str = ""
    target_markup: str = ""
    id: int = 0

    def towards(self, source: Language, target: Language) -> "Record":
        """The record, turned round if that fits these languages better."""
        first, second = map(Language.parse, self[:2])
        if first.serves(source) and not (first == target or (second == source and first != source)):
            return self
        languages, texts, markups = self[1::-1], self[3:1:-1], self[8:6:-1]
        return Record._make([*languages, *texts, *self[4:7], *markups, self.id])


def is_store(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


class Store:
    """With no path, it lives in memory and serves one direction only."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._sides = ("source", "target") if path else ("source",)
        self._lock = threading.RLock()
        self._shards: dict[int, Shard] = {}
        if path and not path.exists():
            path.touch(mode=0o600)
        with self._errors_explained():
            self._db = sqlite3.connect(
                path or ":memory:", WAIT_FOR_WRITER, isolation_level=None, check_same_thread=False
            )
            # Removed text is overwritten, and none spills into temporary files.
            self._db.executescript(
                "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -65536"
            )
        self._prepare()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. Inside another, it is part of that one."""
        with self._lock, self._errors_explained():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self._db.commit()
            except BaseException:
                self._db.rollback()
                self._shards.clear()  # their ids may be given out again
                raise

    def add(self, records: Iterable[Record]) -> int:
        """Returns how many were new. One that is there already only takes on a later date."""
        records = iter(records)
        with self.transaction():
            ((last_id,),) = self._query("SELECT coalesce(max(id), 0) FROM pairs")
            while chunk := list(islice(records, 10_000)):
                origins = {
                    name: self._origin_id(name) for name in {record.origin for record in chunk}
                }
                self._db.executemany(
                    """INSERT INTO pairs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                       ON CONFLICT (fingerprint) DO UPDATE SET date = excluded.date
                       WHERE excluded.date > coalesce(date, excluded.date - 1)""",
                    ((_fingerprint(r), *r[:4], origins[r.origin], *r[5:9]) for r in chunk),
                )
            return self._index_after(last_id)

    def records(self, ids: Sequence[int]) -> list[Record]:
        marks = ", ".join(str(int(each)) for each in ids)
        return list(map(Record._make, self._query(f"{_SELECT_PAIRS} WHERE pairs.id IN ({marks})")))

    def language_pairs(self) -> list[tuple[Language, Language]]:
        """In the direction in which they were added."""
        rows = self._query("SELECT DISTINCT source_language, target_language FROM shards")
        return [(Language.parse(source), Language.parse(target)) for source, target in rows]

    def origin_ids(self) -> dict[str, int]:
        return dict(self._query("SELECT name, id FROM origins"))

    def shards(self, source: Language, target: Language) -> list[Shard]:
        """The index of the texts in `source` that have a translation in `target`, as of now."""
        with self.transaction(write=False):
            rows = self._query(
                "SELECT id, source_language, target_language, side FROM shards ORDER BY id"
            )
            self._shards = {row[0]: self._shards[row[0]] for row in rows if row[0] in self._shards}
            wanted = []
            for shard_id, *names, side in rows:
                indexed, other = map(Language.parse, names if side == "source" else names[::-1])
                if indexed.serves(source) and other.serves(target):
                    if shard_id not in self._shards:
                        self._shards[shard_id] = self._read_shard(shard_id)
                    wanted.append(self._shards[shard_id])
            return wanted

    def _prepare(self) -> None:
        def is_blank() -> bool:
            return not self._query("SELECT 1 FROM sqlite_master")

        if is_blank():
            with self.transaction():
                for statement in _SCHEMA.split(";") if is_blank() else []:
                    self._db.execute(statement)
        if self._query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise SartorError(f"{self.path}: a database, but not a Sartor store")
        ((version,),) = self._query("PRAGMA user_version")
        if version != FORMAT_VERSION:
            raise SartorError(f"{self.path}: store format {version} needs a newer Sartor")

    def _origin_id(self, name: str) -> int:
        found = self._query("SELECT id FROM origins WHERE name = ?", name)
        return int(
            (found or self._query("INSERT INTO origins (name) VALUES (?) RETURNING id", name))[0][0]
        )

    def _index_after(self, last_id: int) -> int:
        count = 0
        new = "SELECT DISTINCT source_language, target_language FROM pairs WHERE id > ?"
        for languages in self._query(new, last_id):
            for side in self._sides:
                cursor = self._db.execute(
                    f"SELECT id, origin, {side} FROM pairs WHERE id > ? AND {_OF_LANGUAGES}",
                    (last_id, *languages),
                )
                while rows := cursor.fetchmany(MAX_SHARD):
                    ids, origins, texts = zip(*rows, strict=True)
                    shard = Shard.build(
                        np.array(ids), np.array(origins, dtype=np.int32), hash_texts(texts)
                    )
                    self._append_shard((*languages, side), shard)
                    count += len(rows)
        return count // len(self._sides)

    def _append_shard(self, key: tuple[str, ...], shard: Shard) -> None:
        """Shards of like size merge, so that there are few and each pair is indexed few times."""
        smallest_first = (
            f"SELECT id, size FROM shards WHERE {_OF_LANGUAGES} AND side = ? ORDER BY size"
        )
        parts, total = [shard], len(shard)
        for shard_id, size in self._query(smallest_first, *key):
            if size > max(MIN_SHARD, 2 * total) or total + size > MAX_SHARD:
                break
            parts.insert(0, self._take_shard(shard_id))
            total += size
        data = (Shard.merge(parts) if len(parts) > 1 else shard).to_bytes()
        self._db.execute("INSERT INTO shards VALUES (NULL, ?, ?, ?, ?, ?)", (*key, total, data))

    def _read_shard(self, shard_id: int) -> Shard:
        with self._db.blobopen("shards", "data", shard_id, readonly=True) as blob:
            return Shard.from_bytes(blob.read())

    def _take_shard(self, shard_id: int) -> Shard:
        shard = self._read_shard(shard_id)
        self._db.execute("DELETE FROM shards WHERE id = ?", (shard_id,))
        return shard

    def _query(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock, self._errors_explained():
            return self._db.execute(sql, parameters).fetchall()

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise SartorError(
                f"{self.path or 'memory'}: {error}; the store is unchanged"
            ) from error


def _fingerprint(record: Record) -> int:
    """The same for a pair in either direction."""
    first, second = (
        f"{record.source_language}\0{record.source}",
        f"{record.target_language}\0{record.target}",
    )
    identity = f"{min(first, second)}\0{max(first, second)}\0{record.origin}\0{record.context}"
    return int.from_bytes(blake2b(identity.encode(), digest_size=8).digest(), signed=True)
