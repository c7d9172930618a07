"""The best few of a whole vocabulary's scores."""

import torch
from torch import Tensor

BLOCK = 64


def top_k(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """As `scores.topk(count)`, which on a CPU takes several times as long as finding a maximum.

    They lie in the blocks with the highest maxima, or in what is left after the last block.
    """
    blocks, rest = divmod(scores.shape[1], BLOCK)
    if blocks <= count or not scores.is_cpu:
        return scores.topk(count)
    best = scores[:, : blocks * BLOCK].unflatten(1, (blocks, BLOCK)).amax(2).topk(count).indices
    inside = (best[:, :, None] * BLOCK + torch.arange(BLOCK)).flatten(1)
    after = torch.arange(blocks * BLOCK, blocks * BLOCK + rest).expand(len(scores), rest)
    tokens = torch.cat([inside, after], dim=1)
    values, places = scores.gather(1, tokens).topk(count)
    return values, tokens.gather(1, places)
