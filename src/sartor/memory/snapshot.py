"""All the pairs of a memory, and those that have come since."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sartor.memory.store import Store
from sartor.text.languages import Language
from sartor.text.masking import Pair

_AT_ONCE = 10_000


class Snapshot(NamedTuple):
    """Which pairs a memory had at one time."""

    ids: dict[Store, NDArray[np.int64]]  # in ascending order
    languages: tuple[Language, Language]

    def pairs(self) -> Iterator[Pair]:
        """Those that would win over others come later."""
        for store, ids in reversed(self.ids.items()):
            for start in range(0, len(ids), _AT_ONCE):
                records = store.records(ids[start : start + _AT_ONCE].tolist())
                for record in sorted(records, key=lambda record: record.id):
                    turned = record.towards(*self.languages)
                    yield Pair(turned.source, turned.target)

    def since(self, earlier: "Snapshot") -> "Snapshot | None":
        """What has been added, or None if anything has been removed."""
        added = dict(self.ids)
        for store, old in earlier.ids.items():
            if not np.array_equal(added.get(store, old[:0])[: len(old)], old):
                return None
            added[store] = added.get(store, old)[len(old) :]
        return Snapshot(added, self.languages)
