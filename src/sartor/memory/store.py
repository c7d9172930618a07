"""The pairs of a store: adding, finding and removing them."""

import json
import re
import unicodedata
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sartor.memory.database import Database
from sartor.memory.index import Index
from sartor.text.languages import Language

_TAGS, _SPACES = re.compile(r"</?\w[^<>]*>"), re.compile(r"\s+")
_LISTED = "IN (SELECT value FROM json_each(?))"
_FROM_PAIRS = "FROM pairs CROSS JOIN origins ON origins.id = origin"
_SELECT_PAIRS = f"""
    SELECT source_language, target_language, source, target, name, context, date,
           source_markup, target_markup, pairs.id {_FROM_PAIRS}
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

    def towards(self, source: Language, target: Language | None) -> "Record":
        """The record, turned round if that fits these languages better."""
        first, second = map(Language.parse, self[:2])
        if first.serves(source) and not (first == target or (second == source and first != source)):
            return self
        languages, texts, markups = self[1::-1], self[3:1:-1], self[8:6:-1]
        return Record._make([*languages, *texts, *self[4:7], *markups, self.id])


@dataclass(frozen=True)
class Criteria:
    """Pairs that meet all that is given. Texts and languages may be on either side."""

    origins: Sequence[str] | None = None
    languages: Sequence[Language] = ()
    texts: Sequence[str] = ()  # whole segments
    containing: str = ""
    also_in_context: bool = False


class Holding(NamedTuple):
    source_language: str
    target_language: str
    origin: str
    pairs: int


class Store:
    """With no path, it lives in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self.database = Database(path)
        self.database.define("folded", _folded)
        self.index = Index(self.database)

    @contextmanager
    def adding(self) -> Iterator[Callable[[Iterable[Record]], int]]:
        """Gives a function that adds records and counts the new ones. All are kept, or none."""
        with self.database.transaction():
            last_id = self._last_id()
            yield self._insert
            self.index.add_after(last_id)

    def add(self, records: Iterable[Record]) -> int:
        with self.adding() as add:
            return add(records)

    def remove(self, criteria: Criteria) -> int:
        with self.database.transaction():
            condition, parameters = self._condition(criteria)
            ids = [
                row[0]
                for row in self.database.query(
                    f"SELECT pairs.id {_FROM_PAIRS} {condition}", *parameters
                )
            ]
            if not ids:
                return 0
            self.database.execute_many("DELETE FROM pairs WHERE id = ?", zip(ids))
            self.database.query("DELETE FROM origins WHERE id NOT IN (SELECT origin FROM pairs)")
            self.index.remove(ids)
        # Deleting overwrites the rows, but not copies that page splits have left in unused space.
        self.database.query("VACUUM")
        return len(ids)

    def records(self, ids: Sequence[int]) -> list[Record]:
        listed = ", ".join(str(int(each)) for each in ids)
        return list(
            map(Record._make, self.database.query(f"{_SELECT_PAIRS} WHERE pairs.id IN ({listed})"))
        )

    def select(
        self, criteria: Criteria, *, newest_first: bool = False
    ) -> Generator[Record, None, None]:
        with self.database.transaction(write=False):
            condition, parameters = self._condition(criteria)
            order = "ORDER BY pairs.id" + " DESC" * newest_first
            yield from map(
                Record._make,
                self.database.stream(f"{_SELECT_PAIRS} {condition} {order}", *parameters),
            )

    def holdings(self, criteria: Criteria) -> list[Holding]:
        condition, parameters = self._condition(criteria)
        columns = "source_language, target_language, name"
        select = f"SELECT {columns}, count(*) {_FROM_PAIRS} {condition} GROUP BY {columns}"
        return list(map(Holding._make, self.database.query(select, *parameters)))

    def origin_ids(self) -> dict[str, int]:
        return dict(self.database.query("SELECT name, id FROM origins"))

    def _insert(self, records: Iterable[Record]) -> int:
        """A pair that is there already only takes on a later date."""
        records, last_id = iter(records), self._last_id()
        while chunk := list(islice(records, 10_000)):
            origins = {name: self._origin_id(name) for name in {record.origin for record in chunk}}
            self.database.execute_many(
                """INSERT INTO pairs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                   ON CONFLICT (fingerprint) DO UPDATE SET date = excluded.date
                   WHERE excluded.date > coalesce(date, excluded.date - 1)""",
                ((_fingerprint(r), *r[:4], origins[r.origin], *r[5:9]) for r in chunk),
            )
        return int(self.database.query("SELECT count(*) FROM pairs WHERE id > ?", last_id)[0][0])

    def _last_id(self) -> int:
        return int(self.database.query("SELECT coalesce(max(id), 0) FROM pairs")[0][0])

    def _origin_id(self, name: str) -> int:
        self.database.query("INSERT OR IGNORE INTO origins (name) VALUES (?)", name)
        return int(self.database.query("SELECT id FROM origins WHERE name = ?", name)[0][0])

    def _condition(self, criteria: Criteria) -> tuple[str, list[str]]:
        clauses = [("? IN (source, target)", [text]) for text in criteria.texts]
        if criteria.containing:
            # LIKE is fast, but knows only ASCII: it finds the rows that are worth a close look.
            core = max(re.findall("[a-z0-9]+", _folded(criteria.containing)), key=len, default="")
            columns = ["source", "target", *["context"] * criteria.also_in_context]
            tests = (f"({c} LIKE ? AND instr(folded({c}) || {c}, ?))" for c in columns)
            clauses.append(
                (
                    f"({' OR '.join(tests)})",
                    [f"%{core}%", _folded(criteria.containing)] * len(columns),
                )
            )
        if criteria.origins is not None:
            clauses.append((f"name {_LISTED}", [json.dumps(list(criteria.origins))]))
        held = {language for pair in self.index.language_pairs() for language in pair}
        for wanted in criteria.languages:
            names = json.dumps(
                [
                    str(each)
                    for each in held
                    if each == wanted or (not wanted.region and each.serves(wanted))
                ]
            )
            clauses.append(
                (f"(source_language {_LISTED} OR target_language {_LISTED})", [names] * 2)
            )
        condition = " AND ".join(clause for clause, _ in clauses) or "1"
        return f"WHERE {condition}", [value for _, values in clauses for value in values]


def _folded(text: str) -> str:
    """As a reader sees it: whatever its case, tags, spaces and composition of accents."""
    return _SPACES.sub(" ", unicodedata.normalize("NFC", _TAGS.sub("", text) or text).lower())


def _fingerprint(record: Record) -> int:
    """The same for a pair in either direction."""
    first, second = (
        f"{record.source_language}\0{record.source}",
        f"{record.target_language}\0{record.target}",
    )
    identity = f"{min(first, second)}\0{max(first, second)}\0{record.origin}\0{record.context}"
    return int.from_bytes(blake2b(identity.encode(), digest_size=8).digest(), signed=True)
