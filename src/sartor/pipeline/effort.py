"""How much work a sentence gets."""

import math
from typing import NamedTuple

from sartor.engines.protocol import Depth
from sartor.errors import SartorError
from sartor.memory.examples import EXAMPLES, MIN_COVERAGE
from sartor.pipeline.settings import Settings


class Effort(NamedTuple):
    examples: int = EXAMPLES  # at most
    min_coverage: float = MIN_COVERAGE
    settings: Settings = Settings()  # until self-tuning finds better ones
    greedy_from: float = 0.0  # the best match's similarity; below it, close choices are followed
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
        halved = tuple(each / 2 for each in self.settings.bias_weights)
        settings = self.settings._replace(bias_weights=halved)
        if settings.depth < Depth.NORMAL:
            return self._replace(settings=settings)
        settings = settings._replace(sure_posterior=math.inf)
        return self._replace(settings=settings, greedy_from=math.inf)


NORMAL = Effort(greedy_from=0.6)
EFFORTS = {
    "fast": Effort(examples=1, settings=Settings(Depth.SHALLOW, sure_posterior=0)),
    "normal": NORMAL,
    "best": NORMAL._replace(examples=12, min_coverage=0.07, uses_mbr=True),
}
