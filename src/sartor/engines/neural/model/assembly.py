"""Builds a Transformer from the tensors of a checkpoint."""

from dataclasses import dataclass
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.model.architecture import Architecture
from sartor.engines.neural.model.linear import Linear, Side
from sartor.engines.neural.model.positions import bias_by_distance, sinusoids
from sartor.engines.neural.model.products import balanced_int8_product, dense_product, int8_product
from sartor.engines.neural.model.transformer import (
    Attention,
    Block,
    DecoderBlock,
    Elementwise,
    FeedForward,
    Residual,
    Stack,
    Transformer,
)
from sartor.errors import SartorError

ACTIVATIONS: dict[str, Elementwise] = {
    "relu": F.relu,
    "swish": F.silu,
    "silu": F.silu,
    "gelu": F.gelu,
    "gelu_new": partial(F.gelu, approximate="tanh"),
}
TARGET_TABLE = "decoder.embed_tokens.weight"
OUTPUT, OUTPUT_BIAS = "lm_head.weight", "final_logits_bias"
# A checkpoint may store a tied table under any one of its names.
TABLES = "shared.weight", "encoder.embed_tokens.weight", TARGET_TABLE, OUTPUT


def assemble(architecture: Architecture, tensors: dict[str, Tensor], in_int8: bool) -> Transformer:
    if architecture.activation not in ACTIVATIONS:
        raise SartorError(f"the model's activation {architecture.activation!r} is not supported")
    builder = _T5Builder if architecture.family == "t5" else _Builder
    return builder(architecture, tensors, in_int8).network()


@dataclass
class _Builder:
    """Knows the tensor names of Marian and M2M100."""

    architecture: Architecture
    tensors: dict[str, Tensor]
    in_int8: bool
    projections = "q_proj", "k_proj", "v_proj", "out_proj"
    final_norm = "layer_norm"

    def network(self) -> Transformer:
        shape, source = self.architecture, self.tensor(*TABLES)
        target, bias = self.tensors.get(TARGET_TABLE, source), self.tensors.get(OUTPUT_BIAS)
        output = self.tensors.get(OUTPUT, target)
        dense = balanced_int8_product if self.in_int8 else dense_product
        return Transformer(
            shape,
            self.stack("encoder", source),
            [self.encoder_block(layer) for layer in range(shape.encoder_layers)],
            self.stack("decoder", target),
            [self.decoder_block(layer) for layer in range(shape.decoder_layers)],
            Linear(output, None if bias is None else bias.flatten(), None, dense),
        )

    def stack(self, side: str, embedding: Tensor) -> Stack:
        shape = self.architecture
        norm = self.norm(f"{side}.{self.final_norm}") if shape.norm_first else torch.nn.Identity()
        return Stack(embedding, shape.embedding_scale, *self.positions(side, embedding), norm)

    def encoder_block(self, layer: int) -> Block:
        return Block(*self.attention("encoder", layer), *self.feed_forward("encoder", layer))

    def decoder_block(self, layer: int) -> DecoderBlock:
        own, cross = self.attention("decoder", layer), self.attention("decoder", layer, cross=True)
        return DecoderBlock(*own, *self.feed_forward("decoder", layer), *cross)

    def attention(self, side: str, layer: int, cross: bool = False) -> tuple[Attention, Residual]:
        shape, (name, norm) = self.architecture, self.attention_names(side, layer, cross)
        heads = shape.encoder_heads if side == "encoder" else shape.decoder_heads
        query, key, value, output = (self.linear(f"{name}.{part}") for part in self.projections)
        attention = Attention(query, key, value, output, heads, shape.attention_scale)
        return attention, Residual(self.norm(norm), shape.norm_first)

    def feed_forward(self, side: str, layer: int) -> tuple[FeedForward, Residual]:
        up, gated, down, norm = self.feed_forward_names(side, layer)
        activation = ACTIVATIONS[self.architecture.activation]
        first = self.linear(up, "outputs" if activation is F.relu else None)
        second = self.linear(down, "inputs" if activation is F.relu else None)
        feed_forward = FeedForward(first, self.linear(gated) if gated else None, second, activation)
        return feed_forward, Residual(self.norm(norm), self.architecture.norm_first)

    def linear(self, name: str, sparse: Side | None = None) -> Linear:
        weight, bias = self.tensor(f"{name}.weight"), self.tensors.get(f"{name}.bias")
        return Linear(weight, bias, sparse, int8_product if self.in_int8 else dense_product)

    def tensor(self, *names: str) -> Tensor:
        for name in names:
            if name in self.tensors:
                return self.tensors[name]
        raise SartorError(f"the checkpoint has no tensor {names[0]}")

    def positions(self, side: str, embedding: Tensor) -> tuple[Tensor | None, Tensor | None]:
        return sinusoids(self.architecture, embedding.shape[1]).to(embedding), None

    def attention_names(self, side: str, layer: int, cross: bool) -> tuple[str, str]:
        name = f"{side}.layers.{layer}.{'encoder_attn' if cross else 'self_attn'}"
        return name, f"{name}_layer_norm"

    def feed_forward_names(self, side: str, layer: int) -> tuple[str, str | None, str, str]:
        name = f"{side}.layers.{layer}"
        return f"{name}.fc1", None, f"{name}.fc2", f"{name}.final_layer_norm"

    def norm(self, name: str) -> Elementwise:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        epsilon = self.architecture.norm_epsilon
        return lambda hidden: F.layer_norm(hidden, weight.shape, weight, bias, epsilon)


class _T5Builder(_Builder):
    projections = "q", "k", "v", "o"
    final_norm = "final_layer_norm"

    def positions(self, side: str, embedding: Tensor) -> tuple[Tensor | None, Tensor | None]:
        table = self.tensor(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        return None, bias_by_distance(table, self.architecture, causal=side == "decoder")

    def attention_names(self, side: str, layer: int, cross: bool) -> tuple[str, str]:
        name = f"{side}.block.{layer}.layer.{int(cross)}"
        return f"{name}.{'EncDec' if cross else 'Self'}Attention", f"{name}.layer_norm"

    def feed_forward_names(self, side: str, layer: int) -> tuple[str, str | None, str, str]:
        name = f"{side}.block.{layer}.layer.{2 if side == 'decoder' else 1}"
        up, down = f"{name}.DenseReluDense.wi", f"{name}.DenseReluDense.wo"
        if f"{up}.weight" in self.tensors:
            return up, None, down, f"{name}.layer_norm"
        return f"{up}_0", f"{up}_1", down, f"{name}.layer_norm"

    def norm(self, name: str) -> Elementwise:
        weight, epsilon = self.tensor(f"{name}.weight"), self.architecture.norm_epsilon
        return lambda hidden: F.rms_norm(hidden, weight.shape, weight, epsilon)
