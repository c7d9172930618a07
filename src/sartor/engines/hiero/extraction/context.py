"""Features that say how well the places where a rule was found resemble the sentence at hand."""

import numpy as np

from sartor.engines.hiero.extraction.corpus import Corpus
from sartor.engines.hiero.extraction.features import side_totals
from sartor.engines.hiero.extraction.layouts import PatternMatches
from sartor.engines.hiero.extraction.nearest import Nearest
from sartor.engines.hiero.extraction.tally import Tally
from sartor.engines.hiero.kernels import Array, inner, kernel

CONTEXTUAL = (
    # How much likelier the rule is, in log10, among the occurrences that:
    "GivenNear",  # are in near pairs
    "GivenLeft",  # have the same word before them
    "GivenRight",
    "GivenForm",  # are written in the same case and spacing
    "FormUnseen",  # whether it was never found in that case and spacing
    "NearWords",  # its source words, times the similarity of the nearest pair that has it
)
_COUNT, _NEAR, _LEFT, _RIGHT, _FORM, _SIMILARITY = range(6)
NEAR_WEIGHT = 20  # how many occurrences one in an identical sentence is worth


def gather_evidence(
    corpus: Corpus, words: Array, forms: Array, seen: PatternMatches, near: Nearest
) -> Array:
    evidence, starts = np.empty((len(seen.occurrences), 6), np.float32), corpus.bitext.source.starts
    _gather(
        corpus,
        words,
        forms,
        seen,
        starts[near.pairs],
        starts[near.pairs + 1],
        near.similarities,
        evidence,
    )
    return evidence


def contextual_features(tallied: Tally, evidence: Array, words: Array) -> list[Array]:
    """`words` counts each rule's source words."""
    sums = tallied.grammar.features
    prior = sums[:, _COUNT] / side_totals(tallied, _COUNT)
    gains = [
        np.log10((sums[:, kind] / prior + 1) / (side_totals(tallied, kind) + 1))
        for kind in (_NEAR, _LEFT, _RIGHT, _FORM)
    ]
    nearest = evidence[tallied.facts["occurrence"], _SIMILARITY]
    return [*gains, sums[:, _FORM] == 0, nearest * words]


@kernel
def _gather(
    corpus: Corpus,
    words: Array,
    forms: Array,
    seen: PatternMatches,
    starts: Array,
    stops: Array,
    similarities: Array,
    evidence: Array,
) -> None:
    text = corpus.bitext.source.words
    for number in range(len(seen.patterns)):
        pattern, pair = seen.patterns[number], 0
        for index in range(seen.firsts[number], seen.firsts[number + 1]):
            found, row = seen.occurrences[index], evidence[index]
            # Occurrences in the near pairs come first, in the order of the pairs.
            while pair < len(starts) and not starts[pair] <= found[0] < stops[pair]:
                pair += 1
            row[_COUNT], row[_SIMILARITY] = 1, similarities[pair] if pair < len(starts) else 0
            row[_NEAR] = NEAR_WEIGHT * row[_SIMILARITY] ** 4
            row[_LEFT] = text[found[0] - 1] == words[pattern[0] - 1]
            row[_RIGHT] = text[found[5]] == words[pattern[5]]
            row[_FORM] = _has_same_forms(corpus.bitext.forms, found, forms, pattern)


@inner
def _has_same_forms(found_forms: Array, found: Array, forms: Array, pattern: Array) -> bool:
    for run in range(0, len(pattern), 2):
        for offset in range(pattern[run + 1] - pattern[run]):
            if found_forms[found[run] + offset] != forms[pattern[run] + offset]:
                return False
    return True
