"""The two ways a network learns where a token stands: sinusoids, and T5's bias by distance."""

import math

import torch
from torch import Tensor

from sartor.engines.neural.model.architecture import Architecture


def sinusoids(architecture: Architecture, width: int) -> Tensor:
    """(max_positions, width): sines in the first half, cosines in the second."""
    half = width // 2
    positions = torch.arange(architecture.max_positions, dtype=torch.float64)
    exponents = torch.arange(half, dtype=torch.float64)
    if architecture.family == "m2m_100":
        positions += architecture.pad_token + 1
        exponents /= half - 1
    else:
        exponents /= half
    angles = positions[:, None] * 10000.0**-exponents
    return torch.cat([angles.sin(), angles.cos()], dim=1).float()


def bias_by_distance(table: Tensor, architecture: Architecture, *, causal: bool) -> Tensor:
    """Spread T5's (buckets, heads) table over every distance from query to key.

    Returns (heads, 2 * max_positions + 1), with distance 0 in the middle.
    """
    reach = architecture.max_positions
    ahead = torch.arange(-reach, reach + 1, device=table.device)
    buckets = len(table) if causal else len(table) // 2
    distance = (-ahead).clamp(min=0) if causal else ahead.abs()

    # Near distances have a bucket each; far ones share buckets that grow logarithmically.
    near = buckets // 2
    growth = math.log(architecture.max_relative_distance / near)
    far = near + (torch.log(distance.clamp(min=1) / near) / growth * (buckets - near)).long()
    bucket = torch.where(distance < near, distance, far.clamp(max=buckets - 1))
    if not causal:
        bucket += buckets * (ahead > 0)
    return table[bucket].T.contiguous()
