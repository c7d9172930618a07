"""Stores and files of pairs, searched as one, in one direction. `Memory` also changes them."""

import copy
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from sartor.cache import digest
from sartor.errors import SartorError
from sartor.formats.corpora.readers import find_files
from sartor.formats.corpora.units import ReadOptions
from sartor.formats.output import refuse_to_replace
from sartor.memory import derived
from sartor.memory.choices import TermChoices
from sartor.memory.criteria import Criteria, refuse_blank
from sartor.memory.database import is_store
from sartor.memory.exporting import Exported, export
from sartor.memory.importing import ImportReport, Watch, import_files
from sartor.memory.lexicon import Lexicon
from sartor.memory.matches import Match, Neighbours, as_match, similarity_of
from sartor.memory.origins import resolve_origins
from sartor.memory.retrieval import Candidates, Scope, retrieve
from sartor.memory.shard import Shard
from sartor.memory.snapshot import Snapshot, snapshot_of
from sartor.memory.splitting import NONE_SEEN, Fingerprints, eligible, unseen
from sartor.memory.store import Holding, Record, Store
from sartor.memory.store_models import Origins, StoreModels
from sartor.memory.stored_glossary import StoredGlossary
from sartor.memory.terms import hash_texts
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language, Languages, direction
from sartor.text.limits import refuse_unfit

PathName = str | PathLike[str]
Part = TypeVar("Part")


class MemoryView:
    def __init__(
        self,
        *paths: PathName,
        source: str | Language | None = None,
        target: str | Language | None = None,
        origins: Sequence[str] = (),
        columns: Sequence[str] = (),
        encoding: str | None = None,
        watch: Watch | None = None,
    ) -> None:
        source, target = (None if n is None else Language.parse(n) for n in (source, target))
        origins = [origins] if isinstance(origins, str) else origins
        self._options = ReadOptions(source, target, tuple(columns), encoding)
        self.read_options, self.opened_at = self._options, time.time_ns()
        self.copies: dict[Path, Store] = {}  # of the files and folders that are no stores
        self._watch, self._correcting = watch, threading.Lock()
        self.reports: list[ImportReport] = []
        self.paths = as_paths(paths)
        self._sources = self._open(self.paths)
        self.stores = [source.store for source in self._sources] or [Store()]
        self.store_models = [
            StoreModels(s.store, s.path) for s in self._sources if s.states is None
        ]
        if replaced := self.replaced():
            for each in self.copies.values():
                each.remove(Criteria(fingerprints=replaced))
        self.tidy_cache()
        known = [name for store in self.stores for name in store.origin_ids()]
        self._origins = resolve_origins(origins, known) if origins else None
        self._held_out: frozenset[tuple[Store, int]] = frozenset()
        self._scope_cache: dict[int, Scope] = {}
        self._may_be_empty = False
        self._parts: dict[object, tuple[object, Any]] = {}  # by name and view, with a revision

    def close(self) -> None:
        for store in self.stores:
            store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def languages(self) -> Languages:
        """Source and target."""
        if not (self._options.source and self._options.target):
            source, target = self._only_language_pair()
            self._options = replace(self._options, source=source, target=target)
        source, target = self._options.languages
        return source, target

    def between(
        self,
        source: str | Language | None,
        target: str | Language | None,
        *,
        may_be_empty: bool = False,
    ) -> Self:
        """The same stores, seen for these languages. None leaves a language as it is."""
        view = copy.copy(self)
        view._options = replace(
            self._options,
            source=Language.parse(source) if source else self._options.source,
            target=Language.parse(target) if target else self._options.target,
        )
        view._may_be_empty = may_be_empty or (self._may_be_empty and view._options == self._options)
        if not view._may_be_empty and self.language_pairs() and not view._scopes():
            raise self._refusal(f"no pairs for {direction(view.languages)}")
        return view

    def with_scratch(self) -> Self:
        """The same pairs, behind a store that takes all additions and is never saved."""
        return self.with_stores([Store(), *self.stores])

    def with_stores(self, stores: list[Store]) -> Self:
        view = copy.copy(self)
        view.stores, view._parts = stores, {}
        return view

    def with_origins(self, origins: list[str] | None) -> Self:
        """None means all."""
        view = copy.copy(self)
        view._origins, view._scope_cache = origins, {}
        return view

    @property
    def is_limited(self) -> bool:
        """To some origins."""
        return self._origins is not None

    @property
    def origins(self) -> Origins:
        return None if self._origins is None else tuple(sorted(set(self._origins)))

    def language_pairs(self) -> list[Languages]:
        """That it holds, in the direction in which they were added."""
        return list(dict.fromkeys(pair for s in self.stores for pair in s.index.language_pairs()))

    def __len__(self) -> int:
        """The number of pairs that a search can find."""
        return self.kept("size", lambda: sum(len(each.ids()) for _, each in self._scopes()))

    def superseded(self) -> list[Pair]:
        """Those that a store's model has learnt."""
        scope = self.languages, self.origins
        return [pair for models in self.store_models for pair in models.superseded(*scope)]

    def occurrences(self, source: str, target: str) -> list[Match]:
        """That pair in each context, origin and region that it has."""
        refuse_unfit(source + target)
        criteria = replace(self._criteria, pair=(source, target))
        found = (r.towards(*self.languages) for s in self.stores for r in s.select(criteria))
        distinct = {record.fingerprint: record for record in found if record.source == source}
        return [as_match(record, 1) for record in distinct.values()]

    def replaced(self) -> list[int]:
        """The fingerprints of the files' pairs that a correction stands for."""
        return self.stores[0].replaced()

    def export(self, path: PathName, *, full_paths: bool = False) -> Exported:
        """Write the pairs to a .tmx or .tsv file. Of an origin's path, it has only the end."""
        refuse_to_replace(Path(path), self.paths)
        return export(self.stores, self._criteria, Path(path), full_paths=full_paths)

    def info(self) -> list[Holding]:
        """How many pairs there are, by languages and origin."""
        return [holding for store in self.stores for holding in store.holdings(self._criteria)]

    def concordance(self, phrase: str, limit: int = 20) -> list[Match]:
        """The latest pairs that have the phrase on either side, in any letter case."""
        refuse_unfit(phrase)
        criteria = replace(self._criteria, containing=phrase)
        found: list[Record] = []
        for store in self.stores:
            with closing(store.select(criteria, newest_first=True)) as records:
                found += islice(records, limit)
        if source := self._options.source:
            found = [record.towards(source, self._options.target) for record in found]
        return [as_match(record, similarity_of(phrase, record.source)) for record in found[:limit]]

    def search(self, text: str, limit: int = 5, *, context: str = "") -> list[Match]:
        """The most similar pairs, the best first."""
        # More are kept than asked for, since the same pair may have come from several origins.
        return self.neighbours(text, context=context, keep=20 * limit).best(limit)

    def namesakes(self, text: str, limit: int = 1, *, context: str = "") -> list[Match]:
        """Those of a search that have just the text's words. This is several times as quick."""
        refuse_unfit(text)
        scopes, terms = self._scopes(), hash_texts([text]).terms
        owners, ids = list[int](), list[int]()
        for number, (_, (shard, allowed)) in enumerate(scopes):
            texts = shard.identical(terms)
            ids += shard.pair_ids[texts if allowed is None else texts[allowed[texts]]].tolist()
            owners += [number] * (len(ids) - len(owners))
        same = Candidates("", {}, [""] * len(ids), [1.0] * len(ids), owners, ids, [0] * len(ids))
        stores = [store for store, _ in scopes]
        return Neighbours(text, context, same, stores, self.languages).best(limit)

    def exact(self, text: str) -> Match | None:
        """The exact match that wins, if there is any."""
        return next((match for match in self.namesakes(text) if match.similarity == 1), None)

    def neighbours(
        self, text: str, *, context: str = "", broad: bool = False, keep: int | None = None
    ) -> Neighbours:
        refuse_unfit(text)
        scopes = self._scopes()
        candidates = retrieve(
            [scope for _, scope in scopes], hash_texts([text]).terms, broad=broad, keep=keep
        )
        return Neighbours(text, context, candidates, [store for store, _ in scopes], self.languages)

    def snapshot(self) -> Snapshot:
        return self.snapshots()(())

    def snapshots(self) -> Callable[[Sequence[Sequence[str]]], Snapshot]:
        """Of the pairs as they are now, those whose source has a word of each of some sets."""
        generations = {store: store.database.generation for store in self.stores}
        return partial(snapshot_of, self._scopes(), self.languages, generations)

    def hold_out(
        self, count: int, lengths: range, seed: int = 0, seen: Fingerprints = NONE_SEEN
    ) -> tuple[list[Match], Self]:
        """Random pairs of so many source words, and the memory without them or their duplicates.

        A model has `seen` no translation of their sources.
        """
        sample, held_out = list[Match](), set(self._held_out)
        corrected = {pair.source for pair in self.superseded()} if len(seen) else ()
        for text, _ in eligible(islice(self.snapshot().shuffled(seed, seen), 20 * count), lengths):
            neighbours = self.neighbours(text)
            best = neighbours.best(1)  # none, if it has just been erased
            duplicates = neighbours.duplicates()
            pairs = [Pair(each.source, each.target) for each in duplicates.values()]
            if best and text not in corrected and unseen(pairs, seen) == pairs:
                sample += best
                held_out.update(duplicates)
            if len(sample) == count:
                break
        rest = copy.copy(self)
        rest._held_out, rest._scope_cache = frozenset(held_out), {}
        rest._parts = {}
        return sample, rest

    def kept(
        self, name: str, make: Callable[[], Part], is_stale: Callable[[Part], bool] = lambda _: True
    ) -> Part:
        """This view's part of that name. `is_stale` is asked only after a change to a store."""
        key = name, self.languages, None if self._origins is None else tuple(self._origins)
        revision, known = self.revision, self._parts.get(key)
        part: Part = (
            known[1] if known and (known[0] == revision or not is_stale(known[1])) else make()
        )
        self._parts[key] = revision, part
        return part

    @property
    def lexicon(self) -> Lexicon:
        return self.kept("lexicon", lambda: Lexicon(self), Lexicon.is_stale)

    @property
    def choices(self) -> TermChoices:
        return self.kept("choices", lambda: TermChoices(self, self.stores, self._origins))

    @property
    def glossary(self) -> StoredGlossary:
        stores, origins = self.stores, self._origins
        make = partial(StoredGlossary, stores, self.languages, origins)
        return self.kept("glossary", make, StoredGlossary.is_stale)

    @property
    def path_digests(self) -> tuple[str, ...]:
        """They tell its files again, and do not give their names away."""
        return tuple(digest(path.resolve()) for path in self.paths)

    @property
    def cache_folder(self) -> Path | None:
        """For what is derived from these pairs. It is erased with any of them."""
        view = derived.View(list(map(str, self.languages)), self._origins, len(self._held_out))
        return derived.folder_for(self._sources, view)

    def save_derived(self, name: str, now: Snapshot, write: Callable[[Path], None]) -> None:
        """Has `write` make that entry of the cache folder, unless a pair is gone since `now`."""
        with derived.LOCK:
            if (folder := self.cache_folder) and self.snapshot().since(now):
                write(folder / name)
                if not self.snapshot().since(now):  # erased by another process, meanwhile
                    derived.delete(folder / name)

    def tidy_cache(self) -> None:
        """Erases what was derived from pairs that their files no longer have."""
        derived.erase_outdated(self._sources)

    @property
    def revision(self) -> list[tuple[int, int]]:
        """Changes whenever its pairs may have."""
        return [store.database.revision for store in self.stores]

    @property
    def erasures(self) -> list[tuple[int, int]]:
        """Changes whenever a pair may have gone."""
        return [(store.database.generation, store.deletions) for store in self.stores]

    @property
    def _criteria(self) -> Criteria:
        return Criteria(self._origins, self._options.languages)

    def _open(self, paths: list[Path]) -> list[derived.Source]:
        """A store as it is; any other file or folder by reading it into a store in memory."""
        files = find_files([path for path in paths if not is_store(path)])
        sources = []
        for path in paths:
            if path in files:
                copy = self.copies.setdefault(path, Store())
                states = derived.states_of(name for file in files[path] for name in file.paths)
                sources.append(derived.Source(path.resolve(), copy, states))
                self.reports += import_files(copy, files[path], self._options, watch=self._watch)
            elif is_store(path):
                sources.append(derived.Source(path.resolve(), Store(path)))
        return sources

    def _only_language_pair(self) -> Languages:
        source, target = self._options.source, self._options.target
        pairs = self.language_pairs()
        directions = pairs + [(second, first) for first, second in pairs if source or target]
        fitting = {
            (source or first, target or second)
            for first, second in directions
            if first.serves(source or first) and second.serves(target or second)
        }
        if len(fitting) != 1:
            raise self._refusal("give --from and --to")
        return fitting.pop()

    def _refusal(self, reason: str) -> SartorError:
        held = ", ".join(map(direction, self.language_pairs()))
        return SartorError(f"{reason}; the memory has {held or 'no pairs'}")

    def _scopes(self) -> list[tuple[Store, Scope]]:
        scopes = [
            (store, self._scope_cache.get(id(shard)) or self._scope(store, shard))
            for store in self.stores
            for shard in store.index.shards(*self.languages)
        ]
        self._scope_cache = {id(scope.shard): scope for _, scope in scopes}
        return scopes

    def _scope(self, store: Store, shard: Shard) -> Scope:
        held_out = [pair_id for owner, pair_id in self._held_out if owner is store]
        if not held_out and self._origins is None:
            return Scope(shard)
        allowed = ~np.isin(shard.pair_ids, held_out)
        if self._origins is not None:
            origin_ids = store.origin_ids()
            allowed &= np.isin(shard.origins, [origin_ids.get(name, 0) for name in self._origins])
        return Scope(shard, allowed)


def as_paths(names: Sequence[PathName]) -> list[Path]:
    refuse_blank("a file's name", *(fspath(name) for name in names))
    return list(map(Path, names))
