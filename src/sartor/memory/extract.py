"""What one view of a memory sees, indexed, in a form that can go to another machine."""

from typing import NamedTuple

from sartor.cache import digest
from sartor.memory.memory import Memory
from sartor.memory.store import Store
from sartor.text.languages import Languages


class Extract(NamedTuple):
    """It has no pair of another origin or language, and no glossary."""

    languages: Languages
    databases: list[bytes]
    fingerprint: str  # the same in a later run, if the pairs are

    @staticmethod
    def of(memory: Memory) -> "Extract":
        now, databases, digests = memory.snapshot(), [], []
        parts = [
            list(now._replace(ids={store: now.ids[store]}).records()) if store in now.ids else []
            for store in memory.stores
        ]
        present = {record.fingerprint for records in parts for record in records}
        for store, records in zip(memory.stores, parts, strict=True):
            choices, copy = [row for row in store.choices() if row.fingerprint in present], Store()
            copy.add(records, choices)
            databases.append(copy.database.serialized())
            digests.append(digest([records, choices]))
        return Extract(memory.languages, databases, digest(digests))

    def open(self) -> Memory:
        """In memory: nothing is written to a disk."""
        stores = [Store() for _ in self.databases]
        for store, serialized in zip(stores, self.databases, strict=True):
            store.database.restore(serialized)
        return Memory(source=self.languages[0], target=self.languages[1]).with_stores(stores)
