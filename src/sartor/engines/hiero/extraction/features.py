"""What is said of each rule. A probability is given as a cost: minus its log10."""

import numpy as np

from sartor.engines.hiero.extraction.layouts import PatternMatches
from sartor.engines.hiero.extraction.tally import Tally
from sartor.engines.hiero.kernels import Array

COUNTED = (
    "EgivenF",  # among the rules of its source side
    "FgivenE",
    "LexEgivenF",
    "LexFgivenE",
    "Coherence",  # that an occurrence of the source side gives any rule
    "CountEF",  # log10 of one more than the count
    "CountF",
    "IsSingletonFE",
    "IsSingletonF",
)


def counted_features(tallied: Tally, seen: PatternMatches, inverse: Array) -> list[Array]:
    """The first column of evidence counts the occurrences. `inverse` is p(source | target)."""
    facts, counts = tallied.facts, tallied.grammar.features[:, 0]
    source_counts = side_totals(tallied, 0)
    occurrences = np.diff(seen.firsts)[facts["pattern"]]
    return [
        np.log10(source_counts / counts),
        np.log10(1 / inverse),
        facts["target_cost"],
        facts["source_cost"],
        np.log10(occurrences / source_counts),
        np.log10(1 + counts),
        np.log10(1 + source_counts),
        counts == 1,
        source_counts == 1,
    ]


def side_totals(tallied: Tally, column: int) -> Array:
    """For each rule, that evidence summed over all the rules of its source side."""
    sides = tallied.facts["side"]
    return np.bincount(sides, tallied.grammar.features[:, column])[sides]


def sampled_inverse(tallied: Tally, seen: PatternMatches, totals: Array) -> Array:
    """Estimated for rules without gaps, and 1 for the rest. `totals` counts each pattern."""
    facts = tallied.facts
    scales = (totals / np.maximum(np.diff(seen.firsts), 1))[facts["pattern"]]
    counts = 1 + (tallied.grammar.features[:, 0] - 1) * scales  # a lone find stands for itself
    return np.minimum(counts / np.where(facts["target_count"], facts["target_count"], counts), 1)
