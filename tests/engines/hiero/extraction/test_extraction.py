import random
from collections import Counter
from math import log10

import numpy as np
import pytest
from grammars import as_text, chiang_rules, corpus_of, parse_rules, random_pairs

from sartor.engines.hiero.extraction import whole
from sartor.engines.hiero.extraction.corpus import Corpus, Limits
from sartor.engines.hiero.extraction.features import COUNTED
from sartor.engines.hiero.extraction.on_demand import extract_for
from sartor.engines.hiero.extraction.sampling import Query, SampleSize, sample
from sartor.engines.hiero.extraction.suffixes import add_suffixes, sort_suffixes
from sartor.engines.hiero.plain import TokenisedPair
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.vocabulary import SymbolTable

LIMITS = [Limits(), Limits(5, 4, (4, 4, 4)), Limits(8, 12, (8, 6, 5), is_tight=False)]


def whole_grammar(corpus, vocabulary, chosen=None):
    return parse_rules(as_text(whole.extract_all(corpus, chosen or Filter()), vocabulary, COUNTED))


def lexical_costs(pairs, side):
    """For each pair and word of that side, Koehn's lexical weight as a cost."""
    events = [
        (
            n,
            at,
            [pair[1 - side][link[1 - side]] for link in pair.links if link[side] == at] or [None],
        )
        for n, pair in enumerate(pairs)
        for at in range(len(pair[side]))
    ]
    joint = Counter((pairs[n][side][at], other) for n, at, others in events for other in others)
    totals = Counter(other for _, other in joint.elements())
    for pair in pairs:
        linked = {link[1 - side] for link in pair.links}
        totals.update(word for at, word in enumerate(pair[1 - side]) if at not in linked)
    return {
        (n, at): -log10(np.mean([joint[pairs[n][side][at], o] / totals[o] for o in others]))
        for n, at, others in events
    }


@pytest.mark.parametrize("limits", LIMITS)
@pytest.mark.parametrize("seed", range(12))
def test_the_whole_grammar_is_chiangs(seed, limits, monkeypatch):
    monkeypatch.setattr(whole, "PART", 7)
    pairs = random_pairs(seed)
    source_costs, target_costs = (lexical_costs(pairs, side) for side in (0, 1))
    expected = {}
    for n, pair in enumerate(pairs):
        for (source, target, here), (links, there) in chiang_rules(pair, limits).items():
            costs = sum(source_costs[n, i] for i in here), sum(target_costs[n, j] for j in there)
            expected.setdefault((source, target), []).append((costs, links))
    found = whole_grammar(*corpus_of(pairs, limits))
    assert found.keys() == expected.keys()

    sources, targets = (Counter(r[side] for r in expected for _ in expected[r]) for side in (0, 1))
    for (source, target), (features, links) in found.items():
        sightings = expected[source, target]
        assert features["CountEF"] == pytest.approx(log10(1 + len(sightings)), abs=1e-5)
        assert 10 ** -features["EgivenF"] == pytest.approx(len(sightings) / sources[source], 1e-4)
        assert 10 ** -features["FgivenE"] == pytest.approx(len(sightings) / targets[target], 1e-4)
        costs = features["LexFgivenE"], features["LexEgivenF"]
        assert (pytest.approx(costs, abs=1e-4), links) in sightings
        assert sum(costs) == pytest.approx(min(sum(each) for each, _ in sightings), abs=1e-3)


def can_use(sentence, source, span):
    def ends(symbols, at):
        if not symbols:
            return {at}
        if symbols[0].startswith("["):
            return {e for to in range(at + 1, len(sentence) + 1) for e in ends(symbols[1:], to)}
        return ends(symbols[1:], at + 1) if sentence[at : at + 1] == symbols[:1] else set()

    return any(e - at <= span for at in range(len(sentence)) for e in ends(source.split(), at))


@pytest.mark.parametrize("limits", LIMITS)
@pytest.mark.parametrize("seed", range(8))
def test_on_demand_gives_the_part_of_the_whole_that_the_sentences_can_use(seed, limits):
    corpus, vocabulary = corpus_of(random_pairs(seed, 12), limits)
    sentences = [random.Random(seed + n).choices("abcq", k=n) for n in (9, 0, 1, 7)]
    parts = extract_for(corpus, map(vocabulary.known, sentences), Filter())
    found, expected = (
        parse_rules(as_text(parts, vocabulary, COUNTED)),
        whole_grammar(corpus, vocabulary),
    )
    assert found.keys() == {
        r for r in expected if any(can_use(s, r[0], limits.span) for s in sentences)
    }
    for rule, (features, _) in found.items():
        for name in ("EgivenF", "Coherence", "CountEF", "CountF", "IsSingletonF"):
            assert features[name] == pytest.approx(expected[rule][0][name], abs=1e-5)


def test_the_inverse_probability_of_a_phrase_counts_its_target_everywhere():
    pairs = [TokenisedPair([source], ["x"], [(0, 0)]) for source in "aabc"]
    corpus, vocabulary = corpus_of(pairs, Limits())
    rules = parse_rules(
        as_text(extract_for(corpus, [vocabulary.known("a")], Filter()), vocabulary, COUNTED)
    )
    assert 10 ** -rules["a", "x"][0]["FgivenE"] == pytest.approx(2 / 4, 1e-5)


def test_a_sample_is_spread_out_and_starts_with_the_near_pairs():
    corpus, vocabulary = corpus_of([TokenisedPair(["a"], ["x"], [(0, 0)])] * 1000, Limits())
    query = Query.of(corpus, np.pad(vocabulary.known("a"), 1))
    seen = sample(corpus, query, np.array([777, 0]), SampleSize(sample=22, probes=99), max_runs=3)
    pairs = corpus.bitext.source.owners(seen.occurrences[:, 0]).tolist()
    assert pairs[:2] == [777, 0]
    assert len(set(pairs)) == 22
    assert np.diff(sorted(pairs)).max() < 100


@pytest.mark.parametrize("seed", range(10))
def test_suffixes_are_in_order_however_the_text_was_added(seed):
    generator = random.Random(seed)
    sentences = [generator.choices("ab", k=generator.randint(0, 15)) for _ in range(30)]
    text = SymbolTable().text(sentences)
    boundary = text.starts[generator.randrange(30)] - 1
    added = add_suffixes(sort_suffixes(text.words[: boundary + 1]), text.words, boundary)
    for suffixes in (sort_suffixes(text.words), added):
        ends = text.starts[text.owners(suffixes) + 1]
        phrases = [text.words[a:b].tolist() for a, b in zip(suffixes, ends, strict=True)]
        assert phrases == sorted(phrases)
        assert sorted(suffixes) == np.flatnonzero(text.words).tolist()


@pytest.mark.parametrize("seed", range(20))
def test_a_corpus_that_lags_differs_only_in_the_earlier_words_weights(seed):
    whole, _ = corpus_of(random_pairs(seed, 10), Limits())
    first, rest = (whole.bitext.only(part) for part in np.split(np.arange(10), [7]))
    earlier = Corpus.of(first, Limits())
    grown = earlier.with_more(rest, may_lag=True)
    for name in ("is_needed", "gaps", "wholes"):
        assert np.array_equal(getattr(grown, name), getattr(whole, name))
    for name in ("source_words", "target_words"):
        old, words, exact = (getattr(each, name) for each in (earlier, grown, whole))
        assert np.array_equal(words[len(old) :], exact[len(old) :])
        assert np.array_equal(words[: len(old)], old)


def test_pairs_added_later_count_as_if_they_had_been_there():
    corpus, vocabulary = corpus_of(random_pairs(3, 10), Limits())
    first, rest = (corpus.bitext.only(part) for part in np.split(np.arange(10), [6]))
    grown = Corpus.of(first, Limits()).with_more(rest)
    found, expected = (whole_grammar(each, vocabulary) for each in (grown, corpus))
    assert {r: f["EgivenF"] for r, (f, _) in found.items()} == {
        r: f["EgivenF"] for r, (f, _) in expected.items()
    }
