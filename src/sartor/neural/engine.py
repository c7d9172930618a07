"""The neural engine: takes text to tokens, tunes and searches in batches, and takes it back."""

import logging
import os
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from safetensors import SafetensorError

from sartor.engine import Output, Request, Sample
from sartor.errors import SartorError
from sartor.neural import adaptation, alignment, hub
from sartor.neural.adaptation import Lesson, adapt
from sartor.neural.calibration import find_scale
from sartor.neural.checkpoint import load_network
from sartor.neural.hardware import choose_device, choose_precision
from sartor.neural.letters import fill_gaps
from sartor.neural.network import Network
from sartor.neural.notes import read_note, write_note
from sartor.neural.packing import batches
from sartor.neural.search import Query, beam_search, greedy_search
from sartor.neural.vocabulary import Vocabulary, load_vocabulary
from sartor.text.languages import Language
from sartor.text.masking import Pair
from sartor.text.projection import Links
from sartor.text.words import Span

log = logging.getLogger(__name__)

TOKENS_IN_HAND = 8_000  # of the sources and examples of one batch; bounds its memory
MIN_CALIBRATION_PAIRS = 8


def load_engine(
    model: str | os.PathLike[str] | None,
    languages: tuple[Language, Language],
    device: str | None = None,
    precision: str | None = None,
) -> "NeuralEngine":
    place = choose_device(device)
    dtype = choose_precision(precision, place)
    if model is None:
        name, folder = hub.find_default_model(*languages)
        log.info("Using the model %s", name)
    else:
        name, folder = os.fspath(model), hub.find_model(os.fspath(model))
    try:
        network = load_network(folder, place, dtype)
        vocabulary = load_vocabulary(folder, network.architecture, *languages)
    except (
        OSError,
        ValueError,
        KeyError,
        RuntimeError,
        SafetensorError,
        pickle.UnpicklingError,
    ) as error:
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
        raise SartorError(f"{name}: the model cannot be read ({cause})") from error
    return NeuralEngine(name, folder, network, vocabulary, languages[1])


@dataclass
class NeuralEngine:
    name: str
    folder: Path
    network: Network
    vocabulary: Vocabulary
    target: Language
    step_scale: float | None = None  # None until calibrated

    def translate(self, requests: Sequence[Request], beam: int) -> list[list[Output]]:
        sources = [self._source(request.text) for request in requests]
        lessons = [self._lesson(request) for request in requests]
        sizes = [
            2 * beam * len(source) + sum(len(pair.target) for pair in lesson.examples)
            for source, lesson in zip(sources, lessons, strict=True)
        ]
        outputs: list[list[Output]] = [[] for _ in requests]
        for batch in batches(sizes, TOKENS_IN_HAND):
            queries = self._queries([sources[i] for i in batch], [lessons[i] for i in batch])
            if beam == 1:
                found = [[hypothesis] for hypothesis in greedy_search(self.network, queries)]
            else:
                found = beam_search(self.network, queries, beam)
            del queries  # or its updates would live on beside the next batch's
            for index, hypotheses in zip(batch, found, strict=True):
                outputs[index] = [
                    Output(self._text(h.tokens, requests[index]), h.finished) for h in hypotheses
                ]
        return outputs

    def align(self, pairs: Sequence[Pair]) -> list[Links]:
        links: dict[int, Links] = {}
        for batch in batches([len(pair.source) + len(pair.target) for pair in pairs], budget=4000):
            found = alignment.align(
                self.network, self.vocabulary, [pairs[index] for index in batch]
            )
            links.update(zip(batch, found, strict=True))
        return [links[index] for index in range(len(pairs))]

    def unreadable(self, text: str) -> list[Span]:
        return self.vocabulary.unreadable(text)

    def calibrate(self, sample: Sample) -> None:
        if self.step_scale is not None:
            return
        files = [
            (path.resolve(), path.stat().st_mtime_ns) for path in hub.weight_files(self.folder)
        ]
        note = f"step-{sha256(repr(files).encode()).hexdigest()[:16]}"
        scale = read_note(note)
        if scale is None and len(pairs := sample()) >= MIN_CALIBRATION_PAIRS:
            log.info("Checking the step size for %s, this once", self.name)
            lessons = [self._lesson(request) for request, _ in pairs]
            answers = [self._pair(request.text, reference) for request, reference in pairs]
            scale = find_scale(self.network, lessons, answers, len(self.vocabulary.target_prefix))
            write_note(note, scale)
            if scale < 1:
                log.info("Full steps hurt this model; they are scaled by %g", scale)
        self.step_scale = 1.0 if scale is None else scale

    def _source(self, text: str) -> list[int]:
        tokens = self.vocabulary.encode_source(text)
        if len(tokens) > self.network.architecture.max_positions:
            raise SartorError(f"{self.name}: a sentence of {len(tokens)} tokens is too long for it")
        return tokens

    def _pair(self, source: str, target: str) -> adaptation.Pair:
        vocabulary = self.vocabulary
        written = *vocabulary.target_prefix, *vocabulary.target.encode(target), vocabulary.end
        return adaptation.Pair(tuple(vocabulary.encode_source(source)), written)

    def _lesson(self, request: Request) -> Lesson:
        pairs = [self._pair(example.source, example.target) for example in request.examples]
        fitting = [
            pair for pair in pairs if max(map(len, pair)) <= self.network.architecture.max_positions
        ]
        similarity = max((example.similarity for example in request.examples), default=0.0)
        scale = 1.0 if self.step_scale is None else self.step_scale
        return Lesson(fitting, scale * request.strength * similarity)

    def _queries(self, sources: list[list[int]], lessons: list[Lesson]) -> list[Query]:
        prefix = self.vocabulary.target_prefix
        room = self.network.architecture.max_positions - len(prefix)
        queries = []
        for source, lesson, update in zip(
            sources, lessons, adapt(self.network, lessons, len(prefix)), strict=True
        ):
            words = source[len(self.vocabulary.source_prefix) : -1]
            drafts = [*(list(pair.target[len(prefix) : -1]) for pair in lesson.examples)]
            if self.vocabulary.source is self.vocabulary.target:
                drafts.append(words)  # names and codes are copied
            queries.append(Query(source, prefix, min(room, 3 * len(words) + 12), update, drafts))
        return queries

    def _text(self, tokens: list[int], request: Request) -> str:
        known = [request.text, *(example.target for example in request.examples)]
        return fill_gaps(self.vocabulary.target.decode(tokens), known, self.target)
