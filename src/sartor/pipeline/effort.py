"""How much work a sentence gets."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sartor.engines.protocol import Depth, Draft
from sartor.errors import SartorError
from sartor.memory.examples import EXAMPLES, MIN_COVERAGE, Example
from sartor.text.words import words

MIN_SIMILARITY = 0.4  # of the best match, for a draft to stand by itself


class Effort(NamedTuple):
    examples: int  # at most
    min_coverage: float  # a further example must add this share of the sentence's phrases
    sure_chance: float  # a draft that is as likely among its rivals needs no neural model
    depth: Depth = Depth.DECODER
    beam: int = 1  # at least
    takes_votes: bool = False  # among several models that are tuned in different ways

    @staticmethod
    def named(name: str) -> "Effort":
        if name not in EFFORTS:
            raise SartorError(f"the effort is one of {', '.join(EFFORTS)}, not {name!r}")
        return EFFORTS[name]

    def for_specialist(self) -> "Effort":
        """Such a model beats even a sure draft, and its user has chosen quality over time."""
        if self.depth < Depth.DECODER:
            return self
        return self._replace(sure_chance=math.inf, beam=4)

    def sure_draft(
        self, text: str, examples: Sequence[Example], drafts: Sequence[Draft]
    ) -> str | None:
        """The best draft, if tuning would be unlikely to improve on it.

        It may lack no more of the best example's words than `text` does. Otherwise older pairs
        could outvote a correction.
        """
        if not (examples and drafts):
            return None
        (source, target, similarity, _), ((draft, *gaps), chance) = examples[0], drafts[0]
        is_sure = not gaps and chance >= self.sure_chance and similarity >= MIN_SIMILARITY
        return draft if is_sure and _lacking(target, draft) <= _lacking(source, text) else None


NORMAL = Effort(EXAMPLES, MIN_COVERAGE, sure_chance=0.7)
EFFORTS = {
    "fast": NORMAL._replace(examples=1, sure_chance=0, depth=Depth.UPPER_DECODER),
    "normal": NORMAL,
    "best": NORMAL._replace(examples=12, min_coverage=0.07, takes_votes=True),
}


def _lacking(model: str, text: str) -> int:
    return (Counter(words(model.lower())) - Counter(words(text.lower()))).total()
