"""The shards of a store: kept in step with its pairs, in the same transactions."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from sartor.memory.database import Database
from sartor.memory.shard import Shard
from sartor.memory.terms import hash_texts
from sartor.text.languages import Language

MAX_SHARD = 1 << 18  # texts; bounds the memory of an import and the work of a removal
MIN_SHARD = 1 << 10  # a shard below this takes the next pairs in

_OF_LANGUAGES = "source_language = ? AND target_language = ?"


class Index:
    def __init__(self, database: Database) -> None:
        self._database = database
        # A store in memory is seldom searched backwards, so it indexes targets only on demand.
        self._sides = ["source", "target"] if database.path else ["source"]
        self._loaded: dict[tuple[int, int], Shard] = {}

    def language_pairs(self) -> list[tuple[Language, Language]]:
        """In the direction in which they were added."""
        rows = self._database.query("SELECT DISTINCT source_language, target_language FROM shards")
        return [(Language.parse(source), Language.parse(target)) for source, target in rows]

    def shards(self, source: Language, target: Language) -> list[Shard]:
        """Of the texts in `source` that have a translation in `target`, as of now."""
        with self._database.transaction(write=False):
            if len(self._sides) == 1 and any(
                b.serves(source) and a.serves(target) for a, b in self.language_pairs()
            ):
                self._sides.append("target")
                self.add_after(0, ["target"])
            loaded, wanted = {}, []
            listing = "SELECT id, source_language, target_language, side FROM shards ORDER BY id"
            for shard_id, *names, side in self._database.query(listing):
                indexed, other = map(Language.parse, names if side == "source" else names[::-1])
                key = self._database.generation, shard_id
                if key in self._loaded:
                    loaded[key] = self._loaded[key]
                if indexed.serves(source) and other.serves(target):
                    if key not in loaded:
                        loaded[key] = self._read(shard_id)
                    wanted.append(loaded[key])
            self._loaded = loaded
            return wanted

    def add_after(self, last_id: int, sides: Sequence[str] = ()) -> None:
        """Index the pairs that have come since that one."""
        new = "SELECT DISTINCT source_language, target_language FROM pairs WHERE id > ?"
        for languages in self._database.query(new, last_id):
            for side in sides or self._sides:
                select = f"SELECT id, origin, {side} FROM pairs WHERE id > ? AND {_OF_LANGUAGES}"
                rows = self._database.stream(select, last_id, *languages)
                while columns := list(zip(*islice(rows, MAX_SHARD), strict=True)):
                    ids, origins = np.array(columns[0]), np.array(columns[1], dtype=np.int32)
                    self._append(
                        (*languages, side), Shard.build(ids, origins, hash_texts(columns[2]))
                    )

    def remove(self, pair_ids: Sequence[int]) -> None:
        for shard_id, *key in self._database.query(
            "SELECT id, source_language, target_language, side FROM shards"
        ):
            shard = self._read(shard_id)
            if not (kept := ~np.isin(shard.pair_ids, pair_ids)).all():
                self._delete(shard_id)
                if kept.any():
                    self._insert(key, shard.only(kept))

    def _append(self, key: Sequence[str], shard: Shard) -> None:
        """Shards of like size merge, so that there are few and each pair is indexed few times."""
        listing = f"SELECT id, size FROM shards WHERE {_OF_LANGUAGES} AND side = ? ORDER BY size"
        parts, total = [shard], len(shard)
        for shard_id, size in self._database.query(listing, *key):
            if size > max(MIN_SHARD, 2 * total) or total + size > MAX_SHARD:
                break
            parts.insert(0, self._read(shard_id))
            self._delete(shard_id)
            total += size
        self._insert(key, Shard.merge(parts) if len(parts) > 1 else shard)

    def _insert(self, key: Sequence[str], shard: Shard) -> None:
        self._database.query(
            "INSERT INTO shards VALUES (NULL, ?, ?, ?, ?, ?)", *key, len(shard), shard.to_bytes()
        )

    def _delete(self, shard_id: int) -> None:
        self._database.query("DELETE FROM shards WHERE id = ?", shard_id)

    def _read(self, shard_id: int) -> Shard:
        return Shard.from_bytes(self._database.read_blob("shards", "data", shard_id))
