"""The keys and values that the decoder attends to: the source's, and its own earlier ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.model.packing import Packing

GROWTH = 16  # positions added to a cache at a time


class KeysValues(NamedTuple):
    """Packed, (tokens, heads, head width), or padded, (rows, heads, keys, head width)."""

    keys: Tensor
    values: Tensor

    def padded(self, packing: Packing) -> "KeysValues":
        return KeysValues(*map(packing.by_head, self))


def attention_mask(visible: Tensor) -> Tensor:
    """Added to the scores, it hides keys. It is finite, so that an empty row gives no NaN."""
    return torch.where(visible, 0.0, -1e30)


class EncoderOutput:
    """The encoded sources, as each decoder block sees them."""

    def __init__(self, layers: dict[int, KeysValues], packing: Packing) -> None:
        self.layers, self.packing = layers, packing
        self._padded: dict[int, KeysValues] = {}

    @staticmethod
    def gather(
        rows: Sequence[tuple["EncoderOutput", int]], layers: Iterable[int]
    ) -> "EncoderOutput":
        """One from given rows of others, for the given blocks."""

        def gathered(layer: int) -> KeysValues:
            parts = (
                [part[each.packing.slices[row]] for part in each.layers[layer]]
                for each, row in rows
            )
            return KeysValues(*map(torch.cat, zip(*parts, strict=True)))

        lengths = [each.packing.lengths[row] for each, row in rows]
        packing = Packing(lengths, rows[0][0].packing.device)
        return EncoderOutput({layer: gathered(layer) for layer in layers}, packing)

    def select(self, rows: Sequence[int]) -> "EncoderOutput":
        return EncoderOutput.gather([(self, row) for row in rows], self.layers)

    def for_decoding(self, rows: list[int]) -> "EncoderOutput":
        """Much quicker than `select`, but nothing can be gathered from it."""
        packing = Packing([self.packing.lengths[row] for row in rows], self.packing.device)
        chosen, index = EncoderOutput({}, packing), torch.tensor(rows, device=packing.device)
        for layer in self.layers:
            parts = (part[:, :, : packing.width] for part in self.padded(layer))
            chosen._padded[layer] = KeysValues(*(part.index_select(0, index) for part in parts))
        return chosen

    def padded(self, layer: int) -> KeysValues:
        if layer not in self._padded:
            self._padded[layer] = self.layers[layer].padded(self.packing)
        return self._padded[layer]

    @cached_property
    def bias(self) -> Tensor:
        """(rows, 1, 1, keys), hides the padding."""
        return attention_mask(self.packing.mask)[:, None, None]


@dataclass
class Cache:
    """The search owns `lengths`: to take tokens back, it just does not count them."""

    lengths: list[int]
    layers: dict[int, KeysValues] = field(default_factory=dict)

    def write(
        self, layer: int, packed: KeysValues, rows: Tensor, positions: Tensor, key_count: int
    ) -> KeysValues:
        """Store each token at its row and position. Returns the first `key_count` positions."""
        if layer not in self.layers:
            _, heads, width = packed.keys.shape
            empty = packed.keys.new_zeros(len(self.lengths), heads, 0, width, dtype=torch.float32)
            self.layers[layer] = KeysValues(empty, empty)
        stored = self.layers[layer]
        if (missing := key_count - stored.keys.shape[2]) > 0:
            stored = KeysValues(*(F.pad(part, (0, 0, 0, missing + GROWTH)) for part in stored))
            self.layers[layer] = stored
        for part, new in zip(stored, packed, strict=True):
            part[rows, :, positions] = new.float()
        return KeysValues(*(part[:, :, :key_count] for part in stored))

    def select(self, rows: list[int]) -> "Cache":
        chosen, index = Cache([self.lengths[row] for row in rows]), torch.tensor(rows).long()
        for layer, stored in self.layers.items():
            index = index.to(stored.keys.device)  # a copy only for the first
            chosen.layers[layer] = KeysValues(*(part.index_select(0, index) for part in stored))
        return chosen
