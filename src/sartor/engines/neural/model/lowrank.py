"""One model a sentence, without copying a model.

For a linear layer with inputs X (tokens, in) and output gradients G (tokens, out), the weight
gradient is exactly Gᵀ X. After a step of size a the layer therefore computes

    y = x Wᵀ − a (x Xᵀ) G

so a sentence's model is a few thin matrices laid over weights that never change.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.model.linear import Linear
from sartor.engines.neural.model.packing import Packing

DAMPING = 0.3, 3.0  # of the inputs and of the gradients, in mean squared norms of a token


class Factors(NamedTuple):
    """The (out, in) matrix outputsᵀ @ inputs, never multiplied out.

    They are in float32. In bfloat16, each new rank would have a kernel compiled for it.
    """

    inputs: Tensor  # (rank, in)
    outputs: Tensor  # (rank, out)

    def whitened(self) -> tuple["Factors", float]:
        """A direction of descent for this gradient, and its inner product with the gradient.

        What all of an example's tokens have in common dominates a plain gradient, and spills over
        to every other sentence. So each side is divided by its own damped covariance, as in K-FAC.
        That takes only the Gram matrices, as (XᵀX + λ)⁻¹ Xᵀ = Xᵀ (X Xᵀ + λ)⁻¹.
        """
        grams = torch.stack([F.linear(part, part) for part in self])
        damped = grams / grams.diagonal(0, 1, 2).mean(1)[:, None, None]
        damped.diagonal(0, 1, 2).add_(grams.new_tensor(DAMPING)[:, None])
        inverses = torch.linalg.inv_ex(damped).inverse
        slope = torch.mul(*(inverses @ grams)).sum()
        return Factors(self.inputs, torch.mm(*inverses) @ self.outputs), float(slope)


class Update(dict[Linear, Factors]):
    """What one sentence's model adds to the weights of the general one."""

    def add(self, layer: Linear, change: Factors) -> None:
        earlier = [self[layer]] if layer in self else []
        # `cat` also copies a lone view, which would otherwise keep its whole batch alive.
        self[layer] = Factors(*map(torch.cat, zip(*earlier, change, strict=True)))


@dataclass
class Tape:
    """The inputs and outputs of the layers being tuned, recorded during a forward pass."""

    layers: Collection[Linear]
    recorded: dict[Linear, tuple[Tensor, Tensor, Packing]] = field(default_factory=dict)

    def gradients(self, outputs: Tensor, output_gradients: Tensor) -> list[dict[Linear, Factors]]:
        """Run the backward pass. Returns, for each row, each layer's weight gradient."""
        inputs, taped, packings = zip(*self.recorded.values(), strict=True)
        with torch.enable_grad():  # handed the gradients themselves, torch would import sympy
            total = (outputs * output_gradients).sum()
        gradients = torch.autograd.grad(total, taped)
        by_layer = [
            map(Factors, packing.split(own), packing.split(gradient.float()))
            for own, gradient, packing in zip(inputs, gradients, packings, strict=True)
        ]
        return [dict(zip(self.recorded, row, strict=True)) for row in zip(*by_layer, strict=True)]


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
