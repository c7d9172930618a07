"""Greedy and beam search over a batch in which every row has its own model."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice
from typing import NamedTuple

import torch
from torch import Tensor

from sartor.engines.neural.decoding.ngram_bias import NgramBias
from sartor.engines.neural.decoding.speculation import Speculator
from sartor.engines.neural.decoding.typed_prefix import TypedPrefix
from sartor.engines.neural.model.cache import Cache, EncoderOutput
from sartor.engines.neural.model.lowrank import Update
from sartor.engines.neural.model.network import Network
from sartor.engines.neural.model.top_k import top_k

# A step must read all the weights anyway, so about this many tokens a core come cheap.
CHEAP_TOKENS = 24
FINAL_BIAS = 0.6  # its share in ranking whole translations, whose n-grams overlap many times
TOP_K = 8  # of the model's best tokens, among which a bias may choose


@dataclass
class SearchQuery:
    """One row of a search."""

    source: list[int]
    prefix: list[int]  # what the decoder starts with
    max_length: int
    update: Update = field(default_factory=Update)
    likely: Sequence[list[int]] = ()  # outputs to speculate from, which never steer it
    bias: NgramBias = field(default_factory=NgramBias)
    typed: TypedPrefix = field(default_factory=TypedPrefix)
    threshold: float = math.inf  # nats behind a beam's best, from which a candidate is dropped


class Generated(NamedTuple):
    tokens: list[int]  # without the query's `prefix` and the end token
    finished: bool  # false if it ran into `max_length`
    scores: list[float]  # log-probabilities among the TOP_K: of each token, and of any end token


SearchResults = dict[int, list[Generated]]  # by a row's number, the best first


def search(
    network: Network, queries: Sequence[SearchQuery], beam: int, barred: Sequence[int] = ()
) -> list[list[Generated]]:
    """Neither the pad token nor a `barred` one is ever written."""
    found: SearchResults = {}
    if beam == 1:
        greedy = GreedySearch(network, barred)
        greedy.add(dict(enumerate(queries)))
        while greedy:
            found |= greedy.step()
    else:
        for ended in beam_search(network, dict(enumerate(queries)), beam, barred):
            found |= ended
    return [found[number] for number in range(len(queries))]


@dataclass
class _Sequence:
    number: int
    query: SearchQuery
    speculator: Speculator
    output: list[int]
    scores: list[float]


class GreedySearch:
    """Rows may join between steps, in the place of those that have ended.

    Each step also feeds speculative tokens, and keeps those that the model agrees with.
    """

    def __init__(self, network: Network, barred: Sequence[int] = ()) -> None:
        self._network, self._barred = network, barred
        self._rows: list[_Sequence] = []  # as in the encoder output and the cache
        self._live: list[int] = []

    def __len__(self) -> int:
        return len(self._live)

    @torch.no_grad()
    def add(self, queries: dict[int, SearchQuery]) -> None:
        if not queries:
            return
        sources, updates = zip(*((q.source, q.update) for q in queries.values()), strict=True)
        encoded, cache = self._network.encode(sources, updates), Cache([0] * len(queries))
        if live := self._live:
            rows = [(self._encoded, row) for row in live]
            encoded = EncoderOutput.gather(
                rows + [(encoded, n) for n in range(len(queries))], encoded.layers
            )
            cache = self._cache.select(live + live[:1] * len(queries))
            cache.lengths[len(live) :] = [0] * len(queries)
        self._encoded: EncoderOutput = encoded
        self._cache: Cache = cache
        self._rows = [self._rows[row] for row in live]
        self._rows += (
            _Sequence(number, query, Speculator(query.likely), *_as_typed(query))
            for number, query in queries.items()
        )
        self._live = list(range(len(self._rows)))

    @torch.no_grad()
    def step(self) -> SearchResults:
        network, end = self._network, self._network.architecture.end_token
        if len(live := self._live) <= 0.7 * len(self._rows):  # this copies the cache, so seldom
            self._encoded, self._cache = self._encoded.select(live), self._cache.select(live)
            self._rows, live = [self._rows[row] for row in live], list(range(len(live)))
        rows, cache = self._rows, self._cache
        cores = min(torch.get_num_threads(), 4) if network.device.type == "cpu" else 4
        fed: list[list[int]] = [[] for _ in rows]
        proposals: dict[int, list[int]] = {}
        places: list[int] = []
        allowed: dict[int, list[int]] = {}  # by index of a place
        for row in live:
            query, output = rows[row].query, rows[row].output
            ahead = rows[row].speculator.propose(output, CHEAP_TOKENS * cores // len(live))
            if tokens := query.typed.allowed(output):
                allowed[len(places)], ahead = tokens, []
            proposals[row] = ahead = ahead[: query.max_length - len(output) - 1]
            fed[row] = (query.prefix + output)[cache.lengths[row] :] + ahead
            stop = sum(map(len, fed))
            places += range(stop - len(ahead) - 1, stop)
        states = network.decode(fed, self._encoded, [row.query.update for row in rows], cache=cache)
        logits = _only(allowed, logits_of(network, states[places], self._barred))
        scores, best = top_k(logits, TOP_K)
        choices = zip(best.tolist(), scores.log_softmax(-1).tolist(), strict=True)
        found: SearchResults = {}
        for row, ahead in proposals.items():
            query, output = rows[row].query, rows[row].output
            for agreed, (tokens, own) in enumerate(list(islice(choices, len(ahead) + 1))):
                rank = query.typed.rank if len(output) == len(query.typed.tokens) else 0
                output.append(tokens[rank] if rank else query.bias.choose(output, tokens, own))
                rows[row].scores.append(own[tokens.index(output[-1])])
                if ahead[agreed : agreed + 1] != output[-1:]:
                    break
            cache.lengths[row] += len(fed[row]) - len(ahead) + agreed
            if output[-1] == end or len(output) >= query.max_length:
                found[rows[row].number] = [_generated(output, rows[row].scores, end)]
        self._live = [row for row in live if rows[row].number not in found]
        return found


@torch.no_grad()
def beam_search(
    network: Network, queries: dict[int, SearchQuery], width: int, barred: Sequence[int] = ()
) -> Iterator[SearchResults]:
    """After each step, up to `width` translations for each query that it has settled.

    The greedy path is never pruned: those that overtake it have often just left a word out.
    """
    end, places = network.architecture.end_token, {n: row for row, n in enumerate(queries)}
    sources = network.encode(*zip(*((q.source, q.update) for q in queries.values()), strict=True))
    encoded, cache = sources, Cache([0] * len(queries))
    beams = [_Beam(number, *_as_typed(query)) for number, query in queries.items()]
    ended: dict[int, list[_Beam]] = {number: [] for number in queries}

    while beams:
        fed = [
            (queries[beam.query].prefix + beam.tokens)[known:]
            for beam, known in zip(beams, cache.lengths, strict=True)
        ]
        states = network.decode(fed, encoded, [queries[b.query].update for b in beams], cache=cache)
        cache.lengths = [known + len(new) for known, new in zip(cache.lengths, fed, strict=True)]
        last = [stop - 1 for stop in accumulate(map(len, fed))]
        allowed = {
            n: queries[beam.query].typed.allowed(beam.tokens) for n, beam in enumerate(beams)
        }
        scored = logits_of(network, states[last], barred).log_softmax(-1)
        scores, best = top_k(_only(allowed, scored), max(width + 1, TOP_K))
        own = scores - scores[:, :TOP_K].logsumexp(-1, keepdim=True)

        extensions: dict[int, list[_Beam]] = {}
        choices = zip(beams, best.tolist(), scores.tolist(), own.tolist(), strict=True)
        for row, (beam, *choice) in enumerate(choices):
            extended = beam.extensions(row, queries[beam.query].bias, *choice)
            extensions.setdefault(beam.query, []).extend(extended)
        earlier, beams = beams, []
        for number, candidates in extensions.items():
            beams += _prune(candidates, ended[number], width, end, queries[number])
        if beams and [beam.query for beam in beams] != [beam.query for beam in earlier]:
            encoded = sources.for_decoding([places[beam.query] for beam in beams])
        if (parents := [beam.parent for beam in beams]) != list(range(len(earlier))):
            cache = cache.select(parents)
        settled = extensions.keys() - {beam.query for beam in beams}
        yield {
            number: [_generated(beam.tokens, beam.scores, end) for beam in ended[number]]
            for number in settled
        }


class _Beam(NamedTuple):
    query: int
    tokens: list[int]
    scores: list[float]  # as in `Generated`
    score: float = 0.0  # by the model
    bonus: float = 0.0
    parent: int = 0
    is_greedy: bool = True

    @property
    def total(self) -> float:
        return self.score + self.bonus

    def extensions(
        self, row: int, bias: NgramBias, tokens: list[int], scores: list[float], own: list[float]
    ) -> Iterator["_Beam"]:
        """`own` are the `scores` among the TOP_K."""
        bonuses = bias.bonuses(self.tokens, tokens)
        best = max(range(len(tokens)), key=lambda at: scores[at] + bonuses[at])
        for at, token in enumerate(tokens):
            path = [*self.tokens, token], [*self.scores, own[at]]
            sums = self.score + scores[at], self.bonus + bonuses[at]
            yield _Beam(self.query, *path, *sums, row, self.is_greedy and at == best)


def _prune(
    candidates: list[_Beam], ended: list[_Beam], width: int, end: int, query: SearchQuery
) -> list[_Beam]:
    """Move the best candidates that are complete into `ended`. Returns those that go on."""

    def merit(beam: _Beam) -> float:
        """The bias rewards each word that it expects; a mean would make it pay to drop the rest."""
        is_biased = query.bias.reach > 0
        return beam.score + FINAL_BIAS * beam.bonus if is_biased else beam.total / len(beam.tokens)

    def first(beams: list[_Beam]) -> list[_Beam]:
        return [beam for rank, beam in enumerate(beams) if rank < width or beam.is_greedy]

    candidates.sort(key=lambda beam: -beam.total)
    least = candidates[0].total - query.threshold
    candidates = [beam for beam in candidates if beam.total >= least or beam.is_greedy]
    is_last_step = len(candidates[0].tokens) >= query.max_length
    ended += [beam for beam in first(candidates) if is_last_step or beam.tokens[-1] == end]
    ended.sort(key=merit, reverse=True)
    del ended[width:]
    going = first([beam for beam in candidates if beam.tokens[-1] != end])
    may_end = len(ended) >= (width if query.threshold == math.inf else 1)
    is_open = not may_end or any(e.is_greedy or merit(e) > merit(ended[0]) for e in going)
    return going if is_open and not is_last_step else []


def logits_of(network: Network, states: Tensor, barred: Sequence[int]) -> Tensor:
    logits = network.output(states).float()
    logits[:, [network.architecture.pad_token, *barred]] = -math.inf
    return logits


def _only(allowed: dict[int, list[int]], scores: Tensor) -> Tensor:
    """In each row for which tokens are listed, the others cannot be chosen."""
    if places := [(row, token) for row, tokens in allowed.items() for token in tokens]:
        index = tuple(torch.tensor(places, device=scores.device).T)
        kept = scores[index]
        scores[[row for row, tokens in allowed.items() if tokens]] = -math.inf
        scores[index] = kept
    return scores


def _as_typed(query: SearchQuery) -> tuple[list[int], list[float]]:
    return [*query.typed.tokens], [0.0] * len(query.typed.tokens)


def _generated(tokens: list[int], scores: list[float], end: int) -> Generated:
    is_finished = tokens[-1] == end
    return Generated(tokens[:-1] if is_finished else tokens, is_finished, scores)
