"""Ways to multiply by (out, in) weights that never change. Each lays them out once."""

import warnings
from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.hardware import has_bfloat16

Product = Callable[[Tensor], Tensor]
Layout = Callable[[Tensor, Tensor | None], Product]  # of a weight and a bias

_MAX_DENSITY = 0.15  # above it, the dense product is the faster
_USUAL_TOKENS = 64  # a hint to oneDNN for laying weights out
_LEVELS = 127  # on each side of zero
_TINY = 1e-30

# torch has nothing else that is as quick on a few tokens, and the versions that we allow have it.
warnings.filterwarnings("ignore", r"torch\.quantize_per_tensor, .* are deprecated", UserWarning)


def dense_product(weight: Tensor, bias: Tensor | None) -> Product:
    """Through oneDNN. `F.linear` would lay the weights out on every call."""
    if not (weight.is_cpu and torch.backends.mkldnn.is_available()) or (
        weight.dtype == torch.bfloat16 and not has_bfloat16()
    ):
        return lambda inputs: F.linear(inputs, weight, bias)
    laid_out = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), _USUAL_TOKENS)
    return lambda inputs: torch.ops.mkldnn._linear_pointwise(inputs, laid_out, bias, "none", [], "")


def int8_product(weight: Tensor, bias: Tensor | None) -> Product:
    """Through FBGEMM. Each token has a scale of its own, so that no other's can round it away."""
    weight = weight.contiguous()
    # AVX2 adds the products of two neighbours in 16 bits, which they must not overflow.
    neighbours = weight[:, :-1:2] + weight[:, 1::2]
    scales = torch.maximum(_largest(weight), _largest(neighbours)) / _LEVELS
    rounded, zeros = (weight / scales).round_().to(torch.int8), torch.zeros(len(weight)).long()
    quantized = torch._make_per_channel_quantized_tensor(rounded, scales.flatten(), zeros, 0)
    laid_out = torch.ops.quantized.linear_prepack(quantized, None)
    multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32

    def product(inputs: Tensor) -> Tensor:
        own = _largest(inputs)
        outputs: Tensor = multiply(inputs / own, 1 / _LEVELS, _LEVELS + 1, laid_out)
        return outputs.mul_(own) if bias is None else torch.addcmul(bias, outputs, own, out=outputs)

    return product


def balanced_int8_product(weight: Tensor, bias: Tensor | None) -> Product:
    """For a table of embeddings. A few of its columns may be so large as to round the rest away."""
    sizes = weight.square().mean(0).sqrt_().clamp_min_(_TINY)
    product = int8_product(weight / sizes, bias)
    return lambda inputs: product(inputs * sizes)


def sparse_product(weight: Tensor, bias: Tensor | None) -> Product:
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


def _largest(rows: Tensor) -> Tensor:
    """(rows, 1), never zero."""
    return torch.maximum(rows.amax(1, True), rows.amin(1, True).neg_()).clamp_min_(_TINY)
