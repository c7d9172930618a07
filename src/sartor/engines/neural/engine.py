"""The neural engine: takes text to tokens, tunes and searches in batches, and takes it back."""

import math
from bisect import bisect_right
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from sartor.engines.calls import Call, Operation, Rows, at_once, take
from sartor.engines.model_folder import read_manifest, read_seen
from sartor.engines.neural import hub
from sartor.engines.neural.adaptation.calibration import find_scale
from sartor.engines.neural.adaptation.full_fine_tuning import tune_copy
from sartor.engines.neural.adaptation.steps import (
    ENOUGH,
    MARGIN,
    STEP,
    TOKENS_AT_ONCE,
    AdaptationSet,
    adapt_stepwise,
)
from sartor.engines.neural.decoding import alignment, forced
from sartor.engines.neural.decoding.ngram_bias import NgramBias
from sartor.engines.neural.decoding.search import (
    TOP_K,
    Generated,
    GreedySearch,
    SearchQuery,
    SearchResults,
    beam_search,
    search,
)
from sartor.engines.neural.decoding.typed_prefix import TypedPrefix
from sartor.engines.neural.hardware import batch_factor, on_all_cores, use_cores
from sartor.engines.neural.measures import mean_vectors, token_log_likelihoods
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.model.lowrank import DAMPING, Update
from sartor.engines.neural.model.network import Network, TokenPair
from sartor.engines.neural.tokenization.unknown_tokens import (
    repair_unknown_tokens,
    with_copied_words,
)
from sartor.engines.neural.tokenization.vocabulary import Vocabulary
from sartor.engines.protocol import (
    Capabilities,
    Depth,
    Engine,
    Output,
    Request,
    Vectors,
    WordScore,
    WordScores,
)
from sartor.errors import SartorError
from sartor.memory.examples import Example
from sartor.text.casing import other_forms, with_forms
from sartor.text.inline.masking import Pair
from sartor.text.languages import Languages
from sartor.text.words import Span, word_spans

TORCH_BYTES = 500_000_000  # that a process takes before it holds any weights
PATIENCE = 0.15  # seconds
MAX_UNCASED = 12  # words of an example; with more, it is not worth finding their case
LEARNT_LOSS = 2.0  # a token; a model that training left above it needs its examples in full
KNOWN_STEP = 0.5  # of the usual one, for examples that a model needs only to be reminded of


class ModelSpec(NamedTuple):
    """What it takes to load an engine again, in another process."""

    name: str
    folder: Path
    fingerprint: str
    languages: Languages
    device: str
    precision: str


class NeuralEngine(Engine):
    method = STEP, MARGIN, ENOUGH, DAMPING

    def __init__(self, model: ModelSpec, network: Network, vocabulary: Vocabulary) -> None:
        self.model, self.network, self.vocabulary = model, network, vocabulary
        self.name, self.folder, self.seen = model.name, model.folder, read_seen(model.folder)
        manifest = read_manifest(self.folder)
        loss = manifest.settings.get("held_out_loss", 0) if manifest else math.inf
        self._has_learnt = len(self.seen) > 0 and loss <= LEARNT_LOSS
        is_fine_tuned = self._has_learnt and network.architecture.family != "rnnsearch"
        self.capabilities = Capabilities(True, True, True, True, is_fine_tuned, True, True)
        # Tuning lowers only the tokens that compete in an example, so another may come out on top.
        self._barred = vocabulary.control_tokens(len(network.output.weight))
        weights = sum(file.stat().st_size for file in hub.weight_files(self.folder))
        footprint = TORCH_BYTES + 2 * weights
        self.batch_factor = batch_factor(network.device, footprint)
        self.footprint = footprint if network.device.type == "cpu" else None

    def __reduce__(self) -> tuple[Any, ...]:
        from sartor.engines.neural.loading import engine_of

        return engine_of, (self.model,)

    def portable(self, precision: str | None) -> object:
        from sartor.engines.neural.portable import PortableModel

        return PortableModel(self.model, precision)

    @property
    def fingerprint(self) -> str:
        return self.model.fingerprint

    def call(self, operation: Operation, argument: Request | Pair) -> Call:
        if (call := super().call(operation, argument)).runs_alone:
            return call  # someone is typing
        call = call._replace(patience=PATIENCE)
        if self.network.device.type != "cpu":
            return call._replace(size=call.size // self.batch_factor, runs_alone=True)
        if isinstance(argument, Request) and argument.depth is Depth.FULL:
            return call._replace(runs_alone=True)  # each worker would hold copies of the model
        return call._replace(footprint=self.footprint)

    def generate(self, waiting: Rows, share: float) -> Iterator[Rows]:
        use_cores(share)
        requests: dict[int, Request] = {}
        greedy = GreedySearch(self.network, self._barred)
        while waiting or greedy:
            if waiting:
                requests |= (new := take(waiting))
                steps = self._start(new, greedy)
            else:
                steps = iter([greedy.step()])
            for found in steps:
                yield {n: self._outputs(own, requests.pop(n)) for n, own in found.items()}

    def force(self, waiting: Rows, share: float) -> Iterator[Rows]:
        use_cores(share)
        while requests := take(waiting):
            for number, query in (yield from self._adapted(requests)).items():
                written = self.vocabulary.encode_target(requests[number].reference)
                own = [*written, self.vocabulary.end][: query.max_length]
                yield {number: forced.force(self.network, query, own, self._barred)}

    def align(self, waiting: Rows, share: float) -> Iterator[Rows]:
        use_cores(share)
        return at_once(waiting, partial(alignment.align, self.network, self.vocabulary))

    def score(self, waiting: Rows, share: float) -> Iterator[Rows]:
        use_cores(share)
        return super().score(waiting, share)

    def score_words(self, waiting: Rows, share: float) -> Iterator[Rows]:
        use_cores(share)
        return at_once(waiting, self._word_scores)

    def embed(self, texts: Sequence[str], *, in_context: bool) -> Vectors:
        room = self.network.architecture.max_positions
        sources = [self.vocabulary.encode_source(text)[:room] for text in texts]
        prefix_length = len(self.vocabulary.source_prefix)
        return mean_vectors(self.network, sources, prefix_length, in_context=in_context).numpy()

    def log_likelihoods(self, pairs: Sequence[Pair]) -> list[float]:
        return [sum(word.score for word in each) for each in self._word_scores(pairs)]

    def _word_scores(self, pairs: Sequence[Pair]) -> list[WordScores]:
        room, start = self.network.architecture.max_positions, len(self.vocabulary.target_prefix)
        encoded = (self.vocabulary.encode_pair(*pair) for pair in pairs)
        cut = [TokenPair(source[:room], target[:room]) for source, target in encoded]
        found = zip(cut, token_log_likelihoods(self.network, cut, start), strict=True)
        return [self._by_word(pair.target[start:-1], scores) for pair, scores in found]

    def _by_word(self, tokens: Sequence[int], scores: Sequence[float]) -> WordScores:
        """A token counts for the word in which it starts, or else for the next."""
        pieces = [self.vocabulary.target.spelling([token]).replace("▁", " ") for token in tokens]
        spans = word_spans(text := "".join(pieces))
        ends, totals = [end for _, end in spans], [0.0] * (len(spans) + 1)
        for start, score in zip(accumulate(map(len, pieces), initial=0), scores, strict=False):
            totals[bisect_right(ends, start)] += score
        return tuple(map(WordScore, [*(text[slice(*span)] for span in spans), ""], totals))

    def unreadable(self, text: str) -> list[Span]:
        return self.vocabulary.unreadable(text)

    def calibrate(self, sample: Sequence[tuple[Request, str]]) -> float:
        sets = [self._adaptation_set(request) for request, _ in sample]
        answers = [self.vocabulary.encode_pair(request.text, answer) for request, answer in sample]
        tuned = self.network.tuned_to(Depth.NORMAL)
        return on_all_cores(find_scale, tuned, sets, answers, len(self.vocabulary.target_prefix))

    def _start(self, requests: dict[int, Request], greedy: GreedySearch) -> Iterator[SearchResults]:
        """Beams are searched here, and the rest join `greedy`."""
        for number in [n for n, request in requests.items() if request.depth is Depth.FULL]:
            request, prefix_length = requests.pop(number), len(self.vocabulary.target_prefix)
            query, pairs = self._query(request, own := self._adaptation_set(request)), own.examples
            copy = tune_copy(self._checkpoint, self.network, pairs, prefix_length, request.strength)
            yield {number: search(copy, [query], request.beam, self._barred)[0]}
        by_beam: dict[int, dict[int, SearchQuery]] = {}
        for number, query in (yield from self._adapted(requests)).items():
            by_beam.setdefault(requests[number].beam, {})[number] = query
        greedy.add(by_beam.pop(1, {}))
        for width, queries in by_beam.items():
            yield from beam_search(self.network, queries, width, self._barred)

    def _adapted(
        self, requests: dict[int, Request]
    ) -> Generator[Rows, None, dict[int, SearchQuery]]:
        """Each with a model of its own. After each step it yields, with no answers."""
        prefix_length = len(self.vocabulary.target_prefix)
        sets = {number: self._adaptation_set(request) for number, request in requests.items()}
        queries = {n: self._query(request, sets[n]) for n, request in requests.items()}
        for depth in sorted({request.depth for request in requests.values()}):
            alike = {n: request for n, request in requests.items() if request.depth == depth}
            # Requests share a model if they have the same `kept`, and the same to learn.
            works = {n: request.kept.work if request.kept else {} for n, request in alike.items()}
            keys = {n: (depth, tuple(sets[n].examples), sets[n].strength) for n in alike}
            due = {(id(works[n]), keys[n]): n for n in alike if keys[n] not in works[n]}.values()
            tuned = self.network.tuned_to(depth)
            own, tokens = [sets[n] for n in due], TOKENS_AT_ONCE * self.batch_factor
            for updates in adapt_stepwise(tuned, own, prefix_length, tokens):  # noqa: B007
                yield {}
            for number, update in zip(due, updates, strict=True):
                works[number][keys[number]] = update
            for number in alike:
                queries[number].update = works[number][keys[number]]
        return queries

    def _source(self, text: str) -> list[int]:
        tokens = self.vocabulary.encode_source(text)
        if len(tokens) > self.network.architecture.max_positions:
            raise SartorError(f"{self.name}: a sentence of {len(tokens)} tokens is too long for it")
        return tokens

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
        scale = request.calibration * (KNOWN_STEP if request.is_seen and self._has_learnt else 1)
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

    def _query(self, request: Request, adaptation_set: AdaptationSet) -> SearchQuery:
        source, start = self._source(request.text), self.vocabulary.target_prefix
        typed = TypedPrefix.of(request.prefix, min(request.rank, TOP_K - 1), self.vocabulary)
        if (room := self.network.architecture.max_positions - len(start)) <= len(typed.tokens):
            raise SartorError(f"{self.name}: a prefix of {len(typed.tokens)} tokens is too long")
        words = source[len(self.vocabulary.source_prefix) : -1]
        hypotheses = [
            (list(map(self.vocabulary.encode_target, hypothesis.pieces)), hypothesis.posterior)
            for hypothesis in request.hypotheses
            if all(map(self.vocabulary.can_learn, hypothesis.pieces))
        ]
        likely = [list(piece) for pieces, _ in hypotheses[:1] for piece in pieces]
        likely += (list(pair.target[len(start) : -1]) for pair in adaptation_set.examples)
        if self.vocabulary.source is self.vocabulary.target:
            likely.append(words)  # names and codes are copied
        for pieces, _ in hypotheses:
            pieces[-1].append(self.vocabulary.end)
        bias = NgramBias(
            hypotheses,
            [request.strength * each for each in request.bias_weights],
            map(self.vocabulary.encode_target, request.barred),
        )
        limit = min(room, max(3 * len(words), len(typed.tokens) + len(words)) + 12)
        return SearchQuery(
            source, start, limit, Update(), likely, bias, typed, request.beam_threshold
        )

    def _outputs(self, found: list[Generated], request: Request) -> list[Output]:
        known = [request.text, request.prefix, *(example.target for example in request.examples)]
        known += (piece for hypothesis in request.hypotheses[:1] for piece in hypothesis.pieces)
        vocabulary, target = self.vocabulary, self.model.languages[1]
        outputs = []
        for tokens, is_finished, scores in found:
            text = vocabulary.target.decode(tokens)
            text = repair_unknown_tokens(text, known, target, vocabulary.lacks)
            text = with_copied_words(text, request.text)
            outputs.append(Output(text, is_finished, scores=self._by_word(tokens, scores)))
        return outputs
