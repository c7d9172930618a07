"""A sentence's likeliest translations, as hypotheses for another engine."""

import re

from sartor.engines.hiero.model import Model
from sartor.engines.hiero.tokens import find_reserved
from sartor.engines.protocol import Hypothesis


def nbest(model: Model, text: str, count: int) -> tuple[Hypothesis, ...]:
    """Up to `count` for a masked text, the best first."""
    if find_reserved(text):
        return ()
    reading = model.reader.read(text)
    gaps = re.compile(rf"\s*\b(?:{'|'.join(reading.unknown) or '(?!)'})\b\s*")
    # A gap at the end also stands for a word that is left out, wherever that was.
    return tuple(
        Hypothesis((*gaps.split(each.text), *[""] * each.dropped), round(each.posterior, 3))
        for each in model.translate(reading, count, top_k=count)
    )
