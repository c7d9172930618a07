"""How much work a sentence gets."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sartor.engines.protocol import Depth, Hypothesis
from sartor.errors import SartorError
from sartor.memory.examples import EXAMPLES, MIN_COVERAGE, Example
from sartor.text.words import words

MIN_SIMILARITY = 0.4  # of the best match, for a hypothesis to stand by itself


class Effort(NamedTuple):
    examples: int  # at most
    min_coverage: float  # a further example must add this share of the sentence's phrases
    sure_posterior: float  # a hypothesis that is as likely among its rivals needs no neural model
    depth: Depth = Depth.DECODER
    beam: int = 1  # at least
    takes_votes: bool = False  # among several models that are tuned in different ways

    @staticmethod
    def named(name: str) -> "Effort":
        if name not in EFFORTS:
            raise SartorError(f"the effort is one of {', '.join(EFFORTS)}, not {name!r}")
        return EFFORTS[name]

    def for_fine_tuned(self) -> "Effort":
        """Such a model beats even a sure hypothesis, and its user has chosen quality over time."""
        if self.depth < Depth.DECODER:
            return self
        return self._replace(sure_posterior=math.inf, beam=4)

    def sure_hypothesis(
        self, text: str, examples: Sequence[Example], hypotheses: Sequence[Hypothesis]
    ) -> str | None:
        """The best hypothesis, if tuning would be unlikely to improve on it.

        It may lack no more of the best example's words than `text` does. Otherwise older pairs
        could outvote a correction.
        """
        if not (examples and hypotheses):
            return None
        (source, target, similarity, _), ((hypothesis, *gaps), posterior) = (
            examples[0],
            hypotheses[0],
        )
        is_sure = not gaps and posterior >= self.sure_posterior and similarity >= MIN_SIMILARITY
        return (
            hypothesis
            if is_sure and _lacking(target, hypothesis) <= _lacking(source, text)
            else None
        )


NORMAL = Effort(EXAMPLES, MIN_COVERAGE, sure_posterior=0.7)
EFFORTS = {
    "fast": NORMAL._replace(examples=1, sure_posterior=0, depth=Depth.UPPER_DECODER),
    "normal": NORMAL,
    "best": NORMAL._replace(examples=12, min_coverage=0.07, takes_votes=True),
}


def _lacking(model: str, text: str) -> int:
    return (Counter(words(model.lower())) - Counter(words(text.lower()))).total()
