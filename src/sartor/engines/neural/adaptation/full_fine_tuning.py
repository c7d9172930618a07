"""Li, Zhang and Zong's adaptation: one pass of Adadelta over a copy of all the weights."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.model.network import Network, TokenPair

PAIRS_A_STEP = 16
RATES = {"rnnsearch": 0.5}
PRETRAINED_RATE = 0.15  # they were not trained with steps as long as Adadelta's


def adadelta(tensors: Iterable[Tensor], rate: float) -> torch.optim.Optimizer:
    """With Zeiler's constants. It expects a loss that is summed over a sentence's tokens."""
    return torch.optim.Adadelta(tensors, lr=rate, rho=0.95, eps=1e-6)


def tune_copy(
    checkpoint: Checkpoint,
    general: Network,
    pairs: Sequence[TokenPair],
    prefix_length: int,
    strength: float,
) -> Network:
    """`general` is the checkpoint's network. The first pairs are learnt last, and so weigh most."""
    if not pairs or not strength:
        return general
    place = general.device, general.output.weight.dtype
    copy = checkpoint.trainable(general.device)
    rate = RATES.get(general.architecture.family, PRETRAINED_RATE)
    optimiser = adadelta(copy.tensors.values(), strength * rate)
    for start in reversed(range(0, len(pairs), PAIRS_A_STEP)):
        with torch.enable_grad():
            network = copy.network(*place)
            network.losses(pairs[start : start + PAIRS_A_STEP], prefix_length).mean().backward()
        optimiser.step()
        optimiser.zero_grad()
    with torch.no_grad():
        return copy.network(*place)
