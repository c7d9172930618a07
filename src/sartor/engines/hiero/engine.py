"""The model behind the pipeline's `Engine` interface."""

import logging
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from sartor.cache import digest
from sartor.engines.calls import Rows, at_once
from sartor.engines.hiero import storage
from sartor.engines.hiero.alignment.aligner import links_by_pair
from sartor.engines.hiero.following import Follower, is_made_from
from sartor.engines.hiero.kernels import in_threads, share_of_cores
from sartor.engines.hiero.learning import Tokenised
from sartor.engines.hiero.model import Model
from sartor.engines.hiero.tokens import find_reserved, spans_of, tokenise
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.engines.model_folder import Manifest
from sartor.engines.protocol import Capabilities, Engine, Hypothesis, Output, Request
from sartor.errors import SartorError
from sartor.memory.memory import Memory
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import Link, Links
from sartor.text.languages import Languages
from sartor.text.numbers import reconcile
from sartor.text.prefixes import rest_after
from sartor.text.words import Span, words

log = logging.getLogger(__name__)

ALTERNATIVES = 5  # for each unit of a beam over 1; translations here differ by single words
HYPOTHESES = 12  # that show how sure a translation is
COMPLETIONS = 200  # translations among which a prefix is sought


def load_hiero(folder: Path, manifest: Manifest, memory: Memory) -> "HieroEngine":
    model = storage.load(folder, manifest)
    return HieroEngine(
        str(folder), model, storage.fingerprint(folder, manifest), manifest.languages, memory
    )


def _without_memory(
    name: str, model: Model, fingerprint: str, languages: Languages
) -> "HieroEngine":
    memory = Memory(source=languages[0], target=languages[1])
    return HieroEngine(name, model, fingerprint, languages, memory)


def _omissions(model: Model, pair: Pair) -> list[str]:
    """Names the word whose usual translations are missed most."""
    found = model.evidence(pair)[0].values()
    named = [(each.log_ratio, pair.source[slice(*each.span)]) for each in found]
    return [f"“{word}” may be left out" for _, word in sorted(named) if word.isalpha()][:1]


@dataclass(eq=False)
class HieroEngine(Engine):
    """It has no use for a request's examples: it draws on all the pairs for every sentence.

    If it was made from `memory`, it never draws on a pair that this has lost or may not see.
    """

    name: str
    trained: Model
    trained_fingerprint: str
    languages: Languages
    memory: Memory
    learns: bool = False  # also the pairs of `memory` that it was not trained on
    is_own: bool = False  # known to be made from `memory`

    def __post_init__(self) -> None:
        self.capabilities = Capabilities(aligns=True, takes_prefix=True)
        self.seen = self.trained.seen
        self._updating = threading.Lock()
        self._latest: tuple[object, Model, str] | None = None  # for that revision of the memory

    def __reduce__(self) -> tuple[Any, ...]:
        """As it is now, and without its memory."""
        return _without_memory, (self.name, *self._current(), self.languages)

    def following(self, memory: Memory) -> "HieroEngine":
        # A memory with no files says nothing of what is withheld, so that stays as it is.
        trained = self.trained if memory.paths else self._current()[0]
        return replace(self, trained=trained, memory=memory, learns=True)

    @property
    def fingerprint(self) -> str:
        """The same in a later run, if the folder and the pairs are."""
        return self._current()[1]

    @property
    def grammar(self) -> Model:
        return self._current()[0]

    def generate(self, waiting: Rows, share: float) -> Iterator[Rows]:
        return at_once(waiting, partial(self._translate, share))

    def _translate(self, share: float, requests: Sequence[Request]) -> Iterator[list[Output]]:
        model, _ = self._current()

        def translate(request: Request) -> list[Output]:
            reading = model.reader.read(request.text)
            count = 1 if request.beam == 1 else ALTERNATIVES * request.beam
            new = [f"“{word}” is new to the model, and left as it is" for word in reading.unknown]
            if request.prefix or request.rank:
                work = request.kept.work if request.kept else {}
                if (key := (request.text, id(model))) not in work:
                    work[key] = model.translate(reading, COMPLETIONS, COMPLETIONS)
                return [Output(self._continued(request, [each.text for each in work[key]]))]
            found = model.translate(reading, max(count, HYPOTHESES))
            hypotheses = tuple(Hypothesis((each.text,), each.posterior) for each in found)
            return [
                Output(
                    reconcile(request.text, text, self.languages, is_copied=True).text,
                    warnings=new + _omissions(model, Pair(request.text, text)) if dropped else new,
                    hypotheses=hypotheses,
                )
                for text, dropped, _ in found[:count]
            ]

        return in_threads(translate, requests, share_of_cores(share, len(requests)))

    def _continued(self, request: Request, translations: list[str]) -> str:
        """By the translation that starts most like the prefix, as in Barrachina et al. (2009)."""
        rests = sorted(
            (rest_after(request.prefix, text) for text in translations), key=lambda each: each.edits
        )
        by_word = {tuple(words(rest.text)[:1]): rest.text for rest in reversed(rests)}
        ranked = list(dict.fromkeys(by_word[tuple(words(rest.text)[:1])] for rest in rests))
        text = request.prefix + ranked[min(request.rank, len(ranked) - 1)]
        return reconcile(request.text, text, self.languages, is_copied=True).text

    def align(self, waiting: Rows, share: float) -> Iterator[Rows]:
        return at_once(waiting, self._links)

    def _links(self, pairs: Sequence[Pair]) -> list[Links]:
        vocabulary = SymbolTable()
        source, target = (
            Tokenised.of(side, vocabulary).folded for side in zip(*pairs, strict=True)
        )
        found = links_by_pair(
            source, target, self.trained.aligner.align(source, target, vocabulary)
        )
        spans = ([spans_of(tokenise(text), text) for text in pair] for pair in pairs)
        return [
            [Link(here[i], there[j], 1.0) for i, j in links]
            for (here, there), links in zip(spans, found, strict=True)
        ]

    def unreadable(self, text: str) -> list[Span]:
        return find_reserved(text)

    def _current(self) -> tuple[Model, str]:
        """The trained model as the memory is now, and its fingerprint."""
        with self._updating:
            revision, model = self.memory.revision, self.trained
            if not self._latest or self._latest[0] != revision:
                if self.learns or self._follower.forgets:
                    model = self._follower.model_at(self.memory.snapshot())
                pairs = blake2b(model.fingerprints.tobytes()).digest()
                self._latest = revision, model, digest([self.trained_fingerprint, pairs])
            return self._latest[1:]

    @cached_property
    def _follower(self) -> Follower:
        forgets = self.is_own or is_made_from(self.trained, self.memory)
        if forgets and self.memory.is_limited:
            is_own = np.isin(self.trained.fingerprints, self.memory.snapshot().fingerprints())
            if not is_own.any():
                raise SartorError(
                    f"{self.name}: the model was trained on pairs of other origins only;"
                    " train one with this --origin"
                )
            if others := int((~is_own).sum()):
                log.info(
                    "%s: leaving out %s pairs that this origin lacks", self.name, f"{others:,}"
                )
        return Follower(self.trained, forgets, learns=self.learns)
