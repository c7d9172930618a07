"""Of several translations, the one that has most in common with the others."""

from collections import Counter
from collections.abc import Sequence

from sartor.text.words import words

ORDER = 4


def agreements(candidates: Sequence[str], references: Sequence[str]) -> list[float]:
    """For each candidate, its share of n-grams in common with each reference, summed."""
    others = list(map(_ngrams, references))
    return [
        sum((own & other).total() / (own.total() + other.total() or 1) for other in others)
        for own in map(_ngrams, candidates)
    ]


def _ngrams(text: str) -> Counter[tuple[str, ...]]:
    found = words(text)
    return Counter(
        tuple(found[start : start + length])
        for length in range(1, ORDER + 1)
        for start in range(len(found) - length + 1)
    )
