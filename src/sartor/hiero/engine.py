"""The model behind the pipeline's `Engine` interface."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sartor.engine import Output, Request, Sample
from sartor.errors import SartorError
from sartor.hiero.alignment.aligner import links_by_pair
from sartor.hiero.kernels import in_threads
from sartor.hiero.learning import Tokenised
from sartor.hiero.model import Model
from sartor.hiero.storage import load
from sartor.hiero.tokens import find_reserved, spans_of, tokenise
from sartor.hiero.vocabulary import Vocabulary
from sartor.memory.memory import Memory
from sartor.memory.snapshot import Snapshot
from sartor.model_folder import Manifest
from sartor.text.languages import Language
from sartor.text.masking import Pair
from sartor.text.projection import Link, Links
from sartor.text.words import Span

log = logging.getLogger(__name__)

WORTH_A_MESSAGE = 5000  # new pairs
ALTERNATIVES = 5  # for each unit of a beam over 1; translations here differ by single words


def load_engine(
    folder: Path, manifest: Manifest, languages: tuple[Language, Language]
) -> "HieroEngine":
    if not all(map(Language.serves, manifest.languages, languages)):
        own, wanted = (" to ".join(map(str, pair)) for pair in (manifest.languages, languages))
        raise SartorError(f"{folder}: the model translates {own}, not {wanted}")
    return HieroEngine(str(folder), load(folder, manifest))


@dataclass
class HieroEngine:
    """It has no use for a request's examples: it draws on all the pairs for every sentence."""

    name: str
    trained: Model
    memory: Memory | None = None
    _followed: tuple[Snapshot, Model] | None = None

    def following(self, memory: Memory) -> "HieroEngine":
        return HieroEngine(self.name, self.trained, memory)

    def has_seen(self, pairs: Sequence[Pair]) -> list[bool]:
        return list(self.trained.has_seen(pairs))

    def translate(self, requests: Sequence[Request], beam: int) -> list[list[Output]]:
        if not requests:
            return []
        model, count = self._current(), 1 if beam == 1 else ALTERNATIVES * beam

        def translate(request: Request) -> list[Output]:
            reading = model.read(request.text)
            return [
                Output(text, unknown=reading.unknown) for text in model.translate(reading, count)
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

    def calibrate(self, sample: Sample) -> None:
        """The weights were tuned in training."""

    def _current(self) -> Model:
        """The trained model, with whatever else the memory has now."""
        if self.memory is None:
            return self.trained
        now = self.memory.snapshot()
        added = self._followed and now.since(self._followed[0])
        model = self._followed[1] if self._followed and added else self.trained
        pairs = list((added or now).pairs())
        new = [pair for pair, seen in zip(pairs, model.has_seen(pairs), strict=True) if not seen]
        if len(new) >= WORTH_A_MESSAGE:
            log.info(
                "Aligning %s pairs that the model lacks; train again to be spared this",
                f"{len(new):,}",
            )
        self._followed = now, model.with_more(new) if new else model
        return self._followed[1]
