"""Greedy and beam search over a batch in which every row has its own model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from operator import add
from typing import NamedTuple

import torch
from torch import Tensor

from sartor.engines.neural.decoding.ngram_bias import NgramBias
from sartor.engines.neural.decoding.speculation import Speculator
from sartor.engines.neural.model.cache import Cache
from sartor.engines.neural.model.lowrank import Update
from sartor.engines.neural.model.network import Network

# A step must read all the weights anyway, so about this many tokens a core come cheap.
CHEAP_TOKENS = 24
TOP_K = 8  # of the model's best tokens, among which a bias may choose


@dataclass
class Query:
    """One row of a search."""

    source: list[int]
    prefix: list[int]  # what the decoder starts with
    max_length: int
    update: Update = field(default_factory=Update)
    guesses: Sequence[list[int]] = ()  # likely outputs, which speed it up and never steer it
    bias: NgramBias = field(default_factory=NgramBias)


class Decoded(NamedTuple):
    tokens: list[int]  # without the prefix and the end token
    finished: bool  # false if it ran into `max_length`


def search(
    network: Network, queries: Sequence[Query], beam: int, barred: Sequence[int] = ()
) -> list[list[Decoded]]:
    """Neither the pad token nor a `barred` one is ever written."""
    if beam == 1:
        return [[hypothesis] for hypothesis in greedy_search(network, queries, barred)]
    return beam_search(network, queries, beam, barred)


@torch.no_grad()
def greedy_search(
    network: Network, queries: Sequence[Query], barred: Sequence[int] = ()
) -> list[Decoded]:
    """Each step also feeds a guess at the next tokens, and keeps those the model agrees with."""
    end = network.architecture.end_token
    context = network.encode([q.source for q in queries], [q.update for q in queries])
    cache = Cache([0] * len(queries))
    cheap = CHEAP_TOKENS * (min(torch.get_num_threads(), 4) if network.device.type == "cpu" else 4)
    speculators = [Speculator(query.guesses) for query in queries]
    outputs: list[list[int]] = [[] for _ in queries]
    rows = list(range(len(queries)))  # the query in each row of `context` and `cache`

    def is_open(index: int) -> bool:
        return outputs[index][-1:] != [end] and len(outputs[index]) < queries[index].max_length

    while live := [row for row, index in enumerate(rows) if is_open(index)]:
        if len(live) <= 0.7 * len(rows):  # dropping rows copies the cache, so do it seldom
            context, cache = context.select(live), cache.select(live)
            rows, live = [rows[row] for row in live], list(range(len(live)))
        fed: list[list[int]] = [[] for _ in rows]
        guesses: dict[int, list[int]] = {}
        places: list[int] = []
        for row in live:
            query, output = queries[rows[row]], outputs[rows[row]]
            guess = speculators[rows[row]].guess(output, cheap // len(live))
            guesses[row] = guess = guess[: query.max_length - len(output) - 1]
            fed[row] = (query.prefix + output)[cache.lengths[row] :] + guess
            stop = sum(map(len, fed))
            places += range(stop - len(guess) - 1, stop)
        states = network.decode(fed, context, [queries[i].update for i in rows], cache=cache)
        best = _logits(network, states[places], barred).topk(TOP_K)
        choices = zip(best.indices.tolist(), best.values.tolist(), strict=True)
        for row, guess in guesses.items():
            output, bias = outputs[rows[row]], queries[rows[row]].bias
            for agreed, top_k in enumerate([next(choices) for _ in range(len(guess) + 1)]):
                output.append(bias.choose(output, *top_k))
                if guess[agreed : agreed + 1] != output[-1:]:
                    break
            cache.lengths[row] += len(fed[row]) - len(guess) + agreed
    return [_hypothesis(output, end) for output in outputs]


@torch.no_grad()
def beam_search(
    network: Network, queries: Sequence[Query], width: int, barred: Sequence[int] = ()
) -> list[list[Decoded]]:
    """Up to `width` hypotheses for each query, the best first."""
    end = network.architecture.end_token
    context = network.encode([q.source for q in queries], [q.update for q in queries])
    cache = Cache([0] * len(queries))
    beams = [_Beam(index, [], 0.0) for index in range(len(queries))]
    ended: list[list[_Beam]] = [[] for _ in queries]

    while beams:
        fed = [beam.tokens[-1:] or queries[beam.query].prefix for beam in beams]
        states = network.decode(fed, context, [queries[b.query].update for b in beams], cache=cache)
        cache.lengths = [known + len(new) for known, new in zip(cache.lengths, fed, strict=True)]
        last = [stop - 1 for stop in accumulate(map(len, fed))]
        best = _logits(network, states[last], barred).log_softmax(-1).topk(max(width + 1, TOP_K))

        extensions: dict[int, list[_Beam]] = {}
        for row, beam in enumerate(beams):
            bias, tokens = queries[beam.query].bias, best.indices[row].tolist()
            scores = map(add, best.values[row].tolist(), bias.bonuses(beam.tokens, tokens))
            extensions.setdefault(beam.query, []).extend(
                _Beam(beam.query, [*beam.tokens, token], beam.score + score, row)
                for token, score in zip(tokens, scores, strict=True)
            )
        earlier, beams = beams, []
        for index, candidates in extensions.items():
            beams += _prune(candidates, ended[index], width, end, queries[index])
        parents = [beam.parent for beam in beams]
        if beams and [beam.query for beam in beams] != [beam.query for beam in earlier]:
            context = context.select(parents)
        cache = cache.select(parents)
    return [[_hypothesis(beam.tokens, end) for beam in found] for found in ended]


class _Beam(NamedTuple):
    query: int
    tokens: list[int]
    score: float
    parent: int = 0


def _prune(
    candidates: list[_Beam], ended: list[_Beam], width: int, end: int, query: Query
) -> list[_Beam]:
    """Move the best candidates that are complete into `ended`. Returns those that go on."""

    def merit(beam: _Beam) -> float:
        """A bias rewards each word that it expects; a mean would make it pay to drop the rest."""
        return beam.score if query.bias.reach else beam.score / len(beam.tokens)

    candidates.sort(key=lambda beam: -beam.score)
    is_last_step = len(candidates[0].tokens) >= query.max_length
    ended += [beam for beam in candidates[:width] if is_last_step or beam.tokens[-1] == end]
    ended.sort(key=merit, reverse=True)
    del ended[width:]
    going = [beam for beam in candidates if beam.tokens[-1] != end][:width]
    is_settled = len(ended) == width and merit(ended[0]) >= merit(going[0])
    return [] if is_last_step or is_settled else going


def _logits(network: Network, states: Tensor, barred: Sequence[int]) -> Tensor:
    logits = network.output(states).float()
    logits[:, [network.architecture.pad_token, *barred]] = -math.inf
    return logits


def _hypothesis(tokens: list[int], end: int) -> Decoded:
    return Decoded(tokens[:-1], True) if tokens[-1] == end else Decoded(tokens, False)
