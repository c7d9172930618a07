"""Keeps a model in step with a memory that changes."""

import logging
from dataclasses import dataclass

import numpy as np

from sartor.engines.hiero.model import Model
from sartor.memory.memory import Memory
from sartor.memory.snapshot import Snapshot
from sartor.memory.splitting import fingerprints_of, unseen

log = logging.getLogger(__name__)

WORTH_A_MESSAGE = 5000  # new pairs


@dataclass
class Follower:
    """If `trained` was made from this memory, it also loses the pairs that the memory loses."""

    trained: Model
    forgets: bool
    latest: tuple[Snapshot, Model] | None = None
    learns: bool = True

    def model_at(self, now: Snapshot) -> Model:
        if self.latest and (added := now.since(self.latest[0])):
            model, pairs, may_lag = self.latest[1], added.pairs_to_learn(), True
        else:
            model, pairs, may_lag = self.trained, now.pairs_to_learn(), False
            if self.forgets:
                model = (self.latest[1] if self.latest else model).only(fingerprints_of(pairs))
        new = unseen(pairs, model.seen) if pairs and self.learns else []
        if len(new) >= WORTH_A_MESSAGE:
            log.info("Aligning %s pairs that the grammar lacks", f"{len(new):,}")
        self.latest = now, model.with_more(new, may_lag=may_lag) if new else model
        if self.forgets:
            self.trained = self.latest[1]  # which frees the older model
        return self.latest[1]


def is_made_from(model: Model, memory: Memory) -> bool:
    """Its files may have been renamed since, so their pairs count as well as their names."""
    if model.made_from and set(model.made_from) <= set(memory.path_digests):
        return True
    if not memory.paths:
        return False
    now = memory.with_origins(None).snapshot()
    if not memory.is_limited:
        # A file of pairs may be just a part of the memory, so only stores count.
        copies = memory.copies.values()
        now = now._replace(ids={key: ids for key, ids in now.ids.items() if key not in copies})
    is_shared = np.isin(model.fingerprints, now.fingerprints())
    if memory.is_limited:  # where the rest may be another client's, one shared pair is enough
        return bool(is_shared.any())
    return len(memory.paths) >= len(model.made_from) and bool(is_shared.mean() > 0.5)
