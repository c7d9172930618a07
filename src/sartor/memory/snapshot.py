"""All the pairs of a memory, and those that have come since."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sartor.memory.origins import CORRECTIONS
from sartor.memory.retrieval import Scope, pairs_with
from sartor.memory.splitting import Fingerprints, fingerprints_of, unseen
from sartor.memory.store import Record, Store
from sartor.memory.terms import hash_words
from sartor.text.inline.masking import Pair
from sartor.text.languages import Languages

_AT_ONCE = 10_000


class Confirmed(Pair):
    """A pair that a translator has stood behind, however unlike the others it is."""


class Snapshot(NamedTuple):
    """Which pairs a memory had at one time."""

    ids: dict[Store, NDArray[np.int64]]  # in ascending order
    languages: Languages
    generations: dict[Store, int]  # ids can be compared only within one

    def records(self) -> Iterator[Record]:
        """Those that would win over others come later."""
        for store, ids in reversed(self.ids.items()):
            for start in range(0, len(ids), _AT_ONCE):
                records = store.records(ids[start : start + _AT_ONCE].tolist())
                for record in sorted(records, key=lambda record: record.id):
                    yield record.towards(*self.languages)

    def pairs(self) -> Iterator[Pair]:
        return (Pair(record.source, record.target) for record in self.records())

    def pairs_to_learn(self) -> list[Pair]:
        """Corrections, and pairs that have chosen a term, are `Confirmed`."""
        chosen = {row.fingerprint for store in self.ids for row in store.choices()}

        def as_pair(record: Record) -> Pair:
            is_own = record.origin == CORRECTIONS or (chosen and record.fingerprint in chosen)
            return (Confirmed if is_own else Pair)(record.source, record.target)

        return list(map(as_pair, self.records()))

    def fingerprints(self) -> Fingerprints:
        return fingerprints_of(self.pairs())

    @property
    def size(self) -> int:
        return sum(map(len, self.ids.values()))

    def sample(self, count: int) -> "Snapshot":
        """About so many, evenly spread."""
        step = max(1, -(-self.size // count))
        return self._replace(ids={store: ids[::step] for store, ids in self.ids.items()})

    def shuffled(self, seed: int, seen: Fingerprints) -> Iterator[Pair]:
        """In random order, and without those that are `seen`."""
        stores, sizes = list(self.ids), list(map(len, self.ids.values()))
        owners = np.repeat(np.arange(len(stores)), sizes)
        ids = np.concatenate([np.empty(0, np.int64), *self.ids.values()])
        order = np.random.default_rng(seed).permutation(len(ids))
        for start in range(0, len(order), 1000):
            drawn = order[start : start + 1000]
            records = (r for n in drawn for r in stores[owners[n]].records([ids[n]]))
            yield from unseen([Pair(*r.towards(*self.languages)[2:4]) for r in records], seen)

    def since(self, earlier: "Snapshot") -> "Snapshot | None":
        """What has been added, or None if anything may have been removed."""
        added = dict(self.ids)
        for store, old in earlier.ids.items():
            if self.generations.get(store) != earlier.generations[store]:
                return None
            if not np.array_equal(added.get(store, old[:0])[: len(old)], old):
                return None
            added[store] = added.get(store, old)[len(old) :]
        return self._replace(ids=added)


def snapshot_of(
    scopes: Sequence[tuple[Store, Scope]],
    languages: Languages,
    generations: dict[Store, int],
    having: Sequence[Sequence[str]],
) -> Snapshot:
    wanted, distinct = list(map(hash_words, having)), {}
    for store, group in groupby(scopes, itemgetter(0)):
        parts = [pairs_with(scope, wanted) if wanted else scope.ids() for _, scope in group]
        # This runs for every sentence; `np.unique` would hash ids that are nearly sorted.
        ids = np.sort(np.concatenate(parts), kind="stable")
        distinct[store] = ids[np.diff(ids, prepend=-1) > 0]
    return Snapshot(distinct, languages, generations)
