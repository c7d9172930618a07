"""The table of a store that holds its shards."""

from typing import NamedTuple
from zlib import crc32

from sartor.errors import SartorError
from sartor.memory import terms
from sartor.memory.database import Database
from sartor.memory.shard import Shard
from sartor.text.languages import Language, Languages

_CHECKSUM = 4  # bytes, after the arrays


class Key(NamedTuple):
    """Which texts a shard is of."""

    source_language: str
    target_language: str
    side: str

    @property
    def languages(self) -> Languages:
        return Language.parse(self.source_language), Language.parse(self.target_language)


class Entry(NamedTuple):
    id: int
    key: Key
    size: int


class ShardTable:
    """What is damaged, or was made under other rules for words, raises `SartorError`."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._sound: set[tuple[int, int]] = set()  # by generation and id

    def entries(self) -> list[Entry]:
        listing = "SELECT id, source_language, target_language, side, size FROM shards ORDER BY id"
        rows = self.database.query(listing)
        if any(side not in ("source", "target") or not size for *_, side, size in rows):
            raise self._damage()
        return [Entry(number, Key(*map(str, key)), size) for number, *key, size in rows]

    def read(self, entry: Entry) -> Shard:
        stored = self.database.read_blob("shards", "data", entry.id)
        if stored[-_CHECKSUM:] != _checksum(memoryview(stored)[:-_CHECKSUM], *entry[1:]):
            raise self._damage()
        self._sound.add((self.database.generation, entry.id))
        return Shard.from_bytes(stored)

    def verify(self) -> None:
        with self.database.transaction(write=False):
            for entry in self.entries():
                if (self.database.generation, entry.id) not in self._sound:
                    self.read(entry)

    def insert(self, key: Key, shard: Shard) -> None:
        data = shard.to_bytes()
        data += _checksum(data, key, len(shard))
        self.database.query(
            "INSERT INTO shards VALUES (NULL, ?, ?, ?, ?, ?)", *key, len(shard), data
        )
        ((number,),) = self.database.query("SELECT last_insert_rowid()")
        self._sound.add((self.database.generation, number))

    def delete(self, entry: Entry) -> None:
        self.database.query("DELETE FROM shards WHERE id = ?", entry.id)

    def _damage(self) -> SartorError:
        return SartorError(f"{self.database.path}: its index is damaged")


def _checksum(data: bytes | memoryview, key: Key, size: int) -> bytes:
    return crc32(data, crc32(repr((terms.VERSION, *key, size)).encode())).to_bytes(_CHECKSUM)
