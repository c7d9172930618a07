"""The one way through: split, mask, retrieve, select, adapt, decode, check, unmask."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import regex

from sartor.engines.memory_grammar import MIN_PAIRS, Bar, MemoryGrammar
from sartor.engines.model_folder import read_manifest
from sartor.engines.protocol import Engine, Judge, Learner
from sartor.errors import NoModelError, SartorError
from sartor.formats.corpora.units import ReadOptions
from sartor.memory.glossary import Glossary
from sartor.memory.matches import Match, Neighbours
from sartor.memory.memory import Memory, PathName
from sartor.memory.style import MemoryStyle
from sartor.pipeline.attempts import Attempts, Task
from sartor.pipeline.calibration import Calibration
from sartor.pipeline.effort import NORMAL, Effort
from sartor.pipeline.plan import Part, Plan, Translation
from sartor.pipeline.result_cache import ResultCache
from sartor.research.recipe import Recipe
from sartor.research.selector import Selector
from sartor.runtime import jobs
from sartor.text.inline import accelerators, icu
from sartor.text.inline.escapes import escape_stored
from sartor.text.inline.exact import carry_over, placeholder_issues
from sartor.text.inline.masking import Pair, mask
from sartor.text.inline.names import with_names_translated
from sartor.text.inline.syntaxes import flags_like, select
from sartor.text.languages import Language
from sartor.text.numbers import localise
from sartor.text.qa.checks import missing_terms
from sartor.text.segmentation import split
from sartor.text.wrapping import unwrap

log = logging.getLogger(__name__)

MAX_BEAM = 16
CHUNK = 128  # segments in hand at a time
REPORTED_MATCHES = 3
DRAFTS = 16
PAIRS_A_NAME = 8  # that are searched for its translation


class Segment(NamedTuple):
    text: str
    context: str = ""  # such as a PO file's msgctxt: decides between stored translations
    is_prose: bool = False  # then `&` and `_` mark no accelerators, and line breaks are meant
    flags: tuple[str, ...] = ()  # as in a PO file, such as `c-format`: they select syntaxes


class Translator:
    """Translates as its memory does. The model is loaded when a sentence first needs it."""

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
        waits_for_grammar: bool = True,
        has_helpers: bool = False,
        bar: Bar | None = None,
    ) -> None:
        if not 1 <= beam <= MAX_BEAM:
            raise SartorError(f"the beam must be from 1 to {MAX_BEAM}")
        self._manifest = read_manifest(model)
        if self._manifest and not isinstance(memory, Memory):
            source, target = (
                source or self._manifest.languages[0],
                target or self._manifest.languages[1],
            )
        if not isinstance(memory, Memory):
            memory = Memory(*[memory] if memory else [], source=source, target=target)
        self.memory = memory.between(source, target)
        self.languages = self.memory.languages
        if self._manifest:
            self._manifest.refuse_other_uses(str(model), self.memory)
        if not isinstance(glossary, Glossary):
            glossary = Glossary.read(
                [Path(glossary)] if glossary else [], ReadOptions(*self.languages)
            )
        self.glossary = glossary
        self._calibration = Calibration(self.memory, glossary)
        self.adapt, self.effort, self.beam = adapt, effort, beam
        self.recipe = Recipe(recipe) if isinstance(recipe, str) else recipe
        if self._manifest and self._manifest.kind == "hiero" and self.recipe != Recipe():
            raise SartorError(f"{model}: a grammar draws on all pairs, and takes no recipe")
        self._grammar = MemoryGrammar(self.memory, waits=waits_for_grammar, bar=bar)
        self._bar, self._has_helpers = bar, has_helpers and not self.recipe.is_dense
        self._selector = Selector(
            self.memory, self.recipe, Effort.named(effort), lambda: self.engine, self._grammar
        )
        self._model, self._device, self._precision = model, device, precision

    @cached_property
    def engine(self) -> Engine:
        if not isinstance(self._model, str | PathLike | None):
            return self._model
        # Each engine's libraries take long to import.
        if self._model and self._manifest and self._manifest.kind == "hiero":
            from sartor.engines.hiero import engine as hiero

            return hiero.load_engine(Path(self._model), self._manifest, self.memory)
        from sartor.engines.neural.helpers import hire_helpers
        from sartor.engines.neural.loading import load_engine

        engine = load_engine(self._model, self.languages, self._device, self._precision)
        if self._has_helpers:
            hire_helpers(engine, self.languages)
        return engine

    @cached_property
    def _engine_or_grammar(self) -> Engine:
        """Where no default model can be had, a large enough memory translates by itself."""
        try:
            return self.engine
        except NoModelError as error:
            if not (self.adapt and self.recipe == Recipe() and len(self.memory) >= MIN_PAIRS):
                raise
            log.warning("%s. Translating with the memory's grammar alone", error)
        from sartor.engines.hiero.engine import HieroEngine

        grammar = self._grammar.current()
        return HieroEngine(
            "the memory's grammar", grammar, "", self.languages, self.memory, is_own=True
        )

    def with_memory(self, memory: Memory | None, recipe: Recipe | None = None) -> "Translator":
        """Another that shares this one's model. With no memory, it has no glossary either."""
        source, target = self.languages
        return Translator(
            memory,
            source=source,
            target=target,
            model=self.engine,
            glossary=None if memory is None else self.glossary,
            adapt=self.adapt,
            effort=self.effort,
            recipe=Recipe() if memory is None else recipe or self.recipe,
            beam=self.beam,
            bar=self._bar,
        )

    def prepare(self) -> None:
        """Do what the first sentence would wait for: load the model and grammar, check the step."""
        self._calibrate()
        if self._uses_grammar:
            self._grammar.prepare()

    def translate(self, text: str, context: str = "") -> Translation:
        return next(self.translate_all([Segment(text, context)]))

    def translate_all(
        self, segments: Iterable[str | Segment], cache: ResultCache | None = None
    ) -> Iterator[Translation]:
        """One result for each segment, in order, and far faster than one at a time.

        A sentence that is in the `cache`, or repeats an earlier one, is not translated again.
        """
        if isinstance(segments, str):
            raise TypeError("translate_all takes many segments; for one, call translate")
        cache = cache or ResultCache()
        pending = (Segment(each) if isinstance(each, str) else each for each in segments)
        while chunk := list(islice(pending, CHUNK)):
            plans = self.begin(chunk, cache)
            jobs.complete([job for plan in plans for job in plan.jobs])
            yield from (plan.assemble() for plan in plans)

    def begin(self, segments: Sequence[Segment], cache: ResultCache) -> list[Plan]:
        """Does all that comes before the engine's turn. The rest is left in the plans' jobs."""
        waiting: list[tuple[Part, Task]] = []
        plans = {segment: self._plan(segment, waiting) for segment in dict.fromkeys(segments)}
        if waiting:
            tasks = self._with_hypotheses([task for _, task in waiting])
            if any(task.matches or task.terms for task in tasks):
                self._calibrate()
            begun = jobs.begin(tasks, self._attempts, cache)
            for (part, _), job in zip(waiting, begun, strict=True):
                part.job = job
        return [plans[segment] for segment in segments]

    def _with_hypotheses(self, tasks: list[Task]) -> list[Task]:
        if not self._uses_grammar:
            return tasks
        texts = [mask(task.sentence, [self._engine_or_grammar.unreadable]).text for task in tasks]
        best = {
            text: task.matches[0] for text, task in zip(texts, tasks, strict=True) if task.matches
        }
        found = self._grammar.hypotheses(list(best), list(best.values()), DRAFTS)
        hypotheses = dict(zip(best, found, strict=True))
        return [
            task._replace(hypotheses=hypotheses[text]) if task.matches else task
            for text, task in zip(texts, tasks, strict=True)
        ]

    def _plan(self, segment: Segment, waiting: list[tuple[Part, Task]]) -> Plan:
        """Settle what the memory can, and add the other sentences to `waiting`."""
        whole, neighbours = self._look_up(segment)
        if whole.origin == "memory":
            return Plan(whole, self.languages)
        flags = segment.flags or flags_like(segment.text, (each.target for each in whole.matches))
        text, plan = segment.text, Plan(whole, self.languages, select(tuple(flags)))
        if not segment.is_prose:
            text, plan.accelerator = accelerators.remove(text, plan.syntaxes)
            text, plan.layouts = unwrap(text, plan.syntaxes)
        plan.between, sentences = split(text, self.languages[0], plan.syntaxes)
        for sentence in sentences:
            result, near = Translation(text, text, "unchanged"), neighbours
            if sentence.text != segment.text:
                result, near = self._look_up(segment._replace(text=sentence.text))
            plan.parts.append(Part(result))
            if result.origin == "memory":
                continue
            has_words = regex.search(r"\p{L}", sentence.prose)
            matches = self._selector.select(sentence, near) if self.adapt and has_words else []
            if self.adapt:
                sentence = with_names_translated(sentence, partial(self._pairs_with, matches))
            if has_words:
                terms = self.glossary.terms_in(sentence.prose)
                waiting.append((plan.parts[-1], Task(sentence, matches, terms)))
            else:
                result.translation = localise(sentence, self.languages)
        for message in icu.find_messages(segment.text) if sentences else ():
            branches = [self._plan(Segment(each), waiting) for each in message.branches]
            plan.messages.append((message, branches))
        return plan

    def _pairs_with(self, matches: Sequence[Match], name: str) -> list[Pair]:
        found = [match for match in matches if name in match.source] or [
            match
            for match in self.memory.neighbours(name, broad=True).best(PAIRS_A_NAME)
            if name in match.source
        ]
        return [Pair(match.source, match.target) for match in found]

    def _look_up(self, segment: Segment) -> tuple[Translation, Neighbours]:
        """The stored translation if there is one, or else the text itself."""
        text = segment.text
        neighbours = self.memory.neighbours(text, context=segment.context, broad=self.adapt)
        matches = neighbours.best(REPORTED_MATCHES)
        for match in matches:
            if match.similarity == 1 and (stored := carry_over(match.source, match.target, text)):
                syntaxes = select(tuple(segment.flags))
                stored = escape_stored(stored, text, syntaxes)
                warnings = placeholder_issues(text, stored, syntaxes)
                warnings += (f.message for f in missing_terms(self.glossary.terms_in(text), stored))
                return Translation(text, stored, "memory", warnings, matches), neighbours
        if self.recipe.similarity != "levenshtein" and text.strip():
            matches = self._selector.nearest(neighbours, REPORTED_MATCHES)
        return Translation(text, text, "unchanged", [], matches), neighbours

    @cached_property
    def _attempts(self) -> Attempts:
        engine = self._engine_or_grammar
        if self.adapt and isinstance(engine, Learner):
            engine = engine.following(self.memory)
        effort = NORMAL
        if isinstance(engine, Judge) and not self.recipe.is_dense:
            effort = self._selector.effort
            effort = effort.for_fine_tuned() if engine.is_fine_tuned else effort
        style = MemoryStyle(self.memory if self.adapt else None)
        return Attempts(engine, self.languages, self.beam, self.recipe.is_dense, effort, style)

    @property
    def _tunes(self) -> bool:
        return isinstance(self._engine_or_grammar, Judge) and self.adapt

    @property
    def _uses_grammar(self) -> bool:
        return self.recipe.uses_grammar and self._tunes

    def _calibrate(self) -> None:
        if self._tunes and not self.recipe.is_dense:
            self._attempts.step_scale = self._calibration.step_scale(self._attempts)
