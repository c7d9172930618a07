import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from sartor.engines.hiero.tuning.bleu import corpus_bleu, statistics_of
from sartor.engines.hiero.tuning.mira import NBestList, fit
from sartor.engines.hiero.vocabulary import SymbolTable

SENTENCES = st.lists(st.sampled_from("ab"), max_size=12)


@given(SENTENCES, SENTENCES)
def test_bleu_is_sacrebleus(candidate, reference):
    vocabulary = SymbolTable()
    statistics = statistics_of(vocabulary.text([candidate]), vocabulary.add(reference))
    scorer = BLEU(tokenize="none", smooth_method="none")
    expected = scorer.corpus_score([" ".join(candidate)], [[" ".join(reference)]])
    assert statistics[0].tolist() == [*expected.counts, *expected.totals, expected.ref_len]
    assert corpus_bleu(statistics) == pytest.approx(expected.score)


def test_mira_finds_the_feature_that_predicts_quality_and_repeats_with_its_seed():
    random, lists = np.random.default_rng(0), []
    for _ in range(200):
        matches = random.integers(1, 10, 20)
        statistics = np.float32([[m] * 4 + [10] * 5 for m in matches])
        lists.append(NBestList(np.float32([random.normal(0, 3, 20), matches]).T.copy(), statistics))
    start = np.array([1.0, -0.5])
    first, again, other = (fit(lists, start, np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert first[1] > 5 * abs(first[0])
    assert first.tolist() == again.tolist() != other.tolist()
