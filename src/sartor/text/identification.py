"""Tells a text's language, and notices a table whose columns are the wrong way round."""

import math
from collections.abc import Sequence

import py3langid

from sartor.text.languages import Language

CLEAR_LEAD = 10.0  # in log-probability, of the swapped reading over the stated one


def rank_languages(text: str, among: Sequence[Language]) -> list[tuple[Language, float]]:
    """The likeliest first, each with its chance."""
    scores = dict(py3langid.rank(text[:1000]))
    own = {each: float(scores.get(each.code, min(scores.values()))) for each in among}
    odds = {each: math.exp(score - max(own.values())) for each, score in own.items()}
    return sorted(
        ((each, odd / sum(odds.values())) for each, odd in odds.items()), key=lambda each: -each[1]
    )


def look_swapped(pairs: Sequence[tuple[str, str]], source: Language, target: Language) -> bool:
    """True only on good evidence: single words and close relatives seldom give any."""

    def lead(text: str) -> float:
        scores = dict(py3langid.rank(text[:300]))
        return (
            float(scores[target.code] - scores[source.code])
            if {source.code, target.code} <= set(scores)
            else 0.0
        )

    leads = [lead(first) - lead(second) for first, second in pairs]
    swapped, straight = (
        sum(each > CLEAR_LEAD for each in leads),
        sum(each < -CLEAR_LEAD for each in leads),
    )
    return swapped > 3 * straight and 5 * swapped >= len(pairs)
