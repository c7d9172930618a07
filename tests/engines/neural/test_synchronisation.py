"""Counts, on the CPU, the calls at which a GPU and its host would wait for each other."""

import random
from functools import partial

import pytest
import torch
from tiny_models import load
from torch.overrides import TorchFunctionMode

from sartor.engines.neural.adaptation.steps import AdaptationSet, adapt_stepwise
from sartor.engines.neural.decoding.search import GreedySearch, SearchQuery, beam_search
from sartor.engines.neural.measures import token_log_likelihoods
from sartor.engines.neural.model.network import TokenPair
from sartor.engines.protocol import Depth

READING = "item tolist numpy cpu __float__ __int__ __bool__ __index__ __contains__".split()
SHAPED_BY_VALUES = "nonzero unique masked_select repeat_interleave".split()
COPYING = "tensor new_tensor as_tensor".split()
MOST_A_STEP = 25


class Waits(TorchFunctionMode):
    count = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name = function.__name__
        self.count += name in READING + SHAPED_BY_VALUES + COPYING
        if name in ("__getitem__", "__setitem__"):
            index = args[1] if isinstance(args[1], tuple) else args[1:2]
            self.count += any(
                isinstance(each, list) or getattr(each, "dtype", None) == torch.bool
                for each in index
            )
        return function(*args, **kwargs or {})


def pairs(count):
    draw = random.Random(count)

    def tokens():
        return *draw.sample(range(4, 300), draw.randint(3, 18)), 3

    return [TokenPair(tokens(), (0, *tokens())) for _ in range(count)]


def adaptation(network, rows):
    examples = iter(pairs(2 * rows))
    sets = [AdaptationSet([next(examples), next(examples)], 0.2) for _ in range(rows)]
    return adapt_stepwise(network, sets, 1)


def queries(network, rows):
    *_, updates = adaptation(network, rows)
    found = zip(pairs(rows), updates, strict=True)
    return {n: SearchQuery(list(pair.source), [0], 6, own) for n, (pair, own) in enumerate(found)}


def greedy(network, rows):
    search = GreedySearch(network)
    search.add(queries(network, rows))
    return iter(lambda: search.step() if search else None, None)


def beam(network, rows):
    return beam_search(network, queries(network, rows), 4)


def scoring(network, rows):
    return map(partial(token_log_likelihoods, network, prefix_length=1), [pairs(rows // 2)])


@pytest.mark.parametrize("steps_of", [adaptation, greedy, beam, scoring])
def test_a_step_waits_less_often_than_it_has_rows(tiny_models, steps_of):
    network = load(tiny_models["marian"][0]).tuned_to(Depth.NORMAL)
    steps, counts = steps_of(network, 2 * MOST_A_STEP), []
    with Waits() as waits:
        for _ in steps:
            counts.append(waits.count - sum(counts))
    assert 0 < max(counts) < MOST_A_STEP
