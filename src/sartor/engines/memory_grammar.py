"""The memory's own grammar, which hypotheses translations for a neural model to lean on."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING

from sartor.engines.protocol import Hypothesis
from sartor.errors import SartorError
from sartor.memory.matches import Match
from sartor.memory.memory import Memory
from sartor.memory.snapshot import Snapshot
from sartor.memory.splitting import fingerprints_of
from sartor.text.inline.masking import Pair

if TYPE_CHECKING:
    from sartor.engines.hiero.following import Follower
    from sartor.engines.hiero.model import Model

MIN_PAIRS = 500  # with fewer, words cannot be aligned well enough
REST = 10  # between updates in the background, as a multiple of the time that one took

Bar = Callable[[str], AbstractContextManager[Callable[[float], None]]]  # is told the share done


class MemoryGrammar:
    """Unless it `waits`, it is built and updated in the background, and hypotheses what it can."""

    def __init__(self, memory: Memory, *, waits: bool = True, bar: Bar | None = None) -> None:
        self._memory, self._waits = memory, waits
        self._bar: Bar = bar or (lambda _: nullcontext(lambda share: None))
        self._follower: Follower | None = None
        self._updating, self._rests_until = threading.Lock(), 0.0

    def current(self) -> "Model":
        with self._updating:
            return self._update(self._memory.snapshot())

    def prepare(self) -> "Model | None":
        """The model to hypothesis with, if there is one. It never has a pair that was erased."""
        if len(self._memory) < MIN_PAIRS:
            return None
        if self._waits:
            with suppress(SartorError):  # none of the pairs can be learnt from
                return self.current()
            return None
        now, latest = self._memory.snapshot(), self._follower and self._follower.latest
        added = latest and now.since(latest[0])
        is_behind = not added or any(map(len, added.ids.values()))
        if is_behind and time.monotonic() >= self._rests_until and self._updating.acquire(False):
            threading.Thread(target=self._catch_up, args=[now], daemon=True).start()
        return latest[1] if latest and added else None

    def hypotheses(
        self, texts: Sequence[str], best: Sequence[Match], count: int
    ) -> list[Sequence[Hypothesis]]:
        """For masked texts. One whose `best` match the grammar lacks has none: they would lag."""
        if not texts or not (model := self.prepare()):
            return [()] * len(texts)
        from sartor.engines.hiero.nbest import nbest

        is_known = model.has(fingerprints_of(Pair(each.source, each.target) for each in best))
        chosen = [text for text, known in zip(texts, is_known, strict=True) if known]
        found = nbest(model, chosen, count)
        return [next(found) if known else () for known in is_known]

    def _update(self, now: Snapshot) -> "Model":
        if self._follower is None:
            from sartor.engines.hiero.cached import follower_of  # loads numba

            with self._bar("Building the memory's grammar") as watch:
                self._follower = follower_of(self._memory, now, watch)
        return self._follower.model_at(now)

    def _catch_up(self, now: Snapshot) -> None:
        start, is_first = time.monotonic(), self._follower is None
        try:
            with suppress(SartorError):
                self._update(now)
        finally:
            spent = 0 if is_first and self._follower else time.monotonic() - start
            self._rests_until = time.monotonic() + REST * spent
            self._updating.release()
