"""The grammar of a memory, for a neural model to draw on. It is built once, and then follows."""

import logging
from contextlib import suppress

import numpy as np

from sartor.errors import SartorError
from sartor.hiero import storage, training
from sartor.hiero.engine import HieroEngine
from sartor.memory.memory import Memory
from sartor.memory.splitting import fingerprints_of
from sartor.model_folder import read_manifest

log = logging.getLogger(__name__)

STALE = 0.1  # the share of new pairs at which the aligner is trained again


def engine_of(memory: Memory) -> HieroEngine:
    """Its weights are the defaults."""
    pairs, cache = list(memory.snapshot().pairs()), memory.cache_folder
    folder, present = cache and cache / "grammar", fingerprints_of(pairs)
    with suppress(SartorError):  # what is damaged, or from another release, is built again
        if folder and (manifest := read_manifest(folder)):
            model = storage.load(folder, manifest)
            is_new = ~np.isin(present, model.seen)
            if np.isin(model.seen, present).all() and is_new.sum() <= STALE * len(pairs):
                return HieroEngine("grammar", model, memory)
    log.info("Building the memory's grammar, this once")
    model = training.prepare(pairs, [], (), seed=0).model
    model.made_from = memory.path_digests
    if folder:
        with suppress(SartorError):
            storage.save(model, memory.languages, folder)
    return HieroEngine("grammar", model, memory)
