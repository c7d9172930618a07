"""What every protocol asks for: translations and changes to the memory, by language pair."""

import asyncio
import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from sartor.errors import SartorError
from sartor.memory.database import is_store
from sartor.memory.following import FileFollower
from sartor.memory.memory import Memory
from sartor.pipeline.plan import Plan, Translation
from sartor.pipeline.result_cache import ResultCache
from sartor.server.guard import log_failure
from sartor.server.languages import served_pair
from sartor.server.worker import MAX_AHEAD, Worker
from sartor.text.languages import Language
from sartor.text.limits import refuse_unfit
from sartor.translator import Segment, Translator

log = logging.getLogger(__name__)

Languages = tuple[Language, Language]
Result = TypeVar("Result")


@dataclass(eq=False)
class Pairing:
    """One language pair. Its methods are for the worker's thread."""

    translator: Translator
    cache: ResultCache = field(default_factory=lambda: ResultCache(limit=MAX_AHEAD))

    def begin(self, segments: list[Segment]) -> list[Plan]:
        return self.translator.begin(segments, self.cache)

    def begin_unadapted(self, segments: list[Segment]) -> list[Plan]:
        return self._general.begin(segments, self.cache)

    def forget(self) -> None:
        """Drops all that may hold erased words. Sentences under way keep the old cache."""
        self.cache = ResultCache(limit=MAX_AHEAD)
        vars(self).pop("_general", None)

    @cached_property
    def _general(self) -> Translator:
        return self.translator.with_memory(None)


class Service:
    """Serves the language pairs that are `named`, and all that the memory holds."""

    def __init__(
        self,
        memory: Memory,
        open_translator: Callable[[Languages], Translator],
        named: Sequence[Languages] = (),
    ) -> None:
        self.memory, self._open_translator, self._named = memory, open_translator, list(named)
        self.can_learn = bool(memory.paths) and is_store(memory.paths[0])
        self.language_pairs: list[Languages] = []
        self._pairings: dict[Languages, Pairing] = {}
        self._erasures = memory.erasures
        self._list_pairs()
        if not self.language_pairs:
            raise SartorError("give --from and --to; the memory has no pairs")
        self._worker, self._is_closed = Worker(), threading.Event()
        self._follower = threading.Thread(target=self._follow, args=[FileFollower(memory)])
        self._follower.daemon = True
        self._follower.start()

    def close(self) -> None:
        self._is_closed.set()
        self._follower.join()
        self._worker.close()

    def warm_up(self) -> None:
        """Loads the first pair's model, and starts on its grammar."""
        translator = self._pairing(self.language_pairs[0]).translator
        self._worker.call(translator.prepare).result()

    def languages(self, source: str, target: str, *, any_variant: bool = False) -> Languages:
        pairs, named = self.language_pairs, self._named
        return served_pair(pairs, source, target, named=named, any_variant=any_variant)

    async def translate(
        self, languages: Languages, segments: Sequence[Segment], *, adapt: bool = True
    ) -> list[Translation]:
        for segment in segments:
            refuse_unfit(segment.text + segment.context)
        pairing = self._pairing(languages)
        if not adapt:  # that translator has no memory in which to see an erasure
            await self.read(languages, lambda _: self._forget_erased())
        lane = pairing.begin if adapt else pairing.begin_unadapted
        results = self._worker.translate(lane, segments)
        try:
            return [await asyncio.wrap_future(result) for result in results]
        finally:
            for result in results:
                result.cancel()

    def translate_ahead(self, languages: Languages, segments: Sequence[Segment]) -> None:
        self._worker.translate_ahead(self._pairing(languages).begin, segments)

    async def read(self, languages: Languages, work: Callable[[Memory], Result]) -> Result:
        memory = self._pairing(languages).translator.memory
        return await asyncio.wrap_future(self._worker.call(lambda: work(memory)))

    async def change(self, languages: Languages, work: Callable[[Memory], Result]) -> Result:
        """The change is on disk when this returns."""
        if not self.can_learn:
            raise SartorError(
                "there is no store to keep that in; start the server with one first:"
                " -m client.sartor -m ..."
            )

        def change(memory: Memory) -> Result:
            try:
                return work(memory)
            finally:
                self._forget_erased()

        return await self.read(languages, change)

    def _forget_erased(self) -> None:
        if (erasures := self.memory.erasures) != self._erasures:
            self._erasures = erasures
            for pairing in list(self._pairings.values()):
                pairing.forget()
            self.memory.tidy_cache()

    def _pairing(self, languages: Languages) -> Pairing:
        if languages not in self._pairings:
            self._pairings[languages] = Pairing(self._open_translator(languages))
        return self._pairings[languages]

    def _list_pairs(self) -> None:
        pairs = [*self._named, *self.language_pairs, *self.memory.language_pairs()]
        self.language_pairs = list(dict.fromkeys(pairs))

    def _follow(self, files: FileFollower) -> None:
        while not self._is_closed.wait(files.pause):
            try:
                for change in files.changes():
                    self._worker.call(change).result()
                with suppress(SartorError):  # the store is gone, which each request is told
                    self._list_pairs()
                    if self.memory.erasures != self._erasures:
                        self._worker.call(self._forget_erased).result()
            except Exception as error:
                log_failure(error)
