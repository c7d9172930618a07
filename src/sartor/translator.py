"""The library's way in. `pipeline/translate.py` shows what becomes of a segment."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any

from sartor.distribution.distributor import Distributor
from sartor.engines.calls import Coroutine, Outcome
from sartor.engines.memory_grammar import Bar
from sartor.engines.model_folder import read_manifest
from sartor.engines.protocol import Engine, Request
from sartor.engines.store_model import ModelChoice
from sartor.errors import SartorError
from sartor.formats.corpora.units import ReadOptions
from sartor.formats.patterns import read_patterns
from sartor.memory.glossary import Glossary
from sartor.memory.memory import Memory, PathName
from sartor.pipeline.alternatives import WordAlternative, other_translations, other_words
from sartor.pipeline.calibration import calibration_of
from sartor.pipeline.completion import Session, Sessions, complete
from sartor.pipeline.configuration import Configuration
from sartor.pipeline.result_cache import ResultCache
from sartor.pipeline.route import Route
from sartor.pipeline.translate import WINDOW, translate
from sartor.pipeline.tuning import tune
from sartor.pipeline.values import Segment, Translation
from sartor.research.recipe import Recipe
from sartor.research.route import RecipeRoute
from sartor.runtime.jobs import SHORT, Job, Priority
from sartor.runtime.pool import MAX_WORKERS, scheduler_for
from sartor.runtime.scheduler import Scheduler
from sartor.text.address.formality import Formality, refuse_unknown_formality
from sartor.text.inline.protection import checked
from sartor.text.languages import Language
from sartor.text.limits import refuse_unfit
from sartor.text.terms.term import Term

MAX_BEAM = 16
MAX_WINDOW = 1024  # segments


class Translator:
    """Translates as its memory does. The model is loaded when a sentence first needs it.

    Threads may share it. A pickle holds its configuration, and the names of its memory's files.
    """

    def __init__(
        self,
        memory: Memory | PathName | None = None,
        *,
        source: str | Language | None = None,
        target: str | Language | None = None,
        model: PathName | Engine | None = None,
        glossary: Glossary | PathName | None = None,
        adapt: bool = True,
        effort: str = "normal",
        recipe: Recipe | str = "default",
        beam: int = 1,
        device: str | None = None,
        precision: str | None = None,
        workers: int | None = None,
        protect: PathName | Iterable[str] = (),
        formality: Formality | None = None,
        waits_for_grammar: bool = True,
        uses_trained: bool = True,
        cluster: str | None = None,
        bar: Bar | None = None,
    ) -> None:
        if not 1 <= beam <= MAX_BEAM:
            raise SartorError(f"the beam must be from 1 to {MAX_BEAM}")
        if not 0 <= (workers or 0) <= MAX_WORKERS:
            raise SartorError(f"there can be up to {MAX_WORKERS} workers")
        manifest, recipe = (
            read_manifest(model),
            Recipe(recipe) if isinstance(recipe, str) else recipe,
        )
        if not isinstance(memory, Memory):
            source, target = languages_for(model, source, target)
            memory = Memory(*[memory] if memory else [], source=source, target=target)
        self.memory = memory.between(source, target)
        self.languages = self.memory.languages
        if manifest:
            manifest.refuse_other_uses(str(model), self.memory)
            if manifest.kind == "hiero" and not recipe.is_default:
                raise SartorError(f"{model}: a grammar draws on all pairs, and takes no recipe")
        refuse_unknown_formality(formality, self.languages[1])
        if not isinstance(glossary, Glossary):
            paths = [Path(glossary)] if glossary else []
            glossary = Glossary.read(paths, ReadOptions(*self.languages))
        if isinstance(protect, str | PathLike):
            protect = read_patterns(Path(protect))
        self.configuration = Configuration(
            model,
            glossary,
            adapt,
            effort,
            recipe,
            beam,
            device,
            precision,
            workers,
            waits_for_grammar,
            tuple(map(checked, protect)),
            formality,
            uses_trained,
            cluster,
        )
        self._distributor = Distributor(self.configuration)
        self._bar, self._switching = bar, threading.Lock()
        self._latest = self._route_with(model), Sessions(self.memory)
        # The papers' recipes start from a general model.
        may_choose = uses_trained and adapt and recipe.is_default_but_for_grammar
        self._choice = (
            ModelChoice(self.memory, model)
            if may_choose and not isinstance(model, Engine)
            else None
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _configured, (self.memory.opener(), self.configuration)

    @property
    def engine(self) -> Engine:
        return self._route.model

    @property
    def trained_model(self) -> Path | None:
        """The folder of the model that was trained for the memory's store, while that is used."""
        return trained.folder if self._choice and (trained := self._choice.current()) else None

    def with_memory(self, memory: Memory | None, recipe: Recipe | None = None) -> "Translator":
        """Another that shares this one's model. With no memory, it has no glossary either.

        A store's model is shared only with a memory that has all that it has learnt.
        """
        own = replace(self.configuration, waits_for_grammar=True)
        if not (trained := self._choice and self._choice.current()):
            own = replace(own, model=self.engine)
        elif memory is None:
            own = replace(own, model=trained.base.name)
        if memory is None:
            own = replace(own, glossary=Glossary(), recipe=Recipe())
        source, target = self.languages
        options: dict[str, Any] = vars(own) | {"recipe": recipe or own.recipe, "bar": self._bar}
        other = Translator(memory, source=source, target=target, **options)
        if memory is not None and self._choice and other._choice:
            other._choice.notice = self._choice.notice
        return other

    def prepare(self) -> None:
        """Do what a first job would wait for: load the model and grammar, and tune itself."""
        route = self._route
        calibration_of(route)
        call = route.engine.call(route.engine.generate, Request("", depth=route.settings.depth))
        self._scheduler.warm_up(call)
        if route.uses_grammar:
            route.grammar.usable()
        if self.configuration.waits_for_grammar:
            self.tune()
        self._advise()

    def tune(self, job: Job | None = None) -> None:
        """To this memory and model, unless that has been done. A large job does it by itself."""
        tune(self._route, partial(self._scheduler.run, job=job or Job(Priority.BULK)))

    def terms_in(self, text: str) -> list[Term]:
        """Those that a translation is held to: the glossary's, and those of corrections."""
        return self._route.terms_in(text)

    def translate(self, text: str, context: str = "") -> Translation:
        return next(self.translate_all([Segment(text, context)]))

    def complete(self, text: str | Segment, prefix: str, job: Job | None = None) -> Translation:
        """A translation that starts with the prefix, which may end in the middle of a word."""
        refuse_unfit(prefix)
        return self._run(text, lambda session, route: complete(session, prefix, route), job)

    def alternatives(
        self, text: str | Segment, count: int = 3, job: Job | None = None
    ) -> list[Translation]:
        """Up to so many that differ clearly from the usual one, and from each other."""
        return self._run(
            text, lambda session, route: other_translations(session, count, route), job
        )

    def alternatives_at(
        self, text: str | Segment, translation: str, place: int, job: Job | None = None
    ) -> list[WordAlternative]:
        """Other words for the one at that character of a translation, the likeliest first."""
        refuse_unfit(translation)
        return self._run(text, lambda own, route: other_words(own, translation, place, route), job)

    def translate_all(
        self,
        segments: Iterable[str | Segment],
        cache: ResultCache | None = None,
        job: Job | None = None,
    ) -> Iterator[Translation]:
        """One result for each segment, in order, and far faster than one at a time.

        A sentence that is in the `cache`, or repeats an earlier one, is not translated again.
        """
        if isinstance(segments, str):
            raise TypeError("translate_all takes many segments; for one, call translate")
        job = job or Job(Priority.of(len(segments) if isinstance(segments, Sized) else None))
        cache, pending = cache or ResultCache(), map(_as_segment, segments)

        def translate_window(route: Route, _: Sessions) -> dict[Segment, Translation]:
            ways = {segment: translate(segment, route, cache) for segment in window}
            return dict(zip(ways, self._scheduler.run(list(ways.values()), job), strict=True))

        size, done, work = WINDOW, 0, 0  # the first results should come soon
        ahead: list[Segment] = []
        while ahead := [*ahead, *islice(pending, (MAX_WINDOW if done else size) - len(ahead))]:
            window = ahead[:size]
            if self._is_worth_tuning(window):
                self.tune(job)
            # A job whose end is not in sight is taken to go on for as long again.
            to_come = work / max(1, done) * len(ahead) + work * (len(ahead) == MAX_WINDOW)
            is_bulk = job.priority is not Priority.INTERACTIVE
            if is_bulk and self._distributor.is_worthwhile(self._route, len(ahead), to_come):
                rest = chain(ahead, pending)
                yield from self._distributor.translate_all(rest, lambda: self._route, cache, job)
                return
            known, results = len(cache.results), self._with_one_model(translate_window)
            ahead, done, work = ahead[size:], done + len(window), work + len(cache.results) - known
            if sum(each.origin == "adapted" for each in results.values()) > SHORT:
                self._advise()
            yield from (results[segment].copy() for segment in window)
            # Workers stand idle during a window's last retries, so there should be few windows.
            size = min(MAX_WINDOW, WINDOW * max(self._scheduler.workers, self._route.batch_factor))

    @property
    def _scheduler(self) -> Scheduler:
        """Of this machine. With a cluster, the number of workers is the cluster's."""
        given = self.configuration
        return scheduler_for(None if given.cluster else given.workers)

    @property
    def _route(self) -> Route:
        return self._current()[0]

    def _current(self) -> tuple[Route, Sessions]:
        """Another model gets another route, so nothing that was made for the old one stays."""
        with self._switching:
            model, old = self.trained_model or self.configuration.model, self._latest[0]
            if model != old.configuration.model:
                self._latest = (route := self._route_with(model)), Sessions(self.memory)
                route.grammar = old.grammar
            return self._latest

    def _route_with(self, model: PathName | Engine | None) -> Route:
        given = replace(self.configuration, model=model)
        return (Route if given.recipe.is_default else RecipeRoute)(self.memory, given, self._bar)

    def _with_one_model(self, work: Callable[[Route, Sessions], Outcome]) -> Outcome:
        """If the model changes meanwhile, the work is done again: the old one may be erased."""
        while True:
            route, sessions = self._current()
            try:
                outcome = work(route, sessions)
            except SartorError:
                if route is self._route:
                    raise
            else:
                if route is self._route:
                    return outcome

    def _advise(self) -> None:
        if self._choice and self._route.adapts:
            self._choice.advise()

    def _is_worth_tuning(self, window: list[Segment]) -> bool:
        """A server tunes in the background, a study wants scores, exact matches need no model."""
        given = self.configuration
        is_large = len(window) >= WINDOW and given.waits_for_grammar and given.recipe.is_default
        return is_large and not all(self.memory.exact(segment.text) for segment in window)

    def _run(
        self,
        text: str | Segment,
        way: Callable[[Session, Route], Coroutine[Outcome]],
        job: Job | None,
    ) -> Outcome:
        def work(route: Route, sessions: Sessions) -> Outcome:
            ways = [way(sessions.of(_as_segment(text)), route)]
            return self._scheduler.run(ways, job or Job(Priority.INTERACTIVE))[0]

        return self._with_one_model(work)


def _as_segment(text: str | Segment) -> Segment:
    return Segment(text) if isinstance(text, str) else text._replace(flags=tuple(text.flags))


def languages_for(
    model: object, source: str | Language | None, target: str | Language | None
) -> tuple[str | Language | None, str | Language | None]:
    """Where one is not given, that of a model that Sartor has trained."""
    own = manifest.languages if (manifest := read_manifest(model)) else (None, None)
    return source or own[0], target or own[1]


def _configured(open_memory: Callable[[], Memory], configuration: Configuration) -> Translator:
    return Translator(open_memory(), **vars(configuration))
