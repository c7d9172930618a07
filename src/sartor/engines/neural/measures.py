"""What the general model says of texts: where they lie, and how likely it finds them."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.model.network import Network, Rows, TokenPair
from sartor.engines.neural.model.packing import batches, pack

TOKENS_AT_ONCE = 2048


@torch.no_grad()
def mean_vectors(
    network: Network, sources: Rows, prefix_length: int, *, in_context: bool
) -> Tensor:
    """Of each source's words, at length 1: their encoder states, or else their embeddings."""
    vectors: dict[int, Tensor] = {}
    for batch in batches(list(map(len, sources)), TOKENS_AT_ONCE):
        rows = [sources[index] for index in batch]
        if in_context:
            states, packing = network.source_states(rows)
        else:
            tokens, packing = pack(rows, network.device)
            states = network.source_embedding[tokens]
        for index, row in zip(batch, packing.slices, strict=True):
            vectors[index] = states[row][prefix_length:-1].sum(0, dtype=torch.float32)
    return F.normalize(torch.stack([vectors[index] for index in range(len(sources))])).cpu()


@torch.no_grad()
def token_log_likelihoods(
    network: Network, pairs: Sequence[TokenPair], prefix_length: int
) -> list[list[float]]:
    found: dict[int, list[float]] = {}
    for batch in batches([max(map(len, pair)) for pair in pairs], TOKENS_AT_ONCE // 4):
        losses = network.token_losses([pairs[index] for index in batch], prefix_length)
        found.update(zip(batch, losses.neg().tolist(), strict=True))
    return [found[n][: len(pair.target) - prefix_length] for n, pair in enumerate(pairs)]
