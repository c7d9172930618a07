"""A linear layer, with the fastest product for weights that never change."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

Side = Literal["inputs", "outputs"]
Product = Callable[[Tensor], Tensor]

_MAX_DENSITY = 0.15  # above it, the dense product is the faster
_USUAL_TOKENS = 64  # a hint to oneDNN for laying weights out


class Linear:
    """`sparse` names the side that faces a ReLU, where nearly all values are zero."""

    def __init__(
        self, weight: Tensor, bias: Tensor | None = None, sparse: Side | None = None
    ) -> None:
        self.weight = weight  # (out, in)
        self.bias = bias
        # In bfloat16, and on a GPU, multiplying the zeros is faster than finding them.
        self._sparse = sparse if weight.is_cpu and weight.dtype == torch.float32 else None

    def __call__(self, inputs: Tensor) -> Tensor:
        """(tokens, in) to (tokens, out). Autograd sees it only if the weights are being trained."""
        if self.weight.requires_grad:
            return F.linear(inputs, self.weight, self.bias)
        return self._forward(inputs)

    @cached_property
    def norm(self) -> float:
        return float(torch.linalg.vector_norm(self.weight, dtype=torch.float32))

    @cached_property
    def _forward(self) -> Product:
        product = _sparse_product if self._sparse == "inputs" else _dense_product
        return product(self.weight, self.bias)

    @cached_property
    def transposed(self) -> Product:
        """The way back: (tokens, out) to (tokens, in)."""
        product = _sparse_product if self._sparse == "outputs" else _dense_product
        return product(self.weight.T, None)


def _dense_product(weight: Tensor, bias: Tensor | None) -> Product:
    """Lays the weights out for oneDNN once. `F.linear` would do so on every call."""
    if not (weight.is_cpu and torch.backends.mkldnn.is_available()) or (
        weight.dtype == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported()
    ):
        return lambda inputs: F.linear(inputs, weight, bias)
    laid_out = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), _USUAL_TOKENS)
    return lambda inputs: torch.ops.mkldnn._linear_pointwise(inputs, laid_out, bias, "none", [], "")


def _sparse_product(weight: Tensor, bias: Tensor | None) -> Product:
    """Sums just the weights of the inputs that are not zero: in t5-small, one in twenty."""
    by_input = weight.T.contiguous()

    def product(inputs: Tensor) -> Tensor:
        values, width = inputs.detach().numpy().ravel(), len(by_input)
        places = np.flatnonzero(values != 0)
        if len(places) > _MAX_DENSITY * len(values):
            return F.linear(inputs, by_input.T, bias)
        starts = np.searchsorted(places, np.arange(0, len(values), width))
        columns, offsets, factors = map(torch.from_numpy, (places % width, starts, values[places]))
        outputs = F.embedding_bag(
            columns, by_input, offsets, mode="sum", per_sample_weights=factors
        )
        return outputs if bias is None else outputs.add_(bias)

    return product
