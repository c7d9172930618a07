"""A linear layer whose weights never change."""

import os
from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor

_USUAL_TOKENS = 64  # a hint to oneDNN for laying weights out

# oneDNN and its wrapper in torch each keep a kernel for every number of tokens that they have
# seen, up to 1,024, which comes to hundreds of megabytes. They read these on first use.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "96")
os.environ.setdefault("LRU_CACHE_CAPACITY", "96")


class Linear:
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self.weight = weight  # (out, in)
        self.bias = bias

    def __call__(self, inputs: Tensor) -> Tensor:
        """(tokens, in) to (tokens, out). Autograd does not see it: `transposed` is the way back."""
        if self._laid_out is None:
            return F.linear(inputs, self.weight, self.bias)
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self._laid_out, self.bias, "none", [], ""
        )
        return outputs

    def transposed(self, gradients: Tensor) -> Tensor:
        """(tokens, out) to (tokens, in)."""
        return gradients @ self.weight

    @cached_property
    def norm(self) -> float:
        return float(torch.linalg.vector_norm(self.weight, dtype=torch.float32))

    @cached_property
    def _laid_out(self) -> Tensor | None:
        """The weights in the order that oneDNN reads them.

        `F.linear` lays them out anew on every call, which for a few tokens is half of the work.
        """
        if not (self.weight.is_cpu and torch.backends.mkldnn.is_available()):
            return None
        if self.weight.dtype == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
            return None
        laid_out: Tensor = torch.ops.mkldnn._reorder_linear_weight(self.weight, _USUAL_TOKENS)
        return laid_out
