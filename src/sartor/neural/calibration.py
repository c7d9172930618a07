"""Shrinks the step for a model that it would hurt."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F

from sartor.neural.adaptation import Lesson, Pair, adapt
from sartor.neural.network import Network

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
            context = network.encode([pair.source for pair in answers])
            states = network.decode([pair.target[:-1] for pair in answers], context, updates)
            labels = torch.tensor(
                [token for pair in answers for token in pair.target[1:]], device=network.device
            )
            learnt = [
                place >= prefix_length for pair in answers for place in range(1, len(pair.target))
            ]
            return float(F.cross_entropy(network.output(states[learnt]).float(), labels[learnt]))

    unadapted, loss = loss_at(0.0), loss_at(SCALES[0])
    for scale in SCALES:
        halved = loss_at(scale / 2)
        if loss <= NOISE * min(unadapted, halved):
            return scale
        loss = halved
    return 0.0
