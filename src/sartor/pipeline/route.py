"""What the stages draw on, for one pair of languages. Each part is made when it is first needed."""

import copy
import logging
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from sartor.cache import digest, read_entry, write_entry
from sartor.engines.loading import grammar_as_engine, load_engine
from sartor.engines.memory_grammar import MIN_PAIRS, Bar, MemoryGrammar
from sartor.engines.model_folder import read_manifest
from sartor.engines.protocol import Depth, Engine
from sartor.errors import NoModelError
from sartor.memory.examples import select_matches
from sartor.memory.glossary import Glossary
from sartor.memory.matches import Match, Neighbours
from sartor.memory.memory import Memory
from sartor.memory.origins import CORRECTIONS
from sartor.memory.splitting import fingerprints_of
from sartor.memory.style import MemoryStyle
from sartor.pipeline.configuration import Configuration
from sartor.pipeline.effort import Effort
from sartor.pipeline.estimator import Estimator
from sartor.pipeline.settings import Settings
from sartor.text.address.formality import Formality, formality_of
from sartor.text.inline.masking import Finder, Pair
from sartor.text.inline.protection import Protection
from sartor.text.qa.evidence import PairEvidence
from sartor.text.qa.pairs import Defect, plain_defect
from sartor.text.segmentation import Sentence
from sartor.text.terms.term import Term

if TYPE_CHECKING:
    from sartor.engines.hiero.model import Model

log = logging.getLogger(__name__)

Part = TypeVar("Part")

CLOSE = 0.7  # the similarity from which a match sets a sentence's address


class Route:
    """Threads share it. A recipe's subclass, in `research`, finds matches in other ways."""

    def __init__(self, memory: Memory, configuration: Configuration, bar: Bar | None) -> None:
        self.memory, self.configuration, self.languages = memory, configuration, memory.languages
        self.grammar = MemoryGrammar(memory, waits=configuration.waits_for_grammar, bar=bar)
        self.style = MemoryStyle(memory if configuration.adapt else None)
        self.chosen_effort = Effort.named(configuration.effort)
        self._parts: dict[object, Any] = {}
        self._given_settings: Settings | None = None
        self._making = threading.RLock()

    def nearest(self, neighbours: Neighbours, count: int) -> list[Match]:
        return neighbours.best(count)

    def select(self, sentence: Sentence, neighbours: Neighbours) -> list[Match]:
        """The pairs to learn from, the most useful first."""
        effort = self.chosen_effort
        return select_matches(neighbours, effort.examples, effort.min_coverage, self.is_sound)

    def is_sound(self, match: Match) -> bool:
        return match.origin == CORRECTIONS or not self.defect_of(match)

    def defect_of(self, match: Match) -> Defect | None:
        """The grammar has judged each of its pairs by all the others."""
        pair, model = Pair(match.source, match.target), self.current_grammar
        if model and match.origin != CORRECTIONS:
            if suspicion := model.suspicion_of(pair):
                return suspicion.defect
            if model.has(fingerprints_of([pair]))[0]:
                return None
        return plain_defect(pair, self.languages)

    def evidence(self, pair: Pair) -> PairEvidence | None:
        """For a masked one, if there is a grammar."""
        return model.evidence(pair) if (model := self.current_grammar) else None

    def terms_in(self, text: str) -> list[Term]:
        """The glossary's, and then those that corrections have chosen."""
        if not self.configuration.adapt:
            return self.glossary.terms_in(text)
        return self.memory.choices.terms_in(text, self.glossary)

    def formality(self, matches: Sequence[Match]) -> Formality | None:
        """The user's; or that of a close match, which may be a correction; or the memory's."""
        close = (Pair(m.source, m.target) for m in matches[:1] if m.similarity >= CLOSE)
        own = next((formality_of(pair, self.languages) for pair in close), None)
        return self.configuration.formality or own or self.style.formality()

    @property
    def glossary(self) -> Glossary:
        return self.memory.glossary.over(self.configuration.glossary)

    @property
    def protection(self) -> Protection:
        return Protection(self.configuration.protect, self.glossary.untranslatable)

    @property
    def finders(self) -> list[Finder]:
        """Of what is masked beside the codes, in a sentence and in its examples alike."""
        return [self.engine.unreadable, self.protection.spans]

    @property
    def model(self) -> Engine:
        """The one that was named, or the default."""
        given = self.configuration
        if isinstance(model := given.model, Engine):
            return model
        name = model
        return self.once(
            "model", lambda: load_engine(name, self.memory, given.device, given.precision)
        )

    @property
    def engine(self) -> Engine:
        return self.once("engine", self._engine)

    @property
    def batch_factor(self) -> int:
        """The engine's, once that is loaded."""
        return self.engine.batch_factor if "engine" in self._parts else 1

    @property
    def adapts(self) -> bool:
        return self.engine.capabilities.adapts and self.configuration.adapt

    @property
    def uses_grammar(self) -> bool:
        return self.adapts and self.configuration.recipe.uses_grammar

    @property
    def current_grammar(self) -> "Model | None":
        """The engine's own, or else the memory's. Asking loads no neural model."""
        given = self.configuration
        if self._has_own_grammar:
            return self.engine.grammar
        return self.grammar.usable() if given.adapt and given.recipe.uses_grammar else None

    @property
    def effort(self) -> Effort:
        """The chosen one, as it suits the recipe and the engine."""
        if self.configuration.recipe.tunes_all_weights:
            return Effort(settings=Settings(Depth.FULL))
        able, own = self.engine.capabilities, self.chosen_effort
        return own.for_fine_tuned() if able.is_fine_tuned else own if able.adapts else Effort()

    @property
    def magnitude(self) -> int:
        """Of the memory's size, as a power of four. What is fitted to the memory lasts for one."""
        return (len(self.memory).bit_length() + 1) // 2

    @property
    def is_tuned(self) -> bool:
        """To this memory, in this run or an earlier one."""
        return self._tuned is not None

    @property
    def settings(self) -> Settings:
        if given := self._given_settings:
            return given
        return tuned[0] if (tuned := self._tuned) else self.effort.settings

    @property
    def estimator(self) -> Estimator:
        return tuned[1] if (tuned := self._tuned) else Estimator.default()

    def keep(self, settings: Settings, estimator: Estimator) -> None:
        self._parts["tuned", self.magnitude] = settings, estimator
        if entry := self._tuned_entry():
            write_entry(entry, [settings, estimator])

    @property
    def fitted(self) -> dict[object, Any]:
        """All that has been found for the memory at its present size."""
        keys = (("calibration", self.magnitude), ("tuned", self.magnitude))
        return {key: self._parts[key] for key in keys if key in self._parts}

    def adopt(self, fitted: dict[object, Any], grammar: "Model | None") -> None:
        """What a route on another machine has made of the same pairs."""
        self._parts |= fitted
        self.grammar.adopt(grammar)

    def with_settings(self, settings: Settings) -> "Route":
        route = copy.copy(self)
        route._given_settings = settings
        return route

    def for_part(self, memory: Memory) -> "Route":
        """For some of the same pairs. It shares the model, and what has been found about that."""
        route = copy.copy(self)
        route.memory, route.grammar = memory, self.grammar.for_part(memory)
        route._parts = self._parts | {"engine": self.engine.following(memory)}
        return route

    def once(self, key: object, make: Callable[[], Part]) -> Part:
        """Only those who need a part of this very route wait while it is made."""
        if key not in self._parts:
            with self._making:
                if key not in self._parts:
                    self._parts[key] = make()
        part: Part = self._parts[key]
        return part

    @property
    def _tuned(self) -> tuple[Settings, Estimator] | None:
        def read() -> tuple[Settings, Estimator] | None:
            stored = (entry := self._tuned_entry()) and read_entry(entry)
            return (Settings.from_json(stored[0]), Estimator(*stored[1])) if stored else None

        return self.once(("tuned", self.magnitude), read)

    def _tuned_entry(self) -> str | None:
        given, engine, effort = self.configuration, self.engine, self.effort
        if not given.adapt or not (folder := self.memory.cache_folder):
            return None
        model = engine.name if engine.grammar else engine.fingerprint  # a grammar's is never still
        defaults = Estimator.default(), engine.method
        grounds = effort, given.beam, given.recipe, defaults
        return f"tuned-{digest([model, folder, self.magnitude, grounds])}"

    @cached_property
    def _has_own_grammar(self) -> bool:
        if isinstance(model := self.configuration.model, Engine):
            return not model.capabilities.adapts
        return (manifest := read_manifest(model)) is not None and manifest.kind == "hiero"

    def _engine(self) -> Engine:
        """Where no default model can be had, a large enough memory translates by itself."""
        given = self.configuration
        try:
            engine = self.model
        except NoModelError as error:
            if not (given.adapt and given.recipe.is_default and len(self.memory) >= MIN_PAIRS):
                raise
            log.warning("%s. Translating with the memory's grammar alone", error)
            engine = grammar_as_engine(self.grammar, self.memory)
        return engine.following(self.memory) if given.adapt else engine
