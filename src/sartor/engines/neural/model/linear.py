"""A linear layer, with the fastest product for weights that never change."""

from functools import cached_property
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.model.products import Layout, Product, dense_product, sparse_product

Side = Literal["inputs", "outputs"]


class Linear:
    """`sparse` names the side that faces a ReLU, where nearly all values are zero."""

    def __init__(
        self,
        weight: Tensor,
        bias: Tensor | None = None,
        sparse: Side | None = None,
        dense: Layout = dense_product,
    ) -> None:
        self.weight = weight  # (out, in)
        self.bias = bias
        # In bfloat16, and on a GPU, multiplying the zeros is faster than finding them.
        self._sparse = sparse if weight.is_cpu and weight.dtype == torch.float32 else None
        self._dense = dense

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
        product = sparse_product if self._sparse == "inputs" else self._dense
        return product(self.weight, self.bias)

    @cached_property
    def transposed(self) -> Product:
        """The way back: (tokens, out) to (tokens, in)."""
        product = sparse_product if self._sparse == "outputs" else self._dense
        return product(self.weight.T, None)
