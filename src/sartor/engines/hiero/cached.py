"""The grammar of a memory, for a neural model to draw on: built once, and kept in the cache."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sartor.cache import digest, read_entry, write_entry
from sartor.engines.hiero import storage, training
from sartor.engines.hiero.alignment.aligner import STEM
from sartor.engines.hiero.following import Follower
from sartor.engines.hiero.model import Model
from sartor.engines.hiero.tokens import fold
from sartor.engines.hiero.vocabulary import RESERVED, SymbolTable
from sartor.engines.model_folder import read_manifest
from sartor.errors import SartorError
from sartor.memory.heap import trim_heap
from sartor.memory.memory import Memory
from sartor.memory.snapshot import Snapshot
from sartor.memory.splitting import Fingerprints, fingerprints_of
from sartor.text.inline.masking import Pair

FOLDER = "grammar"
VERSION = 2  # of how it is built; one of another is built again
STALE = 0.1  # the share of pairs, new or gone since the aligner was trained, that voids it
MAX_CHARACTERS = 50_000_000  # about 300,000 pairs; of a larger memory, the grammar has the latest


@dataclass(kw_only=True)
class CachedFollower(Follower):
    """An erasure takes the cached grammar with it, so this puts back what is left."""

    memory: Memory
    drift: int

    def model_at(self, now: Snapshot) -> Model:
        earlier, old = self.latest or (now, self.trained)
        model = super().model_at(now)
        has_lost = now.since(earlier) is None
        self.drift += len(
            np.setxor1d(old.seen, model.seen) if has_lost else model.seen[len(old.seen) :]
        )
        is_rebuilt = model.language_model is not old.language_model
        del old
        if has_lost:
            self.save(_without_traces(model, now.fingerprints()), now)
        if is_rebuilt:
            trim_heap()
        return model

    def save(self, model: Model, now: Snapshot) -> None:
        def write(folder: Path) -> None:
            shutil.rmtree(folder, ignore_errors=True)  # a damaged one would not be replaced
            with suppress(SartorError):  # with nowhere to write, it is built again next time
                storage.save(model, self.memory.languages, folder)
                write_entry(_drift_entry(folder), self.drift)

        self.memory.save_derived(FOLDER, now, write)


def follower_of(memory: Memory, now: Snapshot, watch: Callable[[float], None]) -> Follower:
    """The weights are the defaults. `watch` is told the share that is done, if there is work."""
    pairs, cache = now.pairs_to_learn(), memory.cache_folder
    present = fingerprints_of(pairs)
    stored, drift = _load(cache and cache / FOLDER, present)
    is_new = ~np.isin(present, stored.seen if stored else [])
    drift += int(is_new.sum())
    if stored and drift <= STALE * len(pairs):
        new = [pairs[index] for index in np.flatnonzero(is_new)]
        model = stored.with_more(new) if new else stored
    else:
        model, drift = _build(pairs, present, watch), 0
    follower = CachedFollower(model, True, (now, model), memory=memory, drift=int(drift))
    if model is not stored:
        follower.save(model, now)
    del pairs, stored
    trim_heap()
    return follower


def _without_traces(model: Model, present: Fingerprints) -> Model:
    """A model that has dropped a pair still has its words, in its vocabulary and as stems."""
    bitext = model.corpus.bitext
    used = np.unique(np.concatenate([bitext.source.words, bitext.forms, bitext.target.words]))
    words = {model.vocabulary.words[word] for word in used.tolist()}
    stems = {word[:end] for word in map(fold, words) for end in (STEM, None)}
    return replace(
        model,
        vocabulary=_only(model.vocabulary, words),
        aligner=replace(model.aligner, stems=_only(model.aligner.stems, stems)),
        unfit=np.intersect1d(model.unfit, present),
        suspects=model.suspects[np.isin(model.suspects["fingerprint"], present)],
    )


def _only(vocabulary: SymbolTable, kept: set[str]) -> SymbolTable:
    """The others keep their numbers, under names that no token can have."""
    return SymbolTable(
        word if word in kept or word in RESERVED else f"erased {number}"
        for number, word in enumerate(vocabulary.words)
    )


def _load(folder: Path | None, present: Fingerprints) -> tuple[Model | None, float]:
    """The grammar and its drift, unless it is damaged or has the words of a pair that is gone."""
    with suppress(SartorError):
        if folder and (manifest := read_manifest(folder)):
            drift, model = read_entry(_drift_entry(folder)), storage.load(folder, manifest)
            if drift is not None and np.isin(model.seen, present).all():
                return model, drift
    return None, 0


def _drift_entry(folder: Path) -> str:
    """Named after the manifest too, so that a changed one has none."""
    return f"drift-{digest([folder, read_manifest(folder), VERSION])}"


def _build(pairs: list[Pair], present: Fingerprints, watch: Callable[[float], None]) -> Model:
    sizes = np.cumsum([len(source) + len(target) for source, target in reversed(pairs)])
    first = int((sizes > MAX_CHARACTERS).sum())
    model = training.prepare(pairs[first:], [], (), seed=0, watch=watch).model
    model.unfit = np.append(model.unfit, present[:first])
    return model
