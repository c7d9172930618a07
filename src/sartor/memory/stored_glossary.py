"""The glossary that a store keeps beside its pairs."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sartor.errors import SartorError
from sartor.memory.criteria import Criteria
from sartor.memory.glossary import Glossary, GlossaryEntry
from sartor.memory.origins import CORRECTIONS
from sartor.memory.store import Store
from sartor.text.languages import Language, Languages
from sartor.text.limits import refuse_unfit

MAX_TERM = 200  # characters

_TABLE = """CREATE TABLE IF NOT EXISTS glossary (
                source_language TEXT NOT NULL, target_language TEXT NOT NULL,
                source TEXT NOT NULL, target TEXT NOT NULL, status TEXT NOT NULL,
                origin TEXT NOT NULL)"""
# With the columns of pairs, so that the same criteria select from it.
_AS_PAIRS = """(SELECT rowid AS id, *, origin AS name, '' AS context, '' AS source_markup,
                       '' AS target_markup FROM glossary)"""


class StoredGlossary:
    """The entries that one view of a memory sees, until one is added or removed."""

    def __init__(
        self, stores: Sequence[Store], languages: Languages, origins: Sequence[str] | None
    ) -> None:
        self._stores, self._languages, self._origins = stores, languages, origins
        self._table = self._read()
        self._rows = [
            (store, row, GlossaryEntry(*entry))
            for store, (row, source, target, *entry, origin) in self._table
            if (origins is None or origin in origins) and self._is_for(source, target)
        ]
        self._merged: tuple[Glossary, Glossary] | None = None

    def is_stale(self) -> bool:
        """Most changes to a store leave it alone, and merging a large glossary again is slow."""
        return self._read() != self._table

    @cached_property
    def entries(self) -> list[GlossaryEntry]:
        """The latest first."""
        return list(dict.fromkeys(entry for _, _, entry in self._rows))

    def add(self, entry: GlossaryEntry) -> GlossaryEntry:
        """Gives it as it is kept."""
        refuse_unfit(entry.source + entry.target)
        source, target = (" ".join(side.split()) for side in entry[:2])
        entry = GlossaryEntry(source, target * (entry.status != "untranslatable"), entry.status)
        if max(len(source), len(target)) > MAX_TERM:
            raise SartorError(f"a term may have up to {MAX_TERM} characters")
        Glossary.from_entries([entry], self._languages[0])  # which refuses a blank one
        if entry in self.entries:
            return entry
        row = *map(str, self._languages), *entry, (self._origins or [CORRECTIONS])[0]
        with (database := self._stores[0].database).transaction():
            database.query(_TABLE)
            database.query("INSERT INTO glossary VALUES (?, ?, ?, ?, ?, ?)", *row)
        return entry

    def remove(self, entry: GlossaryEntry) -> bool:
        """Says whether there was such a one."""
        found = [(store, row) for store, row, own in self._rows if own == entry]
        for store, row in found:
            with store.database.transaction():
                store.database.query("DELETE FROM glossary WHERE rowid = ?", row)
        return bool(found)

    def over(self, other: Glossary) -> Glossary:
        """Both in one. A source that has a translation here loses those of the `other`."""
        if not self.entries:
            return other
        if not self._merged or self._merged[0] is not other:
            own = {each.source.casefold() for each in self.entries if each.status != "forbidden"}
            rest = [
                each
                for each in other.entries
                if each.source.casefold() not in own
                or (each.status == "forbidden" and each._replace(status="use") not in self.entries)
            ]
            self._merged = other, Glossary.from_entries(self.entries + rest, self._languages[0])
        return self._merged[1]

    def _read(self) -> list[tuple[Store, Any]]:
        return [
            (store, row)
            for store in self._stores
            if store.database.has("glossary")
            for row in store.database.query("SELECT rowid, * FROM glossary ORDER BY rowid DESC")
        ]

    def _is_for(self, source: str, target: str) -> bool:
        own, wanted = Language.parse(target), self._languages[1]
        is_for_target = own == wanted or (own.serves(wanted) and not own.region)
        return is_for_target and Language.parse(source).serves(self._languages[0])


def erase_entries(store: Store, criteria: Criteria) -> None:
    if (database := store.database).has("glossary"):
        named = database.query("SELECT DISTINCT source_language, target_language FROM glossary")
        condition, values = criteria.as_sql({Language.parse(n) for pair in named for n in pair})
        with database.transaction():
            meant = f"SELECT id FROM {_AS_PAIRS} WHERE {condition}"
            database.query(f"DELETE FROM glossary WHERE rowid IN ({meant})", *values)
