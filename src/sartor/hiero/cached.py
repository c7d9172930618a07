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
    stored, drift = _load(folder, present)
    is_new = ~np.isin(present, stored.seen if stored else [])
    drift += int(is_new.sum())
    if stored and drift <= STALE * len(pairs):
        new = [pairs[index] for index in np.flatnonzero(is_new)]
        model = stored.with_more(new) if new else stored
    else:
        model, drift = _build(pairs, present, watch), 0
    if folder and model is not stored and memory.cache_folder:  # which may have been erased since
        shutil.rmtree(folder, ignore_errors=True)  # a damaged one would not be replaced
        with suppress(SartorError):  # with nowhere to write, the work is done again next time
            storage.save(model, memory.languages, folder)
            write_note(_drift_note(folder), drift)
        if memory.snapshot().since(now) is None:  # a pair may have been erased meanwhile
            shutil.rmtree(folder, ignore_errors=True)
    return Follower(model, forgets=True, latest=(now, model))


def _load(folder: Path | None, present: Fingerprints) -> tuple[Model | None, float]:
    """The grammar and its drift, unless it is damaged or has the words of a pair that is gone."""
    with suppress(SartorError):
        if folder and (manifest := read_manifest(folder)):
            drift, model = read_note(_drift_note(folder)), storage.load(folder, manifest)
            if drift is not None and np.isin(model.seen, present).all():
                return model, drift
    return None, 0


def _drift_note(folder: Path) -> str:
    """Named after the manifest too, so that a changed one has none."""
    return f"drift-{digest([folder, read_manifest(folder)])}"


def _build(pairs: list[Pair], present: Fingerprints, watch: Callable[[float], None]) -> Model:
    sizes = np.cumsum([len(source) + len(target) for source, target in reversed(pairs)])
    first = int((sizes > MAX_CHARACTERS).sum())
    model = training.prepare(pairs[first:], [], (), seed=0, watch=watch).model
    model.unfit = np.append(model.unfit, present[:first])
    return model
