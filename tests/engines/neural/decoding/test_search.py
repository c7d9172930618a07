import random

import pytest
import torch
from tiny_models import FAMILIES, load

from sartor.engines.neural.adaptation.steps import AdaptationSet, adapt
from sartor.engines.neural.decoding.forced import force
from sartor.engines.neural.decoding.ngram_bias import NgramBias
from sartor.engines.neural.decoding.search import (
    FINAL_BIAS,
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

    def merit(query, tokens, finished, _):
        labels = tokens + [network.architecture.end_token] * finished
        scores = next_scores(network, query, labels[:-1])[range(len(labels)), labels]
        bonus = sum(query.bias.bonuses(labels[:at], [t])[0] for at, t in enumerate(labels))
        return float(scores.sum() + FINAL_BIAS * bonus if is_biased else scores.mean())

    found = search(network, queries, 3)
    assert found[2:3] == roughly(search(network, queries[2:3], 3))
    for query, hypotheses in zip(queries, found, strict=True):
        merits = [merit(query, *each) for each in hypotheses]
        assert len(merits) == 3
        assert merits[0] >= merit(query, *search(network, [query], 1)[0][0]) - 1e-4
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


@pytest.mark.parametrize("family", FAMILIES)
def test_a_threshold_narrows_a_beam_down_to_greedy_search(tiny_models, family):
    network = load(tiny_models[family][0])
    queries = queries_for(network)
    expected, full = roughly(search(network, queries, 1)), search(network, queries, 4)
    for query in queries:
        query.threshold = 0
    assert search(network, queries, 4) == expected != full


@pytest.mark.parametrize("family", FAMILIES)
def test_forced_decoding_shows_the_choices_that_a_biased_search_makes(tiny_models, family):
    network = load(tiny_models[family][0])
    for query in queries_for(network):
        query.bias = NgramBias([([slow_greedy(network, query)[0][1:]], 1.0)], weights := [2, 1, 3])
        ((tokens, is_finished, scores),) = search(network, [query], 1)[0]
        choices = force(network, query, tokens + [network.architecture.end_token] * is_finished, ())
        assert choices.scores[choices.is_right] == pytest.approx(scores, abs=1e-3)
        best = (choices.scores + choices.ngrams @ weights).argmax(1)
        assert (best == choices.is_right.argmax(1)).all()
