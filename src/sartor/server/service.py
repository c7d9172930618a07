"""What every protocol asks for: translations and changes to the memory, by language pair.

Each request has a thread, in which it uses the library as any program would.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from sartor.errors import SartorError
from sartor.memory.database import is_store
from sartor.memory.following import FileFollower
from sartor.memory.memory import Memory
from sartor.pipeline.result_cache import ResultCache
from sartor.pipeline.values import Segment, Translation
from sartor.runtime.jobs import Job, Priority
from sartor.server.guard import log_failure
from sartor.server.languages import served_pair
from sartor.server.refusals import MAX_CHARACTERS, MAX_SEGMENTS, QUEUE, RefusalError
from sartor.text.languages import Languages
from sartor.text.limits import refuse_unfit
from sartor.translator import Translator

Result = TypeVar("Result")

MAX_REQUESTS = 256  # under way
MAX_RESULTS = 5_000  # that are cached, and so the most segments that are worth translating ahead
AHEAD_AT_ONCE = 16  # segments
LOOK_FOR_MODEL = 2  # seconds between looks


class Service:
    """Serves the language pairs that are `named`, and all that the memory holds."""

    def __init__(
        self,
        memory: Memory,
        open_translator: Callable[[Languages], Translator],
        named: Sequence[Languages] = (),
    ) -> None:
        self.memory, self._open_translator = memory, open_translator
        self.can_learn = bool(memory.paths) and is_store(memory.paths[0])
        self._named, self.language_pairs = named, list(named)
        self._list_pairs()
        if not self.language_pairs:
            raise SartorError("give --from and --to; the memory has no pairs")
        self._translators: dict[Languages, Translator] = {}
        self._erasures, self._cache = memory.erasures, ResultCache(limit=MAX_RESULTS)
        self._threads, self._requests = ThreadPoolExecutor(MAX_REQUESTS), 0
        self._jobs: dict[Job, Sequence[Segment]] = {}
        self._ahead: deque[tuple[Languages, list[Segment]]] = deque(
            maxlen=MAX_RESULTS // AHEAD_AT_ONCE
        )
        self._background, self._background_job = ThreadPoolExecutor(1), Job(Priority.BACKGROUND)
        self._tuning_job = Job(Priority.BACKGROUND)
        self._is_closed = threading.Event()
        self._follower = threading.Thread(
            target=self._follow, args=[FileFollower(memory)], daemon=True
        )
        self._follower.start()

    def close(self) -> None:
        self._is_closed.set()
        for job in (self._background_job, self._tuning_job, *self._jobs):
            job.cancel()
        self._follower.join()
        for threads in (self._background, self._threads):
            threads.shutdown(cancel_futures=True)

    def warm_up(self) -> None:
        """Loads the first pair's model, and starts on its grammar and its confidence."""
        translator = self.translator(self.language_pairs[0])
        model = translator.trained_model
        translator.prepare()
        # Not in the pool, or stopping would wait for the grammar.
        threading.Thread(target=self._keep_tuned, args=[translator, model], daemon=True).start()

    def languages(self, source: str, target: str, *, any_variant: bool = False) -> Languages:
        pairs, named = self.language_pairs, self._named
        return served_pair(pairs, source, target, named=named, any_variant=any_variant)

    async def translate(
        self, languages: Languages, segments: Sequence[Segment], *, adapt: bool = True
    ) -> list[Translation]:
        def work(translator: Translator, job: Job) -> list[Translation]:
            translator = translator if adapt else translator.with_memory(None)
            return list(translator.translate_all(segments, self._cache if adapt else None, job))

        return await self.run(languages, segments, work)

    def translate_now(
        self, languages: Languages, segments: Sequence[Segment], job: Job
    ) -> list[Translation]:
        """In the caller's thread, and outside the limits on requests."""
        return list(self._ready(languages).translate_all(segments, self._cache, job))

    def translator(self, languages: Languages) -> Translator:
        known = self._translators
        return known.get(languages) or known.setdefault(languages, self._open_translator(languages))

    def forget_results(self) -> None:
        """Sentences that are under way keep the old cache, which goes with them."""
        self._cache = ResultCache(limit=MAX_RESULTS)

    async def run(
        self,
        languages: Languages,
        segments: Sequence[Segment],
        work: Callable[[Translator, Job], Result],
    ) -> Result:
        """Work on these segments. It is cancelled with the task that awaits it."""
        for segment in segments:
            refuse_unfit(segment.text + segment.context)
        if _is_over(segments, 1):
            limits = f"{MAX_SEGMENTS:,} segments and {MAX_CHARACTERS:,} characters"
            raise RefusalError(413, f"a request may have up to {limits}")
        if _is_over([each for own in (*self._jobs.values(), segments) for each in own], QUEUE):
            raise RefusalError(429, "too much text is waiting; try again soon")
        self._jobs[job := Job(Priority.of(len(segments)))] = segments
        try:
            return await self._in_thread(lambda: work(self._ready(languages), job))
        finally:
            job.cancel()
            del self._jobs[job]

    def translate_ahead(self, languages: Languages, segments: Sequence[Segment]) -> None:
        """While nothing more urgent waits. The latest call comes first."""
        fitting = [each for each in segments[:MAX_RESULTS] if len(each.text) <= MAX_CHARACTERS]
        for start in reversed(range(0, len(fitting), AHEAD_AT_ONCE)):
            self._ahead.appendleft((languages, fitting[start : start + AHEAD_AT_ONCE]))
        self._background.submit(self._work_ahead)

    async def read(self, languages: Languages, work: Callable[[Memory], Result]) -> Result:
        return await self._in_thread(lambda: work(self.translator(languages).memory))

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

    async def _in_thread(self, work: Callable[[], Result]) -> Result:
        if self._requests >= MAX_REQUESTS:
            raise RefusalError(429, "too many requests are waiting; try again soon")
        self._requests += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(work))
        finally:
            self._requests -= 1

    def _ready(self, languages: Languages) -> Translator:
        self._forget_erased()
        return self.translator(languages)

    def _keep_tuned(self, translator: Translator, model: Path | None) -> None:
        """To that trained model, or to none, and then to each that takes its place."""
        self._attempt(partial(translator.tune, self._tuning_job))
        while not self._is_closed.wait(LOOK_FOR_MODEL):
            with suppress(SartorError):  # the store is gone, which each request is told
                if (latest := translator.trained_model) != model:
                    model = latest
                    self._attempt(translator.prepare)
                    self._attempt(partial(translator.tune, self._tuning_job))

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            if not self._is_closed.is_set():
                log_failure(error)

    def _work_ahead(self) -> None:
        while self._ahead and not self._is_closed.is_set():
            with suppress(Exception):  # a client is told when it asks for those segments
                languages, segments = self._ahead.popleft()
                self.translate_now(languages, segments, self._background_job)

    def _forget_erased(self) -> None:
        if (erasures := self.memory.erasures) != self._erasures:
            self.forget_results()
            self._erasures = erasures
            self.memory.tidy_cache()

    def _list_pairs(self) -> None:
        pairs = [*self.language_pairs, *self.memory.language_pairs()]
        self.language_pairs = list(dict.fromkeys(pairs))

    def _follow(self, files: FileFollower) -> None:
        while not self._is_closed.wait(files.pause):
            try:
                for change in files.changes():
                    change()
                with suppress(SartorError):  # the store is gone, which each request is told
                    self._list_pairs()
                    self._forget_erased()
            except Exception as error:
                log_failure(error)


def _is_over(segments: Sequence[Segment], requests: int) -> bool:
    """Whether they are more than so many requests may have."""
    characters = sum(len(each.text) + len(each.context) for each in segments)
    return len(segments) > requests * MAX_SEGMENTS or characters > requests * MAX_CHARACTERS
