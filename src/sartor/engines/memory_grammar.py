"""The memory's own grammar, whose translations a neural model leans on."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING

from sartor.engines.calls import Call, Rows, at_once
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
HYPOTHESES = 16
SIZE_A_CHARACTER = 3  # of a call: small batches, as nothing is gained by large ones
REST = 10  # between updates in the background, as a multiple of the time that one took

Bar = Callable[[str], AbstractContextManager[Callable[[float], None]]]  # is told the share done


class MemoryGrammar:
    """Unless it `waits`, it is built and updated in the background."""

    def __init__(self, memory: Memory, *, waits: bool = True, bar: Bar | None = None) -> None:
        self._memory, self._waits = memory, waits
        self._bar: Bar = bar or (lambda _: nullcontext(lambda share: None))
        self._follower: Follower | None = None
        self._updating, self._rests_until = threading.Lock(), 0.0
        self._latest_usable: tuple[object, Model | None] = (
            None,
            None,
        )  # at that revision

    def current(self) -> "Model":
        with self._updating:
            return self._update(self._memory.snapshot())

    def for_part(self, memory: Memory) -> "MemoryGrammar":
        """For some of the same pairs, by forgetting the others when it is first needed."""
        return _PartialGrammar(memory, self)

    def adopt(self, model: "Model | None") -> None:
        """One that was made of the pairs as they are now."""
        self._latest_usable = self._memory.revision, model

    def usable(self) -> "Model | None":
        """The model to use now, if there is one. It never has a pair that was erased."""
        revision, (known, model) = self._memory.revision, self._latest_usable
        if revision != known:
            model, is_behind = self._latest() if len(self._memory) >= MIN_PAIRS else (None, False)
            self._latest_usable = None if is_behind else revision, model
        return model

    def calls(self, text: str, best: Match, weights: tuple[float, ...]) -> list[Call]:
        """For a masked text. None if the grammar lacks its `best` match, as it would lag behind."""
        model = self.usable()
        is_known = model and model.has(fingerprints_of([Pair(best.source, best.target)]))[0]
        call = Call(self._hypotheses, (text, weights), len(text) * SIZE_A_CHARACTER)
        return [call] if is_known else []

    def _hypotheses(self, waiting: Rows, share: float) -> Iterator[Rows]:
        from sartor.engines.hiero.kernels import in_threads, share_of_cores
        from sartor.engines.hiero.nbest import nbest

        def for_text(row: tuple[str, tuple[float, ...]]) -> tuple[Hypothesis, ...]:
            text, weights = row
            return nbest(model, text, HYPOTHESES, weights) if (model := self.usable()) else ()

        return at_once(
            waiting, lambda texts: in_threads(for_text, texts, share_of_cores(share, len(texts)))
        )

    def _latest(self) -> tuple["Model | None", bool]:
        """With whether it is behind the memory."""
        if self._waits:
            with suppress(SartorError):  # none of the pairs can be learnt from
                return self.current(), False
            return None, False
        now, latest = self._memory.snapshot(), self._follower and self._follower.latest
        added = latest and now.since(latest[0])
        is_behind = not added or any(map(len, added.ids.values()))
        if is_behind and time.monotonic() >= self._rests_until and self._updating.acquire(False):
            threading.Thread(target=self._catch_up, args=[now], daemon=True).start()
        return latest[1] if latest and added else None, is_behind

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


class _PartialGrammar(MemoryGrammar):
    def __init__(self, memory: Memory, whole: MemoryGrammar) -> None:
        super().__init__(memory)
        self._whole = whole

    def _update(self, now: Snapshot) -> "Model":
        from sartor.engines.hiero.following import Follower

        self._follower = self._follower or Follower(self._whole.current(), True, learns=False)
        return self._follower.model_at(now)
