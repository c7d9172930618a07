"""The grammar of one sentence, extracted when it is needed (Lopez 2007)."""

from collections.abc import Iterable, Iterator

import numpy as np

from sartor.engines.hiero.extraction.context import CONTEXTUAL, contextual_features, gather_evidence
from sartor.engines.hiero.extraction.corpus import Corpus
from sartor.engines.hiero.extraction.features import COUNTED, counted_features, sampled_inverse
from sartor.engines.hiero.extraction.layouts import PatternMatches
from sartor.engines.hiero.extraction.nearest import NO_PAIRS, find_nearest
from sartor.engines.hiero.extraction.rule_features import LOCAL, count_source_words, local_features
from sartor.engines.hiero.extraction.sampling import Query, SampleSize, sample
from sartor.engines.hiero.extraction.tally import Tally, TallyInput, tally
from sartor.engines.hiero.hashing import number_keys
from sartor.engines.hiero.kernels import Array, in_threads
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.grammar import Grammar, with_words
from sartor.engines.hiero.rules.sides import index_sides

FEATURES = (*COUNTED, *CONTEXTUAL, *LOCAL)
EFFORT = SampleSize(sample=64, probes=300)
THOROUGH = SampleSize(sample=300, probes=3000)


def extract_in_context(corpus: Corpus, source: TallyInput, forms: Array, chosen: Filter) -> Grammar:
    """With all FEATURES. Source sides are positions, since a rule's place decides its features."""
    query = Query.of(corpus, source.words)
    near = find_nearest(corpus, query)
    seen = sample(corpus, query, near.pairs, EFFORT, _max_runs(chosen.frames))
    evidence = gather_evidence(corpus, source.words, forms, seen, near)
    tallied = tally(corpus, source, seen, evidence, chosen.frames)
    local = local_features(
        tallied.grammar,
        corpus.bitext.target,
        near,
        corpus.is_needed.take(source.words, mode="clip"),
    )
    contextual = contextual_features(tallied, evidence, count_source_words(tallied.grammar, local))
    features = np.array([*_counted(query, seen, tallied), *contextual, *local], np.float32).T
    return chosen.applied_to(tallied.grammar._replace(features=features), FEATURES)


def extract_for(corpus: Corpus, sentences: Iterable[Array], chosen: Filter) -> Iterator[Grammar]:
    """For each sentence, with the COUNTED features, the rules that no earlier one has had."""

    def extract(sentence: Array) -> tuple[Grammar, Array]:
        words = np.pad(sentence, 1)
        query = Query.of(corpus, words)
        seen = sample(corpus, query, NO_PAIRS.pairs, THOROUGH, _max_runs(chosen.frames))
        evidence = np.ones((len(seen.occurrences), 1), np.float32)
        tallied = tally(corpus, TallyInput(words, words), seen, evidence, chosen.frames)
        features = np.stack(_counted(query, seen, tallied), axis=1, dtype=np.float32)
        return with_words(tallied.grammar, words)._replace(features=features), tallied.facts["side"]

    written: set[int] = set()
    for grammar, placings in in_threads(extract, sentences):
        table, sides = index_sides(grammar)
        numbers, firsts = number_keys(table.keys[sides])
        keys = table.keys[sides[firsts]].tolist()
        is_new = np.array([key not in written for key in keys], bool)[numbers]
        written.update(keys)
        # A source side that the sentence has twice was extracted twice.
        yield chosen.applied_to(
            grammar.only(is_new & (placings == placings[firsts][numbers])), COUNTED
        )


def _counted(query: Query, seen: PatternMatches, tallied: Tally) -> list[Array]:
    starts, stops = seen.patterns[:, :2].T
    lows, highs = query.ranges[starts, stops - starts].T
    return counted_features(tallied, seen, sampled_inverse(tallied, seen, highs - lows))


def _max_runs(frames: Array) -> int:
    return int(np.flatnonzero(frames.any(axis=(1, 2))).max(initial=0)) + 1
