"""Shrinks the step for a model that it would hurt."""

from collections.abc import Sequence

import torch

from sartor.neural.adaptation import Lesson, adapt
from sartor.neural.network import Network, Pair

SCALES = (1.0, 0.5, 0.25, 0.125, 0.0625)
NOISE = 1.1  # losses within this ratio count as equal on so small a sample


def find_scale(
    network: Network, lessons: Sequence[Lesson], answers: Sequence[Pair], prefix_length: int
) -> float:
    """The largest scale that is no worse on the held-out `answers` than its half, or none."""

    def loss_at(scale: float) -> float:
        scaled = [lesson._replace(strength=scale * lesson.strength) for lesson in lessons]
        updates = adapt(network, scaled, prefix_length)
        with torch.no_grad():
            return float(network.losses(answers, prefix_length, updates).sum())

    unadapted, loss = loss_at(0.0), loss_at(SCALES[0])
    for scale in SCALES:
        halved = loss_at(scale / 2)
        if loss <= NOISE * min(unadapted, halved):
            return scale
        loss = halved
    return 0.0
