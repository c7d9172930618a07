"""The n-gram posterior bias: favours the phrases on which a sentence's hypotheses agree.

After Stahlberg, de Gispert, Hasler and Byrne (2017). Token sequences are kept as strings, a
character a token, so that counting an n-gram is one call.
"""

from collections.abc import Iterable, Sequence
from operator import mul

from sartor.engines.protocol import BIAS_WEIGHTS

BARRED = 1000.0
_START, _BREAK = "\0", "\1"


class NgramBias:
    def __init__(
        self,
        hypotheses: Iterable[tuple[list[list[int]], float]] = (),
        weights: Sequence[float] = BIAS_WEIGHTS,
        barred: Iterable[list[int]] = (),
    ):
        """Each hypothesis comes in pieces, which no n-gram spans, and with its posterior.

        An n-gram that is `barred` is never completed, if there is any other way on.
        """
        self._barred = tuple(map(_spell, barred))
        self._hypotheses = [
            (_START + _BREAK.join(map(_spell, pieces)), posterior)
            for pieces, posterior in hypotheses
        ]
        self._weights = weights
        self.reach = sum(weights) if self._hypotheses else 0  # the largest bonus

    def features(self, output: Sequence[int], tokens: Sequence[int]) -> list[list[float]]:
        """For each token, if it came next: the root of the posterior of each n-gram that it ends.

        An n-gram earns only as often as a hypothesis has it.
        """
        history, found = _START + _spell(output), []
        for token in _spell(tokens):
            own, containing = [0.0] * len(self._weights), self._hypotheses
            for length in range(min(len(own), len(history) + 1)):
                ngram = history[len(history) - length :] + token
                spent = history.count(ngram)
                containing = [each for each in containing if each[0].count(ngram) > spent]
                if not containing:
                    break
                own[length] = sum(posterior for _, posterior in containing) ** 0.5
            found.append(own)
        return found

    def bonuses(self, output: Sequence[int], tokens: Sequence[int]) -> list[float]:
        history = _START + _spell(output) if self._barred else ""
        return [
            sum(map(mul, self._weights, own)) - BARRED * (history + token).endswith(self._barred)
            for token, own in zip(_spell(tokens), self.features(output, tokens), strict=True)
        ]

    def choose(self, output: Sequence[int], tokens: list[int], scores: list[float]) -> int:
        """`tokens` are the model's best, in descending order of their `scores`."""
        reach = BARRED if self._barred else self.reach
        if scores[0] - scores[1] >= reach:
            return tokens[0]
        close = [t for t, s in zip(tokens, scores, strict=True) if scores[0] - s < reach]
        totals = list(map(float.__add__, scores, self.bonuses(output, close)))
        return close[totals.index(max(totals))]


def _spell(tokens: Iterable[int]) -> str:
    return "".join([chr(token + 2) for token in tokens])
