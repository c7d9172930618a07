"""The model behind the pipeline's `Engine` interface."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np

from sartor.cache import digest
from sartor.engines.hiero import storage
from sartor.engines.hiero.alignment.aligner import links_by_pair
from sartor.engines.hiero.following import Follower, is_made_from
from sartor.engines.hiero.kernels import in_threads
from sartor.engines.hiero.learning import Tokenised
from sartor.engines.hiero.model import Model
from sartor.engines.hiero.tokens import find_reserved, spans_of, tokenise
from sartor.engines.hiero.vocabulary import Vocabulary
from sartor.engines.model_folder import Manifest
from sartor.engines.protocol import Answers, Output, Request, Sample
from sartor.errors import SartorError
from sartor.memory.memory import Memory
from sartor.memory.splitting import Fingerprints
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import Link, Links
from sartor.text.languages import Language
from sartor.text.numbers import reconcile
from sartor.text.words import Span

log = logging.getLogger(__name__)

ALTERNATIVES = 5  # for each unit of a beam over 1; translations here differ by single words


def load_engine(folder: Path, manifest: Manifest, memory: Memory) -> "HieroEngine":
    model = storage.load(folder, manifest)
    return HieroEngine(
        str(folder), model, storage.fingerprint(folder, manifest), manifest.languages, memory
    )


@dataclass
class HieroEngine:
    """It has no use for a request's examples: it draws on all the pairs for every sentence.

    If it was made from `memory`, it never draws on a pair that this has lost or may not see.
    """

    name: str
    trained: Model
    trained_fingerprint: str
    languages: tuple[Language, Language]
    memory: Memory
    learns: bool = False  # also the pairs of `memory` that it was not trained on
    is_own: bool = False  # known to be made from `memory`
    _fingerprinted: tuple[object, str] = field(default=(None, ""), init=False)  # for that revision

    def following(self, memory: Memory) -> "HieroEngine":
        # A memory with no files says nothing of what is withheld, so that stays as it is.
        trained = self.trained if memory.paths else self.current()
        return replace(self, trained=trained, memory=memory, learns=True)

    @property
    def fingerprint(self) -> str:
        """The same in a later run, if the folder and the pairs are."""
        if (revision := self.memory.revision) != self._fingerprinted[0]:
            pairs = blake2b(self.current().fingerprints.tobytes()).digest()
            self._fingerprinted = revision, digest([self.trained_fingerprint, pairs])
        return self._fingerprinted[1]

    @property
    def seen(self) -> Fingerprints:
        return self.trained.seen

    @property
    def teams(self) -> None:
        """`translate` reads the memory, and uses all cores by itself."""

    def translate(self, requests: Sequence[Request]) -> Answers:
        model = self.current()

        def translate(request: Request) -> list[Output]:
            reading = model.reader.read(request.text)
            count = 1 if request.beam == 1 else ALTERNATIVES * request.beam
            new = [f"“{word}” is new to the model, and left as it is" for word in reading.unknown]
            return [
                Output(
                    reconcile(request.text, text, self.languages, is_copied=True).text,
                    warnings=new + ["a word of the source may be left out"] * dropped,
                )
                for text, dropped, _ in model.translate(reading, count)
            ]

        return list(in_threads(translate, requests, 1 if len(requests) == 1 else None))

    def align(self, pairs: Sequence[Pair]) -> list[Links]:
        if not pairs:
            return []
        vocabulary = Vocabulary()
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

    def calibrate(self, sample: Sample) -> float:
        return 1.0  # it takes no steps

    def current(self) -> Model:
        """The trained model, as the memory is now."""
        if not (self.learns or self._follower.forgets):
            return self.trained
        return self._follower.model_at(self.memory.snapshot())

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
