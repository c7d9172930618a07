"""A translation memory: stores and files of pairs, searched as one, in one direction."""

import copy
import time
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from sartor.errors import SartorError
from sartor.formats.readers import read_units
from sartor.formats.units import ReadOptions
from sartor.memory.importing import ImportReport, to_records
from sartor.memory.matches import Match, Neighbours
from sartor.memory.retrieval import Scope, retrieve
from sartor.memory.shard import Shard
from sartor.memory.store import Record, Store, is_store
from sartor.memory.terms import bare_words, hash_texts
from sartor.text.languages import Language
from sartor.text.limits import refuse_unfit

PathName = str | PathLike[str]


class Memory:
    """`Memory("a.tmx", "b.tsv", source="en", target="de")`; the first has priority.

    The languages may be left out where the files name just one pair.
    """

    def __init__(
        self,
        *paths: PathName,
        source: str | Language | None = None,
        target: str | Language | None = None,
        columns: Sequence[str] = (),
        encoding: str | None = None,
    ) -> None:
        source, target = (Language.parse(name) if name else None for name in (source, target))
        self._options = ReadOptions(source, target, tuple(columns), encoding)
        self.reports: list[ImportReport] = []
        self._stores = [self._open(Path(path)) for path in paths] or [Store()]
        self._held_out: frozenset[tuple[Store, int]] = frozenset()
        self._scope_cache: dict[int, Scope] = {}

    @property
    def languages(self) -> tuple[Language, Language]:
        """Source and target."""
        if not (self._options.source and self._options.target):
            source, target = self._only_language_pair()
            self._options = replace(self._options, source=source, target=target)
        source, target = self._options.languages
        return source, target

    def between(self, source: str | Language | None, target: str | Language | None) -> "Memory":
        """The same stores, seen for these languages. None leaves a language as it is."""
        view = copy.copy(self)
        view._options = replace(
            self._options,
            source=Language.parse(source) if source else self._options.source,
            target=Language.parse(target) if target else self._options.target,
        )
        view._refuse_other_languages()
        return view

    def __len__(self) -> int:
        """The number of pairs that a search can find."""
        return sum(len(scope.ids()) for _, scope in self._scopes())

    def add(
        self, source: str, target: str, *, context: str = "", origin: str = "corrections"
    ) -> None:
        """Put a pair into the first store. It counts from the next sentence on."""
        if not source.strip() or not target.strip():
            raise SartorError("a pair needs text on both sides")
        refuse_unfit(source + target + context)
        source_language, target_language = map(str, self.languages)
        date = time.time_ns() // 1000
        self._stores[0].add(
            [Record(source_language, target_language, source, target, origin, context, date)]
        )

    def search(self, text: str, limit: int = 5, *, context: str = "") -> list[Match]:
        """The most similar pairs, the best first."""
        return self.neighbours(text, context=context).best(limit)

    def neighbours(self, text: str, *, context: str = "", broad: bool = False) -> Neighbours:
        refuse_unfit(text)
        scopes = self._scopes()
        candidates = retrieve([scope for _, scope in scopes], hash_texts([text]).terms, broad=broad)
        return Neighbours(text, context, candidates, [store for store, _ in scopes], self.languages)

    def hold_out(self, count: int, lengths: range, seed: int = 0) -> tuple[list[Match], "Memory"]:
        """Random pairs of so many source words, and the memory without them or their duplicates."""
        pool = [(store, scope.ids()) for store, scope in self._scopes()]
        owners = np.repeat(np.arange(len(pool)), [len(ids) for _, ids in pool])
        pair_ids = np.concatenate([np.empty(0, dtype=np.int64), *(ids for _, ids in pool)])
        sample: dict[tuple[str, ...], Match] = {}
        held_out = set(self._held_out)
        for drawn in np.random.default_rng(seed).permutation(len(pair_ids))[: 20 * count]:
            if len(sample) == count:
                break
            for record in pool[owners[drawn]][0].records([pair_ids[drawn]]):
                text = record.towards(*self.languages).source
                if len(words := bare_words(text)) in lengths and words not in sample:
                    neighbours = self.neighbours(text)
                    (sample[words],) = neighbours.best(1)
                    held_out.update(neighbours.duplicates())
        rest = copy.copy(self)
        rest._held_out, rest._scope_cache = frozenset(held_out), {}
        return list(sample.values()), rest

    def _open(self, path: Path) -> Store:
        if is_store(path):
            return Store(path)
        store = Store()
        report = ImportReport(str(path))
        report.added = store.add(
            to_records(read_units(path, self._options), path.name, self._options, report)
        )
        self.reports.append(report)
        return store

    def _refuse_other_languages(self) -> None:
        pairs = [pair for store in self._stores for pair in store.language_pairs()]
        if pairs and not self._scopes():
            held = ", ".join(dict.fromkeys(f"{first} to {second}" for first, second in pairs))
            raise SartorError(
                f"no pairs for {' to '.join(map(str, self.languages))}; the memory has {held}"
            )

    def _only_language_pair(self) -> tuple[Language, Language]:
        source, target = self._options.source, self._options.target
        pairs = list(
            dict.fromkeys(pair for store in self._stores for pair in store.language_pairs())
        )
        directions = pairs + [(second, first) for first, second in pairs if source or target]
        fitting = {
            (source or first, target or second)
            for first, second in directions
            if first.serves(source or first) and second.serves(target or second)
        }
        if len(fitting) != 1:
            held = ", ".join(f"{first} to {second}" for first, second in pairs) or "no pairs"
            raise SartorError(f"give --from and --to; the memory has {held}")
        return fitting.pop()

    def _scopes(self) -> list[tuple[Store, Scope]]:
        scopes = [
            (store, self._scope_cache.get(id(shard)) or self._scope(store, shard))
            for store in self._stores
            for shard in store.shards(*self.languages)
        ]
        self._scope_cache = {id(scope.shard): scope for _, scope in scopes}
        return scopes

    def _scope(self, store: Store, shard: Shard) -> Scope:
        held_out = [pair_id for owner, pair_id in self._held_out if owner is store]
        return Scope(shard, ~np.isin(shard.pair_ids, held_out) if held_out else None)
