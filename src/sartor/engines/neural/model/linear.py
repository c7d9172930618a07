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
        self._dense, self._products = dense, dict[Side, Product]()

    def __call__(self, inputs: Tensor) -> Tensor:
        """(tokens, in) to (tokens, out). Autograd sees it only if the weights are being trained."""
        if self.weight.requires_grad:
            return F.linear(inputs, self.weight, self.bias)
        return self.product("inputs")(inputs)

    @cached_property
    def norm(self) -> float:
        return float(torch.linalg.vector_norm(self.weight, dtype=torch.float32))

    def transposed(self, gradients: Tensor) -> Tensor:
        """The way back: (tokens, out) to (tokens, in)."""
        return self.product("outputs")(gradients)

    def product(self, given: Side) -> Product:
        """Of what is on that side. It is laid out on the first call."""
        if given not in self._products:
            layout = sparse_product if self._sparse == given else self._dense
            parts = (self.weight, self.bias) if given == "inputs" else (self.weight.T, None)
            self._products[given] = layout(*parts)
        return self._products[given]
