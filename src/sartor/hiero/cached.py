"""The grammar of a memory, for a neural model to draw on: built once, and kept in the cache."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from sartor.cache import digest, read_note, write_note
from sartor.errors import SartorError
from sartor.hiero import storage, training
from sartor.hiero.following import Follower
from sartor.hiero.model import Model
from sartor.memory.memory import Memory
from sartor.memory.snapshot import Snapshot
from sartor.memory.splitting import Fingerprints, fingerprints_of
from sartor.model_folder import read_manifest
from sartor.text.masking import Pair

STALE = 0.1  # the share of pairs, new since the aligner was trained, at which it is trained again
MAX_CHARACTERS = 50_000_000  # about 300,000 pairs; of a larger memory, the grammar has the latest


def follower_of(memory: Memory, now: Snapshot, watch: Callable[[float], None]) -> Follower:
    """The weights are the defaults. `watch` is told the share that is done, if there is work."""
    pairs, cache = list(now.pairs()), memory.cache_folder
    folder, present = cache and cache / "grammar", fingerprints_of(pairs)
    note = f"drift-{digest(folder)}"
    stored = _load(folder)
    is_new = ~np.isin(present, stored.seen if stored else [])
    drift = (read_note(note) or 0) + int(is_new.sum())
    if stored and drift <= STALE * len(pairs):
        new = [pairs[index] for index in np.flatnonzero(is_new)]
        model = stored.only(present).with_more(new) if new else stored.only(present)
    else:
        model, drift = _build(pairs, present, watch), 0
    if folder and model is not stored and memory.cache_folder:  # which may have been erased since
        with suppress(SartorError):  # with nowhere to write, the work is done again next time
            storage.save(model, memory.languages, folder)
            write_note(note, drift)
        if memory.snapshot().since(now) is None:  # a pair was erased meanwhile
            shutil.rmtree(folder, ignore_errors=True)
    return Follower(model, forgets=True, latest=(now, model))


def _load(folder: Path | None) -> Model | None:
    with suppress(SartorError):  # what is damaged, or from another release, is built again
        if folder and (manifest := read_manifest(folder)):
            return storage.load(folder, manifest)
    return None


def _build(pairs: list[Pair], present: Fingerprints, watch: Callable[[float], None]) -> Model:
    sizes = np.cumsum([len(source) + len(target) for source, target in reversed(pairs)])
    first = int((sizes > MAX_CHARACTERS).sum())
    model = training.prepare(pairs[first:], [], (), seed=0, watch=watch).model
    model.unfit = np.append(model.unfit, present[:first])
    return model
