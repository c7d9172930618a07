"""Sequences laid end to end, so that linear layers never multiply padding."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain

import torch
from torch import Tensor


class Packing:
    """Where each row of a batch lies in a (tokens, ...) tensor. A row may be empty."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.lengths = list(lengths)
        self.device = device
        self.rows = len(lengths)
        self.width = max(lengths)
        ends = accumulate(lengths)
        self.slices = [slice(end - n, end) for n, end in zip(lengths, ends, strict=True)]
        self._is_full = min(lengths) == self.width

    @cached_property
    def mask(self) -> Tensor:
        """(rows, width), true at real tokens."""
        lengths = torch.tensor(self.lengths, device=self.device)
        return torch.arange(self.width, device=self.device) < lengths[:, None]

    @cached_property
    def row_of(self) -> Tensor:
        """(tokens,) the row of each token."""
        return self._places // self.width

    @cached_property
    def column_of(self) -> Tensor:
        """(tokens,) the place of each token in its row."""
        return self._places % self.width

    @cached_property
    def _places(self) -> Tensor:
        return self.mask.flatten().nonzero().flatten()

    def split(self, packed: Tensor) -> Sequence[Tensor]:
        """A view of each row."""
        return packed.split_with_sizes(self.lengths) if self.rows > 1 else [packed]

    def pad(self, packed: Tensor) -> Tensor:
        """(tokens, ...) to (rows, width, ...), filled up with zeros."""
        if not self._is_full:
            padded = packed.new_zeros(self.rows * self.width, *packed.shape[1:])
            packed = padded.index_copy_(0, self._places, packed)
        return packed.reshape(self.rows, self.width, *packed.shape[1:])

    def by_head(self, packed: Tensor) -> Tensor:
        """(tokens, heads, head width) to (rows, heads, tokens, head width), in float32."""
        padded = self.pad(packed).transpose(1, 2)
        return padded.to(torch.float32, memory_format=torch.contiguous_format).contiguous()

    def unpad(self, padded: Tensor) -> Tensor:
        """(rows, width, ...) to (tokens, ...)."""
        flat = padded.flatten(0, 1)
        return flat if self._is_full else flat.index_select(0, self._places)


def pack(rows: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Packing]:
    tokens = torch.tensor(list(chain.from_iterable(rows)), dtype=torch.long, device=device)
    return tokens, Packing([len(row) for row in rows], device)


def batches(sizes: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in groups of like size, each group within `budget` when padded, or else alone."""
    batch: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and (len(batch) + 1) * sizes[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
