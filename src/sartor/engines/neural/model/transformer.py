"""One encoder-decoder for T5, Marian and M2M100, with a different model in every row.

Hidden states are packed, (tokens, width). Only attention pads them. It works in float32:
its products are small and of ever new shapes, for each of which bfloat16 would compile a kernel.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import add

import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.model.architecture import Architecture
from sartor.engines.neural.model.cache import Cache, EncoderOutput, KeysValues, attention_mask
from sartor.engines.neural.model.linear import Linear, Side
from sartor.engines.neural.model.lowrank import AdaptedBatch, Tape, Update
from sartor.engines.neural.model.network import Frozen, Network, Rows, TokenPair
from sartor.engines.neural.model.packing import Packing, pack
from sartor.engines.protocol import Depth

Elementwise = Callable[[Tensor], Tensor]


@dataclass
class Attention:
    query: Linear
    key: Linear
    value: Linear
    output: Linear
    heads: int
    scale: float | None

    def keys_values(self, hidden: Tensor, batch: AdaptedBatch) -> KeysValues:
        """Two tensors of (tokens, heads, head width)."""
        return KeysValues(*(self._heads(layer, hidden, batch) for layer in (self.key, self.value)))

    def weights(self, hidden: Tensor, batch: AdaptedBatch, keys: Tensor, bias: Tensor) -> Tensor:
        """(rows, heads, queries, keys), from padded `keys`. `bias` is added to the scores."""
        queries = batch.packing.by_head(self._heads(self.query, hidden, batch))
        scale = self.scale or queries.shape[-1] ** -0.5
        return torch.add(bias, queries @ keys.mT, alpha=scale).softmax(-1)

    def mix(self, weights: Tensor, values: Tensor, batch: AdaptedBatch) -> Tensor:
        mixed = (weights @ values).to(self.output.weight.dtype)
        return batch.apply(self.output, batch.packing.unpad(mixed.transpose(1, 2)).flatten(1))

    def _heads(self, layer: Linear, hidden: Tensor, batch: AdaptedBatch) -> Tensor:
        return batch.apply(layer, hidden).view(len(hidden), self.heads, -1)


@dataclass
class FeedForward:
    up: Linear
    gated: Linear | None
    down: Linear
    activation: Elementwise

    def __call__(self, hidden: Tensor, batch: AdaptedBatch) -> Tensor:
        inner = self.activation(batch.apply(self.up, hidden))
        if self.gated:
            inner = inner * batch.apply(self.gated, hidden)
        return batch.apply(self.down, inner)


@dataclass
class Residual:
    """Normalises before its sublayer (T5, M2M100) or after the sum (Marian)."""

    norm: Elementwise
    norm_first: bool

    def enter(self, hidden: Tensor) -> Tensor:
        return self.norm(hidden) if self.norm_first else hidden

    def leave(self, hidden: Tensor, change: Tensor) -> Tensor:
        return hidden + change if self.norm_first else self.norm(hidden + change)


@dataclass
class Block:
    attention: Attention
    around_attention: Residual
    feed_forward: FeedForward
    around_feed_forward: Residual

    @property
    def layers(self) -> list[Linear]:
        """Of its own attention and its feed-forward part."""
        parts = *vars(self.attention).values(), *vars(self.feed_forward).values()
        return [part for part in parts if isinstance(part, Linear)]

    def attend(
        self,
        hidden: Tensor,
        batch: AdaptedBatch,
        lay_out: Callable[[KeysValues], KeysValues],
        bias: Tensor,
    ) -> Tensor:
        """`lay_out` turns the new, packed keys and values into all that the rows may see."""
        inputs = self.around_attention.enter(hidden)
        keys, values = lay_out(self.attention.keys_values(inputs, batch))
        weights = self.attention.weights(inputs, batch, keys, bias)
        return self.around_attention.leave(hidden, self.attention.mix(weights, values, batch))

    def feed(self, hidden: Tensor, batch: AdaptedBatch) -> Tensor:
        inputs = self.around_feed_forward.enter(hidden)
        return self.around_feed_forward.leave(hidden, self.feed_forward(inputs, batch))


@dataclass
class DecoderBlock(Block):
    cross_attention: Attention
    around_cross_attention: Residual


@dataclass
class Stack:
    """What the encoder and the decoder have around their blocks."""

    embedding: Tensor  # (vocabulary, width)
    embedding_scale: float
    sinusoids: Tensor | None  # (positions, width)
    distance_bias: Tensor | None  # (heads, distances), distance 0 in the middle
    final_norm: Elementwise

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        hidden = F.embedding(tokens, self.embedding) * self.embedding_scale
        return hidden if self.sinusoids is None else hidden + self.sinusoids[positions]

    def bias(self, distances: Tensor, visible: Tensor) -> Tensor:
        """From two tensors of (rows, queries, keys) to (rows, heads or 1, queries, keys)."""
        bias = attention_mask(visible)[:, None]
        if self.distance_bias is None:
            return bias
        middle = self.distance_bias.shape[1] // 2
        learnt = self.distance_bias[:, (distances + middle).clamp(min=0)]
        return (bias + learnt.transpose(0, 1)).contiguous()


@dataclass
class Transformer(Network):
    architecture: Architecture
    encoder: Stack
    encoder_blocks: list[Block]
    decoder: Stack
    decoder_blocks: list[DecoderBlock]
    output: Linear
    depth: Depth = Depth.SHALLOW
    head_weights: Tensor | float = 1.0  # of each part of `source_attention`, in `alignment`

    def tuned_to(self, depth: Depth) -> "Transformer":
        return replace(self, depth=depth)

    @property
    def source_embedding(self) -> Tensor:
        return self.encoder.embedding

    @property
    def tuned_layers(self) -> list[Linear]:
        encoder = self.encoder_blocks if self.depth == Depth.DEEP else []
        decoder = self.decoder_blocks[self._upper_blocks.start :]
        return [block.feed_forward.down for block in (*encoder, *decoder)]

    @property
    def usual_products(self) -> list[tuple[Linear, Side]]:
        """Those that an adapted sentence needs, the largest first."""
        below = [layer for block in self.encoder_blocks for layer in block.layers]
        tuned = [layer for block in self.decoder_blocks for layer in block.layers]
        for cross in (block.cross_attention for block in self.decoder_blocks):
            below += cross.key, cross.value
            tuned += cross.query, cross.output
        forwards: list[tuple[Linear, Side]] = [(e, "inputs") for e in (self.output, *below, *tuned)]
        return forwards + [(layer, "outputs") for layer in tuned]

    @property
    def _upper_blocks(self) -> range:
        blocks = len(self.decoder_blocks)
        return range(blocks // 2 if self.depth == Depth.SHALLOW else 0, blocks)

    def source_states(
        self, sources: Rows, updates: Sequence[Update] = (), tape: Tape | None = None
    ) -> tuple[Tensor, Packing]:
        tokens, packing = pack(sources, self.device)
        batch = AdaptedBatch(packing, updates, tape)
        columns = torch.arange(packing.width, device=self.device)
        bias = self.encoder.bias((columns - columns[:, None])[None], packing.mask[:, None])
        hidden = self.encoder.embed(tokens, packing.column_of)
        for block in self.encoder_blocks:
            hidden = block.attend(hidden, batch, lambda packed: packed.padded(packing), bias)
            hidden = block.feed(hidden, batch)
        return self.encoder.final_norm(hidden), packing

    def encode(
        self, sources: Rows, updates: Sequence[Update] = (), tape: Tape | None = None
    ) -> EncoderOutput:
        hidden, packing = self.source_states(sources, updates, tape)
        batch = AdaptedBatch(packing)
        layers = (block.cross_attention.keys_values(hidden, batch) for block in self.decoder_blocks)
        return EncoderOutput(dict(enumerate(layers)), packing)

    def decode(
        self,
        targets: Rows,
        encoded: EncoderOutput,
        updates: Sequence[Update] = (),
        cache: Cache | None = None,
    ) -> Tensor:
        decoder = DecoderPass(self, targets, encoded, cache)
        return decoder.finish(decoder.embedded, 0, AdaptedBatch(decoder.packing, updates))

    def alignment(self, targets: Rows, encoded: EncoderOutput) -> Tensor:
        return (self.source_attention(targets, encoded) * self.head_weights).sum((0, 2))

    def source_attention(self, targets: Rows, encoded: EncoderOutput) -> Tensor:
        """(2, rows, heads of all blocks, targets, sources): as a token is fed, and predicted."""
        decoder, blocks = DecoderPass(self, targets, encoded), range(len(self.decoder_blocks))
        attention: list[Tensor] = []
        decoder.run(decoder.embedded, blocks, AdaptedBatch(decoder.packing), attention)
        fed = torch.cat(attention, dim=1)
        return torch.stack([fed, fed.roll(1, dims=2)])

    def run_frozen(self, pairs: Sequence[TokenPair]) -> list[Frozen]:
        if self.depth == Depth.DEEP:
            return []
        encoded, upper = self.encode([pair.source for pair in pairs]), self._upper_blocks
        decoder = DecoderPass(self, [pair.target[:-1] for pair in pairs], encoded)
        batch = AdaptedBatch(decoder.packing)
        hidden = decoder.run(decoder.embedded, range(upper.start), batch)
        hidden, _ = decoder.attend(hidden, upper.start, batch)
        needed = EncoderOutput({n: encoded.layers[n] for n in upper[1:]}, encoded.packing)
        return [Frozen(own, needed, row) for row, own in enumerate(decoder.packing.split(hidden))]

    def run_tuned(
        self, pairs: Sequence[TokenPair], frozen: Sequence[Frozen], batch: AdaptedBatch
    ) -> Tensor:
        targets = [pair.target[:-1] for pair in pairs]
        if self.depth == Depth.DEEP:
            encoded = self.encode([pair.source for pair in pairs], batch.updates, batch.tape)
            decoder = DecoderPass(self, targets, encoded)
            return decoder.finish(decoder.embedded, 0, batch)
        hidden, upper = torch.cat([each.hidden for each in frozen]), self._upper_blocks
        encoded = EncoderOutput.gather([(each.encoded, each.row) for each in frozen], upper[1:])
        hidden = self.decoder_blocks[upper.start].feed(hidden, batch)
        return DecoderPass(self, targets, encoded).finish(hidden, upper.start + 1, batch)


class DecoderPass:
    """The decoder on given tokens, block by block, so that tuning can rerun just the upper ones."""

    def __init__(
        self,
        network: Transformer,
        targets: Rows,
        encoded: EncoderOutput,
        cache: Cache | None = None,
    ) -> None:
        self.network, self.encoded, self.cache = network, encoded, cache
        tokens, self.packing = pack(targets, network.device)
        known = cache.lengths if cache else [0] * len(targets)
        self.key_count = max(map(add, known, self.packing.lengths))
        keys = torch.arange(self.key_count, device=network.device)
        positions = torch.tensor(known, device=network.device)[:, None] + keys[: self.packing.width]
        distances = keys - positions[:, :, None]
        self.bias = network.decoder.bias(distances, distances <= 0)
        self.positions = self.packing.unpad(positions)
        self.embedded = network.decoder.embed(tokens, self.positions)

    def run(
        self,
        hidden: Tensor,
        layers: range,
        batch: AdaptedBatch,
        attention: list[Tensor] | None = None,
    ) -> Tensor:
        """Each block's weights on the source are appended to `attention`."""
        for layer in layers:
            hidden, weights = self.attend(hidden, layer, batch)
            if attention is not None:
                attention.append(weights)
            hidden = self.network.decoder_blocks[layer].feed(hidden, batch)
        return hidden

    def attend(self, hidden: Tensor, layer: int, batch: AdaptedBatch) -> tuple[Tensor, Tensor]:
        """A block up to its feed-forward part, and its weights on the source."""
        block = self.network.decoder_blocks[layer]
        hidden = block.attend(hidden, batch, partial(self._lay_out, layer), self.bias)
        inputs = block.around_cross_attention.enter(hidden)
        keys, values = self.encoded.padded(layer)
        weights = block.cross_attention.weights(inputs, batch, keys, self.encoded.bias)
        change = block.cross_attention.mix(weights, values, batch)
        return block.around_cross_attention.leave(hidden, change), weights

    def finish(self, hidden: Tensor, first_layer: int, batch: AdaptedBatch) -> Tensor:
        hidden = self.run(hidden, range(first_layer, len(self.network.decoder_blocks)), batch)
        return self.network.decoder.final_norm(hidden) * self.network.architecture.output_scale

    def _lay_out(self, layer: int, packed: KeysValues) -> KeysValues:
        if self.cache is None:
            return packed.padded(self.packing)
        return self.cache.write(layer, packed, self.packing.row_of, self.positions, self.key_count)
