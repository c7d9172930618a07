"""Builds the network from the weights in a transformers checkpoint."""

import json
from functools import partial
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor

from sartor.errors import SartorError
from sartor.neural.architecture import Architecture
from sartor.neural.hub import weight_files
from sartor.neural.linear import Linear, Side
from sartor.neural.network import (
    Attention,
    Block,
    DecoderBlock,
    Elementwise,
    FeedForward,
    Network,
    Residual,
    Stack,
)
from sartor.neural.positions import bias_by_distance, sinusoids

ACTIVATIONS: dict[str, Elementwise] = {
    "relu": F.relu,
    "swish": F.silu,
    "silu": F.silu,
    "gelu": F.gelu,
    "gelu_new": partial(F.gelu, approximate="tanh"),
}


def load_network(folder: Path, device: torch.device, dtype: torch.dtype) -> Network:
    architecture = Architecture.from_config(json.loads((folder / "config.json").read_bytes()))
    if architecture.activation not in ACTIVATIONS:
        raise SartorError(f"{folder}: the activation {architecture.activation!r} is not supported")
    tensors: dict[str, Tensor] = {}
    for path in weight_files(folder):
        if path.suffix == ".safetensors":
            stored = load_file(path)
        else:
            stored = torch.load(path, map_location="cpu", weights_only=True)
        tensors |= {name.removeprefix("model."): tensor for name, tensor in stored.items()}
    builder = _T5Builder if architecture.family == "t5" else _Builder
    return builder(architecture, tensors, device, dtype).network()


class _Builder:
    """Knows the tensor names of Marian and M2M100."""

    projections = "q_proj", "k_proj", "v_proj", "out_proj"
    final_norm = "layer_norm"

    def __init__(
        self,
        architecture: Architecture,
        tensors: dict[str, Tensor],
        device: torch.device,
        dtype: torch.dtype,
    ) -> None:
        self.architecture = architecture
        self.tensors = tensors
        self.device, self.dtype = device, dtype

    def network(self) -> Network:
        shape = self.architecture
        # A checkpoint may store a tied table under any one of its names.
        source = self.tensor("shared.weight", "encoder.embed_tokens.weight", "lm_head.weight")
        target = self.untied("decoder.embed_tokens.weight", source)
        bias = self.optional("final_logits_bias")
        return Network(
            shape,
            self.stack("encoder", source),
            [self.encoder_block(layer) for layer in range(shape.encoder_layers)],
            self.stack("decoder", target),
            [self.decoder_block(layer) for layer in range(shape.decoder_layers)],
            Linear(self.untied("lm_head.weight", target), None if bias is None else bias.flatten()),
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
        return Linear(self.tensor(f"{name}.weight"), self.optional(f"{name}.bias"), sparse)

    def untied(self, name: str, tied: Tensor) -> Tensor:
        """The table of that name; `tied` itself if the file has none or just a copy."""
        table = self.optional(name)
        return tied if table is None or torch.equal(table, tied) else table

    def optional(self, name: str) -> Tensor | None:
        return self.tensor(name) if name in self.tensors else None

    def tensor(self, *names: str) -> Tensor:
        for name in names:
            if name in self.tensors:
                return self.tensors[name].to(self.device, self.dtype)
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
