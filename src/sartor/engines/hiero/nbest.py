"""A sentence's likeliest translations, as hypotheses for another engine."""

import copy
import re
from collections.abc import Sequence

import numpy as np

from sartor.engines.hiero.model import Model
from sartor.engines.hiero.tokens import find_reserved
from sartor.engines.protocol import Hypothesis


def nbest(
    model: Model, text: str, count: int, weights: Sequence[float] = ()
) -> tuple[Hypothesis, ...]:
    """Up to `count` for a masked text, the best first. Any `weights` replace the model's."""
    if find_reserved(text):
        return ()
    reading = model.reader.read(text)
    if weights:
        model = copy.copy(model)  # with what it has cached
        model.weights = np.array(weights)
    gaps = re.compile(rf"\s*\b(?:{'|'.join(reading.unknown) or '(?!)'})\b\s*")
    # A gap at the end also stands for a word that is left out, wherever that was.
    return tuple(
        Hypothesis((*gaps.split(each.text), *[""] * each.dropped), round(each.posterior, 3))
        for each in model.translate(reading, count, top_k=count)
    )
