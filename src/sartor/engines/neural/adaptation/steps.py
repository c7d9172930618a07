"""Tunes a model for each sentence of a batch on that sentence's own examples.

Only a few layers are tuned. All that lies below them is the same at every step,
so an example passes through it once, and never backwards.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from sartor.engines.neural.model.linear import Linear
from sartor.engines.neural.model.lowrank import AdaptedBatch, Factors, Tape, Update
from sartor.engines.neural.model.network import Frozen, Network, TokenPair
from sartor.engines.neural.model.packing import Packing, batches

# A step is sized so that, to first order, it would lower the example's loss by this many times
# that loss (Polyak's rule), times the set's strength. Nothing here depends on a model's scale.
STEP = 1.9
MARGIN = 2.0  # by which the right token's logit should lead, so that it also wins in a new sentence
TOP_K = 8  # tokens a position that stay in the softmax; the rest have next to no gradient
TOKENS_AT_ONCE = 1024


class AdaptationSet(NamedTuple):
    """What one sentence's model is to learn."""

    examples: Sequence[TokenPair]  # the most useful first
    strength: float


def schedule(count: int) -> list[int]:
    """The examples in the order of their steps: all, the best two, and the best.

    Each round ends with the best example, since the last step weighs most.
    """
    return [index for size in (count, 2, 1) for index in reversed(range(min(size, count)))]


class _Adapter:
    def __init__(self, adaptation_set: AdaptationSet, device: torch.device) -> None:
        examples, self.strength = adaptation_set
        self.steps = [examples[i] for i in schedule(len(examples))] if self.strength > 0 else []
        self.shortlist = torch.empty(0, dtype=torch.long, device=device)  # in ascending order
        self.seen: set[TokenPair] = set()
        self.update = Update()


def adapt(network: Network, sets: Sequence[AdaptationSet], prefix_length: int = 1) -> list[Update]:
    """`prefix_length` target tokens are given to the decoder, and so are not learnt."""
    *_, updates = adapt_stepwise(network, sets, prefix_length)
    return updates


def adapt_stepwise(
    network: Network, sets: Sequence[AdaptationSet], prefix_length: int
) -> Iterator[list[Update]]:
    """Gives the updates as they stand after each pass through the network."""
    adapters = [_Adapter(each, network.device) for each in sets]
    yield (updates := [adapter.update for adapter in adapters])
    pairs = list(dict.fromkeys(pair for each in adapters for pair in each.steps))
    prepared: dict[TokenPair, Frozen] = {}
    for batch in batches([max(map(len, pair)) for pair in pairs], TOKENS_AT_ONCE):
        chosen = [pairs[index] for index in batch]
        with torch.no_grad():
            prepared.update(zip(chosen, network.run_frozen(chosen), strict=False))
        yield updates
    for step in range(max((len(adapter.steps) for adapter in adapters), default=0)):
        active = [adapter for adapter in adapters if step < len(adapter.steps)]
        for batch in batches([len(each.steps[step].target) for each in active], TOKENS_AT_ONCE):
            own = [active[index] for index in batch]
            _step(network, own, [adapter.steps[step] for adapter in own], prepared, prefix_length)
            yield updates


def _step(
    network: Network,
    adapters: list[_Adapter],
    pairs: list[TokenPair],
    prepared: dict[TokenPair, Frozen],
    prefix_length: int,
) -> None:
    packing = Packing([len(pair.target) - 1 for pair in pairs], network.device)
    tape = Tape(network.tuned_layers)
    batch = AdaptedBatch(packing, [adapter.update for adapter in adapters], tape)
    with torch.enable_grad():
        states = network.run_tuned(pairs, [prepared[pair] for pair in pairs if prepared], batch)

    learnt = [slice(row.start + prefix_length - 1, row.stop) for row in packing.slices]
    labels = [torch.tensor(pair.target[prefix_length:], device=network.device) for pair in pairs]
    rows = [states.detach()[tokens] for tokens in learnt]
    _widen_shortlists(network.output, adapters, pairs, rows, labels)
    losses, gradient = [], torch.zeros_like(states)
    for adapter, tokens, row, wanted in zip(adapters, learnt, rows, labels, strict=True):
        loss, gradient[tokens] = _loss_and_gradient(network.output, adapter.shortlist, row, wanted)
        losses.append(loss)
    by_row = tape.gradients(states, gradient)
    for adapter, loss, gradients in zip(adapters, losses, by_row, strict=True):
        _descend(adapter.update, gradients, STEP * adapter.strength * loss)


def _widen_shortlists(
    output: Linear,
    adapters: list[_Adapter],
    pairs: list[TokenPair],
    states: list[Tensor],
    labels: list[Tensor],
) -> None:
    """The whole vocabulary is scored just once an example, to find the tokens that compete."""
    new = [row for row, adapter in enumerate(adapters) if pairs[row] not in adapter.seen]
    if not new:
        return
    chunks = torch.cat([states[row] for row in new]).split(192)
    top_k = torch.cat([output(chunk).topk(TOP_K, sorted=False).indices for chunk in chunks])
    for row, found in zip(new, top_k.split([len(labels[row]) for row in new]), strict=True):
        adapter = adapters[row]
        adapter.shortlist = torch.cat([adapter.shortlist, found.flatten(), labels[row]]).unique()
        adapter.seen.add(pairs[row])


def _loss_and_gradient(
    output: Linear, shortlist: Tensor, states: Tensor, labels: Tensor
) -> tuple[float, Tensor]:
    """Cross-entropy with a margin, summed over (tokens, width) states, and its gradient by them."""
    weight = output.weight.index_select(0, shortlist).float()
    logits = states.float() @ weight.T
    if output.bias is not None:
        logits += output.bias[shortlist]
    is_right = (shortlist == labels[:, None]).float()
    scores = (logits - MARGIN * is_right).log_softmax(-1)
    return -float((scores * is_right).sum()), (scores.exp() - is_right) @ weight


def _descend(update: Update, gradients: dict[Linear, Factors], fall: float) -> None:
    """Move each layer in proportion to its norm, far enough to lower the loss by `fall`."""
    directions = {layer: gradient.whitened() for layer, gradient in gradients.items()}
    roots = {layer: math.sqrt(slope) for layer, (_, slope) in directions.items() if slope > 0}
    total = sum(layer.norm * root for layer, root in roots.items())
    if 0 < total < math.inf and 0 < fall < math.inf:
        for layer, root in roots.items():
            (inputs, outputs), _ = directions[layer]
            update.add(layer, Factors(inputs, outputs * (-fall / total * layer.norm / root)))
