"""The neural engine: takes text to tokens, tunes and searches in batches, and takes it back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sartor.engines.neural import hub
from sartor.engines.neural.adaptation.calibration import find_scale
from sartor.engines.neural.adaptation.full_fine_tuning import tune_copy
from sartor.engines.neural.adaptation.steps import AdaptationSet, adapt
from sartor.engines.neural.decoding import alignment
from sartor.engines.neural.decoding.ngram_bias import NgramBias
from sartor.engines.neural.decoding.search import Decoded, Query, search
from sartor.engines.neural.measures import log_likelihoods, mean_vectors
from sartor.engines.neural.model import network
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.model.lowrank import Update
from sartor.engines.neural.model.network import Network
from sartor.engines.neural.model.packing import batches
from sartor.engines.neural.teams import team_threads
from sartor.engines.neural.tokenization.unknown_tokens import fill_gaps
from sartor.engines.neural.tokenization.vocabulary import Vocabulary
from sartor.engines.protocol import Answers, Depth, Output, Request, Sample, Teams, Vectors
from sartor.errors import SartorError
from sartor.memory.examples import Example
from sartor.memory.splitting import Fingerprints
from sartor.text.casing import other_forms, with_forms
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import Links
from sartor.text.languages import Language
from sartor.text.words import Span

TOKENS_IN_HAND = 8_000  # of the sources and examples of one batch; bounds its memory
MAX_UNCASED = 12  # words of an example; with more, it is not worth finding their case
KNOWN_STEP = 0.5  # of the usual one, for examples that a model needs only to be reminded of
FINE_TUNED_BIAS = 0.5  # of the usual weight, as it knows most of what the hypotheses could tell it


@dataclass(eq=False)
class _Row:
    request: Request
    source: list[int]
    adaptation_set: AdaptationSet

    @property
    def is_dense(self) -> bool:
        return self.request.is_dense and bool(self.adaptation_set.examples)

    @property
    def size(self) -> int:
        learnt = sum(len(pair.target) for pair in self.adaptation_set.examples)
        return (2 * self.request.beam * len(self.source) + learnt) * (1 + self.request.depth)


@dataclass
class NeuralEngine:
    name: str
    folder: Path
    network: Network
    vocabulary: Vocabulary
    target: Language
    seen: Fingerprints
    helpers: Teams | None = None  # in place of threads

    @cached_property
    def fingerprint(self) -> str:
        return hub.fingerprint(self.folder)

    @property
    def is_fine_tuned(self) -> bool:
        return len(self.seen) > 0 and self.network.architecture.family != "rnnsearch"

    @property
    def teams(self) -> Teams | None:
        if self.network.device.type != "cpu" or not (threads := team_threads()):
            return None
        return self.helpers or (lambda requests: threads.submit(self.translate, requests))

    def translate(self, requests: Sequence[Request]) -> Answers:
        sources = [self._source(request.text) for request in requests]
        rows = list(map(_Row, requests, sources, map(self._adaptation_set, requests)))
        found = {row: self._search_densely(row) for row in rows if row.is_dense}
        for beam in {request.beam for request in requests}:
            alike = [row for row in rows if row.request.beam == beam and not row.is_dense]
            for places in batches([row.size for row in alike], TOKENS_IN_HAND):
                found |= self._search([alike[place] for place in places], beam)
        return [
            [Output(self._text(h.tokens, row.request), h.finished) for h in found[row]]
            for row in rows
        ]

    def embed(self, texts: Sequence[str], *, in_context: bool) -> Vectors:
        room = self.network.architecture.max_positions
        sources = [self.vocabulary.encode_source(text)[:room] for text in texts]
        prefix_length = len(self.vocabulary.source_prefix)
        return mean_vectors(self.network, sources, prefix_length, in_context=in_context).numpy()

    def log_likelihoods(self, pairs: Sequence[Pair]) -> list[float]:
        room = self.network.architecture.max_positions
        encoded = (self.vocabulary.encode_pair(*pair) for pair in pairs)
        cut = [network.Pair(source[:room], target[:room]) for source, target in encoded]
        return log_likelihoods(self.network, cut, len(self.vocabulary.target_prefix))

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

    def calibrate(self, sample: Sample) -> float:
        adaptation_sets = [
            self._adaptation_set(request._replace(step_scale=1.0)) for request, _ in sample
        ]
        answers = [self.vocabulary.encode_pair(request.text, answer) for request, answer in sample]
        tuned = self.network.tuned_to(Depth.DECODER)
        return find_scale(tuned, adaptation_sets, answers, len(self.vocabulary.target_prefix))

    def _search(self, rows: list[_Row], beam: int) -> dict[_Row, list[Decoded]]:
        updates: dict[_Row, Update] = {}
        for depth in {row.request.depth for row in rows}:
            alike = [row for row in rows if row.request.depth == depth]
            tuned = self.network.tuned_to(depth)
            found = adapt(
                tuned, [row.adaptation_set for row in alike], len(self.vocabulary.target_prefix)
            )
            updates.update(zip(alike, found, strict=True))
        queries = [replace(self._query(row), update=updates[row]) for row in rows]
        return dict(zip(rows, search(self.network, queries, beam, self._barred), strict=True))

    def _search_densely(self, row: _Row) -> list[Decoded]:
        pairs, prefix_length = row.adaptation_set.examples, len(self.vocabulary.target_prefix)
        own = tune_copy(self._checkpoint, self.network, pairs, prefix_length, row.request.strength)
        return search(own, [self._query(row)], row.request.beam, self._barred)[0]

    def _source(self, text: str) -> list[int]:
        tokens = self.vocabulary.encode_source(text)
        if len(tokens) > self.network.architecture.max_positions:
            raise SartorError(f"{self.name}: a sentence of {len(tokens)} tokens is too long for it")
        return tokens

    @cached_property
    def _barred(self) -> list[int]:
        """Tuning lowers only an example's rival tokens, so a control token may come out on top."""
        return self.vocabulary.control_tokens(len(self.network.output.weight))

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        return Checkpoint.read(self.folder)

    def _adaptation_set(self, request: Request) -> AdaptationSet:
        examples = [
            each
            for each in request.examples
            if self.vocabulary.can_learn(each.target) and len(each.uncased) <= MAX_UNCASED
        ]
        pairs = [self.vocabulary.encode_pair(each.source, self._cased(each)) for each in examples]
        fitting = [
            pair for pair in pairs if max(map(len, pair)) <= self.network.architecture.max_positions
        ]
        similarity = max((example.similarity for example in examples), default=0.0)
        scale = request.step_scale * (KNOWN_STEP if request.is_known else 1)
        return AdaptationSet(fitting, scale * request.strength * similarity)

    def _cased(self, example: Example) -> str:
        """Its target, with each word whose case is not known as the model finds it likeliest."""
        if not example.uncased:
            return example.target
        choices = [
            {},
            *({word.casefold(): form} for word in example.uncased for form in other_forms(word)),
        ]
        scores = self.log_likelihoods(
            [Pair(example.source, with_forms(example.target, each)) for each in choices]
        )
        best: dict[str, str] = {}
        for score, choice in sorted(zip(scores, choices, strict=True), key=lambda each: each[0]):
            best |= choice if score > scores[0] else {}
        return with_forms(example.target, best)

    def _query(self, row: _Row) -> Query:
        source, adaptation_set, request = row.source, row.adaptation_set, row.request
        prefix = self.vocabulary.target_prefix
        room = self.network.architecture.max_positions - len(prefix)
        words = source[len(self.vocabulary.source_prefix) : -1]
        hypotheses = [
            (list(map(self.vocabulary.encode_target, hypothesis.pieces)), hypothesis.posterior)
            for hypothesis in request.hypotheses
            if all(map(self.vocabulary.can_learn, hypothesis.pieces))
        ]
        likely = [list(piece) for pieces, _ in hypotheses[:1] for piece in pieces]
        likely += (list(pair.target[len(prefix) : -1]) for pair in adaptation_set.examples)
        if self.vocabulary.source is self.vocabulary.target:
            likely.append(words)  # names and codes are copied
        for pieces, _ in hypotheses:
            pieces[-1].append(self.vocabulary.end)
        bias = NgramBias(
            hypotheses, request.strength * (FINE_TUNED_BIAS if self.is_fine_tuned else 1)
        )
        return Query(source, prefix, min(room, 3 * len(words) + 12), guesses=likely, bias=bias)

    def _text(self, tokens: list[int], request: Request) -> str:
        known = [request.text, *(example.target for example in request.examples)]
        known += (piece for hypothesis in request.hypotheses[:1] for piece in hypothesis.pieces)
        written = self.vocabulary.target.decode(tokens)
        return fill_gaps(written, known, self.target, self.vocabulary.lacks)
