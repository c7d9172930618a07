"""Notices a table whose columns are the wrong way round."""

from collections.abc import Sequence

import py3langid

from sartor.text.languages import Language

CLEAR_LEAD = 10.0  # in log-probability, of the swapped reading over the stated one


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
