"""Calibration: shrinks the step for a model that it would hurt."""

import torch
from torch import Tensor

from sartor.engines.neural.adaptation.steps import AdaptationSet, adapt
from sartor.engines.neural.model.network import Network, TokenPair

SCALES = (1.0, 0.5, 0.25, 0.125, 0.0625)
NOISE = 1.1  # losses within this ratio count as equal
CERTAINTY = 2.0  # standard errors by which a loss must be higher, so that no one pair decides
TOLERANCE = 0.05  # a token's loss that is as good as none


def find_scale(
    network: Network, sets: list[AdaptationSet], answers: list[TokenPair], prefix_length: int
) -> float:
    """The largest scale that is not clearly worse on the `answers` than its half, or than none."""
    if not sets:
        return 1.0
    lengths = torch.tensor([len(answer.target) - prefix_length for answer in answers])

    def losses_at(scale: float) -> Tensor:
        scaled = [AdaptationSet(examples, scale * strength) for examples, strength in sets]
        updates = adapt(network, scaled, prefix_length)
        with torch.no_grad():
            return network.losses(answers, prefix_length, updates).cpu() / lengths

    unadapted, losses = losses_at(0.0), losses_at(SCALES[0])
    for scale in SCALES:
        halved = losses_at(scale / 2)
        if not (_is_worse(losses, unadapted) or _is_worse(losses, halved)):
            return scale
        losses = halved
    return 0.0


def _is_worse(losses: Tensor, others: Tensor) -> bool:
    if not losses.isfinite().all():
        return True
    excess = losses - others
    error = excess.std(correction=0) / len(excess) ** 0.5
    least = max(float((NOISE - 1) * others.mean()), float(CERTAINTY * error), TOLERANCE)
    return float(excess.mean()) > least
