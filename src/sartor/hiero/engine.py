"""The model behind the pipeline's `Engine` interface."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sartor.engine import Answers, Output, Request, Sample
from sartor.hiero.alignment.aligner import links_by_pair
from sartor.hiero.following import Follower
from sartor.hiero.kernels import in_threads
from sartor.hiero.learning import Tokenised
from sartor.hiero.model import Model
from sartor.hiero.storage import load
from sartor.hiero.tokens import find_reserved, spans_of, tokenise
from sartor.hiero.vocabulary import Vocabulary
from sartor.memory.memory import Memory
from sartor.memory.splitting import Fingerprints
from sartor.model_folder import Manifest
from sartor.text.languages import Language
from sartor.text.masking import Pair
from sartor.text.numbers import reconcile
from sartor.text.projection import Link, Links
from sartor.text.words import Span

ALTERNATIVES = 5  # for each unit of a beam over 1; translations here differ by single words


def load_engine(folder: Path, manifest: Manifest) -> "HieroEngine":
    return HieroEngine(str(folder), load(folder, manifest), manifest.languages)


@dataclass
class HieroEngine:
    """It has no use for a request's examples: it draws on all the pairs for every sentence."""

    name: str
    trained: Model
    languages: tuple[Language, Language]
    memory: Memory | None = None

    def following(self, memory: Memory) -> "HieroEngine":
        return replace(self, memory=memory)

    @property
    def stamp(self) -> str:
        return self.name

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
                    doubts=new + ["a word of the source may be left out"] * dropped,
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

    def calibrate(self, sample: Sample) -> None:
        """The weights were tuned in training."""

    def current(self) -> Model:
        """The trained model, with whatever else the memory has now."""
        return (
            self.trained if self.memory is None else self._follower.model_at(self.memory.snapshot())
        )

    @cached_property
    def _follower(self) -> Follower:
        own, given = (
            self.trained.made_from,
            self.memory.path_digests if self.memory is not None else (),
        )
        return Follower(self.trained, forgets=bool(own) and set(own) <= set(given))
