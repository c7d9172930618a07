"""Builds a Transformer from the tensors of a checkpoint."""

from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.model.architecture import Architecture
from sartor.engines.neural.model.linear import Linear, Side
from sartor.engines.neural.model.positions import bias_by_distance, sinusoids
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


# A checkpoint may store a tied table under any one of its names.
TABLES = SHARED_TABLE, SOURCE_TABLE, TARGET_TABLE, OUTPUT = (
    "shared.weight",
    "encoder.embed_tokens.weight",
    "decoder.embed_tokens.weight",
    "lm_head.weight",
)
OUTPUT_BIAS = "final_logits_bias"


def assemble(architecture: Architecture, tensors: dict[str, Tensor]) -> Transformer:
    if architecture.activation not in ACTIVATIONS:
        raise SartorError(f"the model's activation {architecture.activation!r} is not supported")
    builder = _T5Builder if architecture.family == "t5" else _Builder
    return builder(architecture, tensors).network()


class _Builder:
    """Knows the tensor names of Marian and M2M100."""

    projections = "q_proj", "k_proj", "v_proj", "out_proj"
    final_norm = "layer_norm"

    def __init__(self, architecture: Architecture, tensors: dict[str, Tensor]) -> None:
        self.architecture, self.tensors = architecture, tensors

    def network(self) -> Transformer:
        shape, source = self.architecture, self.tensor(*TABLES)
        target, bias = self.tensors.get(TARGET_TABLE, source), self.tensors.get(OUTPUT_BIAS)
        return Transformer(
            shape,
            self.stack("encoder", source),
            [self.encoder_block(layer) for layer in range(shape.encoder_layers)],
            self.stack("decoder", target),
            [self.decoder_block(layer) for layer in range(shape.decoder_layers)],
            Linear(self.tensors.get(OUTPUT, target), None if bias is None else bias.flatten()),
        )

    def stack(self, side: str, embedding: Tensor) -> Stack:
        shape = self.architecture
        norm = self.norm(f"{side}.{self.final_norm}") if shape.norm_first else torch.nn.Identity()
        return Stack(embedding, shape.embedding_scale, *self.positions(side, embedding), norm)

    def positions(self, side: str, embedding: Tensor) -> tuple[Tensor | None, Tensor | None]:
        return sinusoids(self.architecture, embedding.shape[1]).to(embedding), None

    def encoder_block(self, layer: int) -> Block:
        heads = self.architecture.encoder_heads
        return Block(
            *self.attention_sublayer("encoder", layer, heads, cross=False),
            *self.feed_forward_sublayer("encoder", layer),
        )

    def decoder_block(self, layer: int) -> DecoderBlock:
        heads = self.architecture.decoder_heads
        return DecoderBlock(
            *self.attention_sublayer("decoder", layer, heads, cross=False),
            *self.feed_forward_sublayer("decoder", layer),
            *self.attention_sublayer("decoder", layer, heads, cross=True),
        )

    def attention_sublayer(
        self, side: str, layer: int, heads: int, *, cross: bool
    ) -> tuple[Attention, Residual]:
        name = f"{side}.layers.{layer}.{'encoder_attn' if cross else 'self_attn'}"
        return self.attention(name, heads), self.residual(f"{name}_layer_norm")

    def feed_forward_sublayer(self, side: str, layer: int) -> tuple[FeedForward, Residual]:
        name = f"{side}.layers.{layer}"
        feed_forward = self.feed_forward(f"{name}.fc1", None, f"{name}.fc2")
        return feed_forward, self.residual(f"{name}.final_layer_norm")

    def attention(self, name: str, heads: int) -> Attention:
        query, key, value, output = (self.linear(f"{name}.{part}") for part in self.projections)
        return Attention(query, key, value, output, heads, self.architecture.attention_scale)

    def feed_forward(self, up: str, gated: str | None, down: str) -> FeedForward:
        activation = ACTIVATIONS[self.architecture.activation]
        gate = self.linear(gated) if gated else None
        if activation is not F.relu:
            return FeedForward(self.linear(up), gate, self.linear(down), activation)
        return FeedForward(
            self.linear(up, "outputs"), gate, self.linear(down, "inputs"), activation
        )

    def residual(self, name: str) -> Residual:
        return Residual(self.norm(name), self.architecture.norm_first)

    def norm(self, name: str) -> Elementwise:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        epsilon = self.architecture.norm_epsilon
        return lambda hidden: F.layer_norm(hidden, weight.shape, weight, bias, epsilon)

    def linear(self, name: str, sparse: Side | None = None) -> Linear:
        return Linear(self.tensor(f"{name}.weight"), self.tensors.get(f"{name}.bias"), sparse)

    def tensor(self, *names: str) -> Tensor:
        for name in names:
            if name in self.tensors:
                return self.tensors[name]
        raise SartorError(f"the checkpoint has no tensor {names[0]}")


class _T5Builder(_Builder):
    projections = "q", "k", "v", "o"
    final_norm = "final_layer_norm"

    def positions(self, side: str, embedding: Tensor) -> tuple[Tensor | None, Tensor | None]:
        table = self.tensor(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        return None, bias_by_distance(table, self.architecture, causal=side == "decoder")

    def attention_sublayer(
        self, side: str, layer: int, heads: int, *, cross: bool
    ) -> tuple[Attention, Residual]:
        name = f"{side}.block.{layer}.layer.{int(cross)}"
        attention = self.attention(f"{name}.{'EncDec' if cross else 'Self'}Attention", heads)
        return attention, self.residual(f"{name}.layer_norm")

    def feed_forward_sublayer(self, side: str, layer: int) -> tuple[FeedForward, Residual]:
        name = f"{side}.block.{layer}.layer.{2 if side == 'decoder' else 1}"
        dense = f"{name}.DenseReluDense"
        if f"{dense}.wi.weight" in self.tensors:
            feed_forward = self.feed_forward(f"{dense}.wi", None, f"{dense}.wo")
        else:
            feed_forward = self.feed_forward(f"{dense}.wi_0", f"{dense}.wi_1", f"{dense}.wo")
        return feed_forward, self.residual(f"{name}.layer_norm")

    def norm(self, name: str) -> Elementwise:
        weight, epsilon = self.tensor(f"{name}.weight"), self.architecture.norm_epsilon
        return lambda hidden: F.rms_norm(hidden, weight.shape, weight, epsilon)
