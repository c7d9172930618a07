"""A sentence's likeliest translations, as hypotheses for another engine."""

import re
from collections.abc import Iterator, Sequence

from sartor.engines.hiero.kernels import in_threads
from sartor.engines.hiero.model import Model
from sartor.engines.hiero.tokens import find_reserved
from sartor.engines.protocol import Hypothesis


def nbest(model: Model, texts: Sequence[str], count: int) -> Iterator[list[Hypothesis]]:
    """Up to `count` for each masked text, the best first."""

    def hypothesis(text: str) -> list[Hypothesis]:
        if find_reserved(text):
            return []
        reading = model.reader.read(text)
        found = model.translate(reading, count, rivals=count)
        gaps = re.compile(rf"\s*\b(?:{'|'.join(reading.unknown) or '(?!)'})\b\s*")
        # A gap at the end also stands for a word that is left out, wherever that was.
        return [
            Hypothesis((*gaps.split(each.text), *[""] * each.dropped), round(each.posterior, 3))
            for each in found
        ]

    return in_threads(hypothesis, texts, 1 if len(texts) == 1 else None)
