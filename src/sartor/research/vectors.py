"""The nearest pairs by the cosine of a model's vectors."""

import logging
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from sartor.engines.protocol import Engine, Vectors
from sartor.errors import SartorError
from sartor.formats.output import write_atomically
from sartor.memory.matches import ALMOST, Match, as_match
from sartor.memory.memory import Memory
from sartor.memory.snapshot import Snapshot
from sartor.memory.splitting import NONE_SEEN, fingerprints_of
from sartor.text.inline.masking import Pair, mask
from sartor.text.segmentation import Sentence

log = logging.getLogger(__name__)

AT_ONCE = 5000  # texts
WORTH_SAVING = 100  # new vectors


class VectorIndex:
    """Each source is embedded once. The vectors are cached with the memory, for that model."""

    def __init__(self, memory: Memory, scorer: Engine, measure: str) -> None:
        self._memory, self._scorer, self._in_context = memory, scorer, measure == "encoder"
        self._name = f"{measure}-{scorer.fingerprint}.npz"
        self._snapshot: Snapshot | None = None
        self._matches: list[Match] = []
        self._keys, self._vectors = NONE_SEEN, np.empty((0, 0), np.float32)
        with suppress(OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile):
            if folder := memory.cache_folder:
                with np.load(folder / self._name) as stored:
                    self._keys, self._vectors = stored["keys"], stored["vectors"].astype(np.float32)

    def nearest(self, text: str, count: int) -> list[Match]:
        """A match's similarity is the cosine."""
        self._follow()
        if not self._matches:
            return []
        cosines = self._vectors @ self._embed([text])[0]
        best = np.argpartition(-cosines, min(count, len(cosines) - 1))[:count]
        return [
            replace(self._matches[row], similarity=float(np.clip(cosines[row], 0, ALMOST)))
            for row in best[np.lexsort((-best, -cosines[best]))].tolist()
        ]

    def _follow(self) -> None:
        now = self._memory.snapshot()
        added = self._snapshot and now.since(self._snapshot)
        new = [as_match(record, 0) for record in (added or now).records()]
        if added and not new:
            return
        by_source = {match.source: match for match in [*(self._matches if added else []), *new]}
        sources = list(by_source)
        keys = fingerprints_of(Pair(source, "") for source in sources)
        missing = np.flatnonzero(~np.isin(keys, self._keys))
        if len(missing) >= AT_ONCE:
            log.info("Computing the vectors of %s sources, this once", f"{len(missing):,}")
        parts = [self._vectors] if len(self._keys) else []
        for start in range(0, len(missing), AT_ONCE):
            parts.append(self._embed([sources[row] for row in missing[start : start + AT_ONCE]]))
        known = np.concatenate([self._keys, keys[missing]])
        order = np.argsort(known)
        rows = order[np.searchsorted(known[order], keys)]
        self._vectors = np.concatenate(parts or [self._vectors])[rows]
        self._keys, self._matches, self._snapshot = keys, list(by_source.values()), now
        if len(known) > len(keys) or len(missing) >= min(WORTH_SAVING, len(keys) / 10):
            with suppress(SartorError):
                self._memory.save_derived(self._name, now, self._write)

    def _write(self, path: Path) -> None:
        with write_atomically(path, is_private=True) as stream:
            np.savez(stream, keys=self._keys, vectors=self._vectors.astype(np.float16))

    def _embed(self, texts: Sequence[str]) -> Vectors:
        """Rounded as the cache has them."""
        masked = [mask(Sentence.whole(text).trimmed()[1]).text for text in texts]
        vectors = self._scorer.embed(masked, in_context=self._in_context)
        return vectors.astype(np.float16).astype(np.float32)
