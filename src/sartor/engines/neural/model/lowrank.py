"""One model a sentence, without copying a model.

For a linear layer with inputs X (tokens, in) and output gradients G (tokens, out), the weight
gradient is exactly Gᵀ X. After a step of size a the layer therefore computes

    y = x Wᵀ − a (x Xᵀ) G

so a sentence's model is a few thin matrices laid over weights that never change.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sartor.engines.neural.model.linear import Linear
from sartor.engines.neural.model.packing import Packing

DAMPING = 0.3, 3.0  # of the inputs and of the gradients, in mean squared norms of a token


class Factors(NamedTuple):
    """The (out, in) matrix outputsᵀ @ inputs, never multiplied out.

    They are in float32. In bfloat16, each new rank would have a kernel compiled for it.
    """

    inputs: Tensor  # (rank, in)
    outputs: Tensor  # (rank, out)


def whitened(gradients: Sequence[Factors]) -> tuple[list[Factors], Tensor]:
    """For each, a direction of descent, and its inner product with the gradient.

    What all of an example's tokens have in common dominates a plain gradient, and spills over
    to every other sentence. So each side is divided by its own damped covariance, as in K-FAC.
    That takes only the Gram matrices, as (XᵀX + λ)⁻¹ Xᵀ = Xᵀ (X Xᵀ + λ)⁻¹.
    """
    inputs, outputs = (pad_sequence(list(side), True) for side in zip(*gradients, strict=True))
    ranks = [len(each.inputs) for each in gradients]
    grams = torch.stack([inputs @ inputs.mT, outputs @ outputs.mT])
    means = grams.diagonal(0, 2, 3).sum(2) / grams.new_tensor(ranks)
    damped = grams / means[..., None, None]
    for side, damping in zip(damped, DAMPING, strict=True):
        side.diagonal(0, 1, 2).add_(damping)
    inverses = torch.linalg.inv_ex(damped).inverse
    slopes = torch.mul(*(inverses @ grams)).sum((1, 2))
    padded = zip(gradients, torch.bmm(*inverses) @ outputs, ranks, strict=True)
    return [Factors(each.inputs, own[:rank]) for each, own, rank in padded], slopes


class Update(dict[Linear, Factors]):
    """What one sentence's model adds to the weights of the general one."""

    def __init__(self) -> None:
        self._places: dict[tuple[Linear, Hashable], slice] = {}

    def inputs_for(self, layer: Linear, example: Hashable, latest: Tensor) -> Tensor:
        """A further step on an example keeps the first one's inputs, which have hardly moved.

        That nearly halves the rank, and with it what each step of a search has to read.
        """
        place = self._places.get((layer, example))
        return self[layer].inputs[place] if place else latest

    def add(self, layer: Linear, example: Hashable, change: Factors, rate: float) -> None:
        if place := self._places.get((layer, example)):
            self[layer].outputs[place].add_(change.outputs, alpha=rate)
            return
        earlier = [self[layer]] if layer in self else []
        rank = sum(len(each.inputs) for each in earlier)
        self._places[layer, example] = slice(rank, rank + len(change.inputs))
        scaled = change.inputs, rate * change.outputs
        # `cat` also copies a lone view, which would otherwise keep its whole batch alive.
        self[layer] = Factors(*map(torch.cat, zip(*earlier, scaled, strict=True)))


@dataclass
class Tape:
    """The inputs and outputs of the layers being tuned, recorded during a forward pass."""

    layers: Collection[Linear]
    recorded: dict[Linear, tuple[Tensor, Tensor, Packing]] = field(default_factory=dict)

    def gradients(self, outputs: Tensor, output_gradients: Tensor) -> dict[Linear, list[Factors]]:
        """Runs the backward pass. Gives each layer's weight gradient, for each row."""
        inputs, taped, packings = zip(*self.recorded.values(), strict=True)
        with torch.enable_grad():  # handed the gradients themselves, torch would import sympy
            total = (outputs * output_gradients).sum()
        found = zip(self.recorded, inputs, torch.autograd.grad(total, taped), packings, strict=True)
        return {
            layer: list(map(Factors, packing.split(own), packing.split(gradient.float())))
            for layer, own, gradient, packing in found
        }


@dataclass
class AdaptedBatch:
    """Packed rows, each with a model of its own."""

    packing: Packing
    updates: Sequence[Update] = ()  # none for the general model
    tape: Tape | None = None

    def apply(self, layer: Linear, inputs: Tensor) -> Tensor:
        """(tokens, in) to (tokens, out), each token through its own row's weights."""
        changes = _Changes(self.packing, [update.get(layer) for update in self.updates])
        if inputs.requires_grad and not layer.weight.requires_grad:
            outputs: Tensor = _UpdatedLinear.apply(inputs, layer, changes)  # type: ignore[no-untyped-call]
        else:
            outputs = changes.added_to(layer(inputs), inputs)
        if self.tape and layer in self.tape.layers:
            outputs.requires_grad_()
            self.tape.recorded[layer] = inputs.detach().float(), outputs, self.packing
        return outputs


class _Changes(NamedTuple):
    """To one layer."""

    packing: Packing
    by_row: list[Factors | None]

    def transposed(self) -> "_Changes":
        return self._replace(by_row=[each and Factors(*reversed(each)) for each in self.by_row])

    def added_to(self, outputs: Tensor, inputs: Tensor) -> Tensor:
        if not any(self.by_row):
            return outputs
        changed, lengths, changes = outputs.float(), list[int](), list[Factors | None]()
        for length, change in zip(self.packing.lengths, self.by_row, strict=True):
            if changes and change is changes[-1]:  # a sentence's beams take one product
                lengths[-1] += length
            else:
                lengths.append(length)
                changes.append(change)
        rows = (each.split_with_sizes(lengths) for each in (inputs.float(), changed))
        for row, result, change in zip(*rows, changes, strict=True):
            if change and len(row):
                result.addmm_(F.linear(row, change.inputs), change.outputs)
        return changed.to(outputs.dtype)


class _UpdatedLinear(torch.autograd.Function):
    """One node for the whole batch; left alone, autograd would copy the batch for every row."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, layer: Linear, changes: _Changes) -> Tensor:
        ctx.layer, ctx.changes = layer, changes
        return changes.added_to(layer(inputs), inputs)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        (gradient,) = gradients
        plain = ctx.layer.transposed(gradient)
        return ctx.changes.transposed().added_to(plain, gradient), None, None
