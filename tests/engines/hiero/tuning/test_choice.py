from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from grammars import toy_pairs

from sartor.engines.hiero import storage
from sartor.engines.hiero.decoding.marginals import margins
from sartor.engines.hiero.decoding.pruning import RuleSignals
from sartor.engines.hiero.decoding.search import search
from sartor.engines.hiero.decoding.uses import expected_uses
from sartor.engines.hiero.hashing import ABSENT
from sartor.engines.hiero.model import FEATURES, PRUNING_SIGNALS, TOP_K
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.training import prepare
from sartor.engines.hiero.tuning import choice
from sartor.engines.hiero.tuning.choice import choose_rules
from sartor.engines.hiero.tuning.tuner import tuning_pairs
from sartor.engines.model_folder import read_manifest
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language

PAIRS = [Pair(*pair) for pair in toy_pairs()]
DEV = PAIRS[::7]


@pytest.fixture(scope="module")
def untuned():
    return prepare(PAIRS, DEV, (), seed=0)


@pytest.fixture(scope="module")
def model(untuned):
    return untuned.model


@pytest.fixture(scope="module")
def pairs(untuned):
    return tuning_pairs(untuned.model, untuned.dev)


def all_derivations(problem):
    """Each as a list of source sides."""
    by_cell = []
    for matches in np.split(problem.matches, problem.match_starts[1:-1]):
        by_cell.append([])
        for side, _, _, *gaps in matches.tolist():
            fillers = product(*(by_cell[gap] for gap in gaps if gap != ABSENT))
            by_cell[-1] += [sum(each, [side]) for each in fillers]
    return by_cell[-1]


@pytest.mark.parametrize("seed", range(3))
def test_margins_are_those_of_all_derivations(model, seed):
    reading = model.reader.read("Please open the red pipe")
    problem = model.build_problem(reading, model.extract(reading))
    scores = np.random.default_rng(seed).normal(size=len(problem.sides))
    best = [scores[problem.sides == side].max() for side in range(problem.sides[-1] + 1)]
    marginals = defaultdict(lambda: -np.inf)
    for sides in all_derivations(problem):
        for side in sides:
            marginals[side] = max(marginals[side], sum(best[each] for each in sides))
    top = max(marginals.values())
    expected = [top - marginals[side] + best[side] for side in problem.sides] - scores
    assert margins(problem, scores) == pytest.approx(expected)


def test_the_uses_of_rules_add_up_to_the_derivations_features(model, pairs):
    problem = pairs[0].problem
    found = search(problem, model.language_model, model.weights[:-1], 40, 10)
    posteriors = np.random.default_rng(0).dirichlet(np.ones(len(found.roots)))
    summed = expected_uses(found, posteriors) @ problem.features
    is_local = np.array(FEATURES[:-1]) != "LanguageModel"
    assert summed[is_local] == pytest.approx((posteriors @ found.features)[is_local], abs=1e-4)


def test_scores_are_the_signals_by_their_weights(model, pairs):
    signals = RuleSignals.of(pairs[0].problem, pairs[0].kinds, model.weights[:-1])
    pruning = np.random.default_rng(0).normal(size=len(PRUNING_SIGNALS))
    matrix = signals.matrix(np.arange(len(pairs[0].kinds)))
    assert signals.scores(pruning) == pytest.approx(matrix @ pruning, abs=1e-3)


def test_the_choice_keeps_few_rules_and_the_same_translations(model, pairs):
    chosen, again = (choose_rules(model, pairs, model.weights, seed=1) for _ in range(2))
    assert 0.1 < chosen.share < 0.5
    assert chosen.pruning.tolist() == again.pruning.tolist()
    pruned = replace(model, filter=chosen.filter, pruning=chosen.pruning)
    for pair in pairs:
        assert pruned.translate(pair.reading)[0].text == model.translate(pair.reading)[0].text


@pytest.mark.parametrize(("bound", "expected"), [(1, choice.CHEAPER), (-1, Filter())])
def test_a_pattern_goes_only_if_little_used(model, pairs, monkeypatch, bound, expected):
    monkeypatch.setattr(choice, "FILTERED_USE", bound)
    assert choose_rules(model, pairs[:5], model.weights, seed=0).filter == expected


def test_pairs_that_use_no_rule_leave_all_rules(model):
    unknown = tuning_pairs(model, [Pair("zebra quagga", "Zebra Quagga")])
    assert choose_rules(model, unknown, model.weights, seed=0) == (Filter(), None, 1)


def test_the_harshest_pruning_leaves_a_translation_and_spares_long_lists(model, pairs):
    pruning = np.array([-1.0 * (name == "Rules") for name in PRUNING_SIGNALS])
    harsh, reading = replace(model, pruning=pruning), pairs[0].reading
    assert harsh.translate(reading)[0].text == DEV[0].target
    assert len(harsh.translate(reading, TOP_K)) < len(model.translate(reading, TOP_K))
    assert harsh.translate(reading, TOP_K + 1) == model.translate(reading, TOP_K + 1)


def test_pruning_is_saved(model, tmp_path):
    pruning, folder = np.arange(len(PRUNING_SIGNALS)) / 4, tmp_path / "model"
    languages = Language.parse("en"), Language.parse("de")
    storage.save(replace(model, pruning=pruning), languages, folder)
    assert storage.load(folder, read_manifest(folder)).pruning.tolist() == pruning.tolist()
