"""Tunes a model for each sentence of a batch on that sentence's own examples.

Only a few layers are tuned. All that lies below them is the same at every step,
so an example passes through it once, and never backwards.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor

from sartor.engines.neural.model.linear import Linear
from sartor.engines.neural.model.lowrank import AdaptedBatch, Factors, Tape, Update, whitened
from sartor.engines.neural.model.network import Frozen, Network, Rows, TokenPair
from sartor.engines.neural.model.packing import Packing, batches, pack
from sartor.engines.neural.model.top_k import top_k

# A step is sized so that, to first order, it would lower the example's loss by this many times
# that loss (Polyak's rule), times the set's strength. Nothing here depends on a model's scale.
STEP = 1.9
MARGIN = 2.0  # by which the right token's logit should lead, so that it also wins in a new sentence
ENOUGH = 4.0  # an example's loss; after one step from there, another would change next to nothing
TOP_K = 8  # tokens a position that stay in the softmax; the rest have next to no gradient
TOKENS_AT_ONCE = 1024
SCORED_AT_ONCE = 96  # tokens, whose logits then stay in the processor's cache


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
    def __init__(self, adaptation_set: AdaptationSet) -> None:
        examples, self.strength = adaptation_set
        self.steps = [examples[i] for i in schedule(len(examples))] if self.strength > 0 else []
        self.shortlist: set[int] = set()
        self.losses: dict[TokenPair, float] = {}  # before each example's latest step
        self.update = Update()

    def is_due(self, step: int) -> bool:
        return step < len(self.steps) and self.losses.get(self.steps[step], math.inf) > ENOUGH


def adapt(network: Network, sets: Sequence[AdaptationSet], prefix_length: int = 1) -> list[Update]:
    """`prefix_length` target tokens are given to the decoder, and so are not learnt."""
    *_, updates = adapt_stepwise(network, sets, prefix_length)
    return updates


def adapt_stepwise(
    network: Network,
    sets: Sequence[AdaptationSet],
    prefix_length: int,
    tokens: int = TOKENS_AT_ONCE,
) -> Iterator[list[Update]]:
    """Gives the updates as they stand after each pass, of so many `tokens` at most."""
    adapters = [_Adapter(each) for each in sets]
    yield (updates := [adapter.update for adapter in adapters])
    pairs = list(dict.fromkeys(pair for each in adapters for pair in each.steps))
    prepared: dict[TokenPair, Frozen] = {}
    for batch in batches([max(map(len, pair)) for pair in pairs], tokens):
        chosen = [pairs[index] for index in batch]
        with torch.no_grad():
            prepared.update(zip(chosen, network.run_frozen(chosen), strict=False))
        yield updates
    for step in range(max((len(adapter.steps) for adapter in adapters), default=0)):
        active = [adapter for adapter in adapters if adapter.is_due(step)]
        for batch in batches([len(each.steps[step].target) for each in active], tokens):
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
    rows = [states.detach()[tokens] for tokens in learnt]
    labels = [pair.target[prefix_length:] for pair in pairs]
    new = [row for row, adapter in enumerate(adapters) if pairs[row] not in adapter.losses]
    for row, found in zip(new, _competitors(network.output, [rows[n] for n in new]), strict=True):
        adapters[row].shortlist.update(found, labels[row])
    shortlists = [sorted(adapter.shortlist) for adapter in adapters]
    losses, gradient = [], torch.zeros_like(states)
    for tokens, *own in zip(
        learnt, _tensors(shortlists, network), rows, _tensors(labels, network), strict=True
    ):
        loss, gradient[tokens] = _loss_and_gradient(network.output, *own)
        losses.append(loss)
    for adapter, pair, value in zip(adapters, pairs, torch.stack(losses).tolist(), strict=True):
        adapter.losses[pair] = value
    _descend(adapters, pairs, tape.gradients(states, gradient))


def _tensors(rows: Rows, network: Network) -> Sequence[Tensor]:
    """In one transfer, as a GPU stops for each."""
    tokens, packing = pack(rows, network.device)
    return packing.split(tokens)


def _competitors(output: Linear, rows: list[Tensor]) -> list[list[int]]:
    """The whole vocabulary is scored just once an example, to find the tokens that compete."""
    if not rows:
        return []
    chunks = torch.cat(rows).split(SCORED_AT_ONCE)
    found = iter(torch.cat([top_k(output(chunk), TOP_K)[1] for chunk in chunks]).flatten().tolist())
    return [list(islice(found, TOP_K * len(row))) for row in rows]


def _loss_and_gradient(
    output: Linear, shortlist: Tensor, states: Tensor, labels: Tensor
) -> tuple[Tensor, Tensor]:
    """Cross-entropy with a margin, summed over (tokens, width) states, and its gradient by them."""
    weight = output.weight.index_select(0, shortlist).float()
    logits = states.float() @ weight.T
    if output.bias is not None:
        logits += output.bias[shortlist]
    is_right = (shortlist == labels[:, None]).float()
    scores = (logits - MARGIN * is_right).log_softmax(-1)
    return -(scores * is_right).sum(), (scores.exp() - is_right) @ weight


def _descend(
    adapters: list[_Adapter], pairs: list[TokenPair], gradients: dict[Linear, list[Factors]]
) -> None:
    """Moves each layer in proportion to its norm, and all of them as far as STEP says."""
    for layer, rows in gradients.items():
        rows[:] = (
            Factors(adapter.update.inputs_for(layer, pair, inputs), outputs)
            for adapter, pair, (inputs, outputs) in zip(adapters, pairs, rows, strict=True)
        )
    directions, slopes = zip(*map(whitened, gradients.values()), strict=True)
    by_row = zip(adapters, pairs, torch.stack(slopes, 1).sqrt().tolist(), *directions, strict=True)
    for adapter, pair, roots, *changes in by_row:
        moves = [each for each in zip(gradients, roots, changes, strict=True) if each[1] > 0]
        total = sum(layer.norm * root for layer, root, _ in moves)
        fall = STEP * adapter.strength * adapter.losses[pair]
        if 0 < total < math.inf and 0 < fall < math.inf:
            for layer, root, change in moves:
                adapter.update.add(layer, pair, change, -fall / total * layer.norm / root)
