"""How much work a sentence gets."""

import math
from collections import Counter
from typing import NamedTuple

from sartor.engines.protocol import Depth, Request
from sartor.errors import SartorError
from sartor.memory.examples import EXAMPLES, MIN_COVERAGE
from sartor.text.words import words

MIN_SIMILARITY = 0.4  # of the best match, for a hypothesis to stand by itself


class Effort(NamedTuple):
    examples: int  # at most
    min_coverage: float  # a further example must add this share of the sentence's phrases
    sure_posterior: float  # a hypothesis that is as likely needs no neural model
    depth: Depth = Depth.NORMAL
    greedy_from: float = 0.0  # the best match's similarity; below it, close choices are followed
    bias: float = 1.0  # times its usual weights
    uses_mbr: bool = False  # among several systems: models that are tuned in different ways

    @staticmethod
    def named(name: str) -> "Effort":
        if name not in EFFORTS:
            raise SartorError(f"the effort is one of {', '.join(EFFORTS)}, not {name!r}")
        return EFFORTS[name]

    def for_fine_tuned(self) -> "Effort":
        """Such a model beats even a sure hypothesis, and its user has chosen quality over time.

        It also knows most of what the hypotheses could tell it.
        """
        if self.depth < Depth.NORMAL:
            return self._replace(bias=0.5)
        return self._replace(sure_posterior=math.inf, greedy_from=math.inf, bias=0.5)

    def sure_hypothesis(self, request: Request) -> str | None:
        """The grammar's best, if tuning would be unlikely to improve on it.

        It may lack no more of the best example's words than the source does. Otherwise older pairs
        could outvote a correction.
        """
        if not (request.examples and request.hypotheses):
            return None
        (text, *gaps), posterior = request.hypotheses[0]
        source, target, similarity, _ = request.examples[0]
        is_sure = not gaps and posterior >= self.sure_posterior and similarity >= MIN_SIMILARITY
        return (
            text if is_sure and _lacking(target, text) <= _lacking(source, request.text) else None
        )


GREEDY = Effort(EXAMPLES, MIN_COVERAGE, sure_posterior=0.7)
NORMAL = GREEDY._replace(greedy_from=0.6)
EFFORTS = {
    "fast": GREEDY._replace(examples=1, sure_posterior=0, depth=Depth.SHALLOW),
    "normal": NORMAL,
    "best": NORMAL._replace(examples=12, min_coverage=0.07, uses_mbr=True),
}


def _lacking(model: str, text: str) -> int:
    return (Counter(words(model.lower())) - Counter(words(text.lower()))).total()
