import random

import pytest
import torch
from tiny_models import FAMILIES, load

from sartor.engines.neural.adaptation.steps import AdaptationSet, adapt
from sartor.engines.neural.decoding.ngram_bias import NgramBias
from sartor.engines.neural.decoding.search import (
    TOP_K,
    GreedySearch,
    SearchQuery,
    beam_search,
    search,
)
from sartor.engines.neural.model.network import TokenPair
from sartor.engines.protocol import Depth


def greedy_search(network, queries):
    return [best for (best,) in search(network, queries, 1)]


def queries_for(network):
    """Tuned to end after different numbers of tokens, as a random model never would."""
    generator, shape = random.Random(1), network.architecture
    prefix = [shape.start_token, 77][: 1 + (shape.family == "m2m_100")]
    pairs = [
        TokenPair(
            tuple(generator.choices(range(4, 99), k=9 - n)),
            (*prefix, *generator.choices(range(4, 99), k=n), shape.end_token),
        )
        for n in range(1, 8)
    ]
    tuned = network.tuned_to(Depth.DEEP)
    updates = adapt(tuned, [AdaptationSet([pair] * 4, 0.5) for pair in pairs], len(prefix))
    return [
        SearchQuery(list(pair.source), prefix, 12, update)
        for pair, update in zip(pairs, updates, strict=True)
    ]


@torch.no_grad()
def next_scores(network, query, tokens):
    encoded = network.encode([query.source], [query.update])
    states = network.decode([query.prefix + tokens], encoded, [query.update])
    logits = network.output(states)[len(query.prefix) - 1 :]
    logits[:, network.architecture.pad_token] = -torch.inf
    return logits.log_softmax(-1)


def slow_greedy(network, query):
    tokens, scores = [], []
    while len(tokens) < query.max_length:
        best = next_scores(network, query, tokens)[-1].topk(TOP_K)
        scores.append(float(best.values[0] - best.values.logsumexp(0)))
        if (token := int(best.indices[0])) == network.architecture.end_token:
            return tokens, True, pytest.approx(scores, abs=1e-3)
        tokens.append(token)
    return tokens, False, pytest.approx(scores, abs=1e-3)


def roughly(found):
    return [[(*each[:2], pytest.approx(each.scores, abs=1e-3)) for each in own] for own in found]


@pytest.mark.parametrize("family", FAMILIES)
def test_greedy_equals_the_slow_way_whatever_is_speculated(tiny_models, family):
    network = load(tiny_models[family][0])
    queries = queries_for(network)
    expected = [slow_greedy(network, query) for query in queries]
    assert greedy_search(network, queries) == expected
    for query, (tokens, *_) in zip(queries, expected, strict=True):
        query.likely = [[*tokens[:2], 5, *tokens[2:], 6, 7], [*tokens, *tokens]]
    assert greedy_search(network, queries) == expected
    assert greedy_search(network, queries[3:4]) == expected[3:4]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("is_biased", [False, True])
def test_beam_search_ranks_by_true_scores_and_ignores_its_batch(tiny_models, family, is_biased):
    network = load(tiny_models[family][0])
    queries = queries_for(network)
    for query in queries if is_biased else ():
        query.bias = NgramBias([([slow_greedy(network, query)[0][1:]], 1.0)])
    found = search(network, queries, 3)
    assert found[2:3] == roughly(search(network, queries[2:3], 3))
    for query, hypotheses in zip(queries, found, strict=True):
        merits = []
        for tokens, finished, _ in hypotheses:
            labels = tokens + [network.architecture.end_token] * finished
            scores = next_scores(network, query, labels[:-1])[range(len(labels)), labels]
            bonus = sum(query.bias.bonuses(labels[:at], [t])[0] for at, t in enumerate(labels))
            merits.append(float(scores.sum() + bonus if is_biased else scores.mean()))
        assert len(merits) == 3
        assert merits == pytest.approx(sorted(merits, reverse=True), abs=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_beam_of_one_is_greedy(tiny_models, family):
    network = load(tiny_models[family][0])
    queries = queries_for(network)
    steps = beam_search(network, dict(enumerate(queries)), 1)
    assert {n: own for step in steps for n, own in step.items()} == dict(
        enumerate(roughly(search(network, queries, 1)))
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_rows_may_join_a_greedy_search_at_any_step(tiny_models, family):
    network = load(tiny_models[family][0])
    queries = queries_for(network)[::-1]
    greedy, found = GreedySearch(network), {}
    for number, query in enumerate(queries):
        greedy.add({number: query})
        found |= greedy.step()
    while greedy:
        found |= greedy.step()
    assert found == {n: [slow_greedy(network, query)] for n, query in enumerate(queries)}
