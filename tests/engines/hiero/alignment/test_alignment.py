import lzma
from itertools import product

import numpy as np
import pytest
from grammars import toy_pairs

from sartor.engines.hiero.alignment.aligner import MAX_WORDS, Aligner
from sartor.engines.hiero.alignment.batch import posteriors_of
from sartor.engines.hiero.alignment.hmm import REACH, Jumps
from sartor.engines.hiero.plain import tokens_of
from sartor.engines.hiero.vocabulary import SymbolTable


def slow_posteriors(emissions, nulls, jumps):
    """Sums over every alignment."""
    targets, sources = emissions.shape

    def jump(distance):
        return jumps.floor + (jumps.excess[REACH + distance] if abs(distance) <= REACH else 0)

    posteriors, total = np.zeros_like(emissions, float), 0
    for alignment in product([None, *range(sources)], repeat=targets):
        posterior, position = 1.0, -1
        for j, i in enumerate(alignment):
            if i is None:
                posterior, position = posterior * nulls[j], max(position, 0)
            else:
                norm = sum(jump(other - position) for other in range(sources))
                posterior, position = posterior * emissions[j, i] * jump(i - position) / norm, i
        posterior *= jump(sources - position)
        total += posterior
        for j, i in enumerate(alignment):
            if i is not None:
                posteriors[j, i] += posterior
    return posteriors / total


@pytest.mark.parametrize(("sources", "targets"), [(1, 1), (3, 4), (11, 3), (2, 6)])
def test_forward_backward_equals_the_sum_over_alignments(sources, targets):
    random = np.random.default_rng(sources)
    emissions = random.random((targets, sources), np.float32)
    nulls, jumps = random.random(targets, np.float32), Jumps.from_counts(random.random(17) * 99)
    starts = np.array([0, sources + 1]), np.array([0, targets + 1])
    found, _ = posteriors_of(*starts, emissions.ravel(), nulls, jumps)
    assert found == pytest.approx(slow_posteriors(emissions, nulls, jumps).ravel(), abs=1e-5)


def texts_of(pairs, vocabulary, is_tokenised=False):
    sides = zip(*pairs, strict=True)
    return [
        vocabulary.text(tokens_of(t, is_tokenised=is_tokenised) for t in side) for side in sides
    ]


def linked_words(aligner, pairs):
    vocabulary = SymbolTable()
    source, target = texts_of(pairs, vocabulary)
    links = aligner.align(source, target, vocabulary)
    return [vocabulary.spell(np.array([source.words[i], target.words[j]])) for i, j in links]


@pytest.fixture(scope="module")
def aligner():
    vocabulary = SymbolTable()
    return Aligner.train(*texts_of(toy_pairs(), vocabulary), vocabulary)


def test_a_new_pair_is_aligned_with_its_new_words(aligner):
    pair = "Please check the shiny pipe.", "Bitte das blanke Rohr prüfen."
    expected = ["please bitte", "check prüfen", "the das", "shiny blanke", "pipe rohr", ". ."]
    assert linked_words(aligner, [pair]) == expected


def test_empty_and_overlong_pairs_get_no_links_and_disturb_no_other(aligner):
    pairs = [("", "Rad"), ("pipe " * (MAX_WORDS + 1), "Rohr"), ("valve", "Ventil"), ("pipe", "")]
    assert linked_words(aligner, pairs) == ["valve ventil"]


def test_training_repeats_on_any_number_of_threads(monkeypatch):
    vocabulary, counts = SymbolTable(), []
    texts = texts_of(toy_pairs() * 20, vocabulary)
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        counts.append(Aligner.train(*texts, vocabulary).counts)
    assert np.array_equal(*counts)


def test_error_rate_on_hansards(shared_data):
    folder = shared_data / "align" / "hansards.en-fr"
    test = (folder / "test.folded.tsv").read_text("utf-8").splitlines()
    train = lzma.decompress((folder / "train.tsv.xz").read_bytes()).decode().splitlines()
    vocabulary = SymbolTable()
    source, target = texts_of([line.split("\t") for line in test + train], vocabulary, True)
    links = Aligner.train(source, target, vocabulary).align(source, target, vocabulary)
    found = {(i, j) for i, j in links.tolist() if i < source.starts[len(test)]}
    gold = {
        (source.starts[n] + int(i), target.starts[n] + int(j)): "-" in link
        for n, line in enumerate((folder / "test.gold").read_text().splitlines())
        for link in line.split()
        for i, j in [link.replace("?", "-").split("-")]
    }
    sure = {link for link, is_sure in gold.items() if is_sure}
    assert 1 - (len(found & sure) + len(found & gold.keys())) / (len(found) + len(sure)) < 0.1


def test_a_verb_is_linked_further_than_any_jump_that_was_learnt(aligner):
    pair = "You must open the pipe every 9 hours.", "Sie müssen das Rohr alle 9 Stunden öffnen."
    assert "open öffnen" in linked_words(aligner, [pair])
