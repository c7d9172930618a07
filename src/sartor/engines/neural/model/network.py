"""What search, adaptation and training ask of a network. States are packed: (tokens, width)."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.model.architecture import Architecture
from sartor.engines.neural.model.cache import Cache, EncoderOutput
from sartor.engines.neural.model.linear import Linear
from sartor.engines.neural.model.lowrank import AdaptedBatch, Update
from sartor.engines.neural.model.packing import Packing, pack
from sartor.engines.protocol import Depth

Rows = Sequence[Sequence[int]]


class TokenPair(NamedTuple):
    source: tuple[int, ...]
    target: tuple[int, ...]  # from the decoder's prefix to the end token


class Frozen(NamedTuple):
    """A pair after the part of the network that lies below all tuned layers."""

    hidden: Tensor
    encoded: EncoderOutput  # as much as the rest of the network needs
    row: int  # in `encoded`


class Network(ABC):
    architecture: Architecture
    output: Linear

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    @property
    @abstractmethod
    def source_embedding(self) -> Tensor: ...

    @property
    @abstractmethod
    def tuned_layers(self) -> list[Linear]:
        """Those that a sentence's `Update` changes."""

    def tuned_to(self, depth: Depth) -> "Network":
        """The same network with other `tuned_layers`, if it has more that are worth tuning."""
        return self

    @abstractmethod
    def source_states(self, sources: Rows) -> tuple[Tensor, Packing]: ...

    @abstractmethod
    def encode(self, sources: Rows, updates: Sequence[Update] = ()) -> EncoderOutput: ...

    @abstractmethod
    def decode(
        self,
        targets: Rows,
        encoded: EncoderOutput,
        updates: Sequence[Update] = (),
        cache: Cache | None = None,
    ) -> Tensor:
        """The state after each token of `targets`, ready for `output`.

        With a `cache`, each row goes on from what the cache holds for it.
        """

    @abstractmethod
    def alignment(self, targets: Rows, encoded: EncoderOutput) -> Tensor:
        """How far each target token stems from each source token: (rows, targets, sources)."""

    @abstractmethod
    def run_frozen(self, pairs: Sequence[TokenPair]) -> list[Frozen]:
        """One for each pair, or none at all if nothing lies below the tuned layers."""

    @abstractmethod
    def run_tuned(
        self, pairs: Sequence[TokenPair], frozen: Sequence[Frozen], batch: AdaptedBatch
    ) -> Tensor:
        """Goes on from `run_frozen` to what `decode` gives."""

    def losses(
        self,
        pairs: Sequence[TokenPair],
        prefix_length: int,
        updates: Sequence[Update] = (),
        smoothing: float = 0.0,
    ) -> Tensor:
        """Minus the log-probability of each pair's target, less the prefix that it is given."""
        return self.token_losses(pairs, prefix_length, updates, smoothing).sum(1)

    def token_losses(
        self,
        pairs: Sequence[TokenPair],
        prefix_length: int,
        updates: Sequence[Update] = (),
        smoothing: float = 0.0,
    ) -> Tensor:
        """(pairs, tokens), padded with zeros."""
        encoded = self.encode([pair.source for pair in pairs], updates)
        states = self.decode([pair.target[:-1] for pair in pairs], encoded, updates)
        labels, packing = pack([pair.target[1:] for pair in pairs], self.device)
        losses = F.cross_entropy(
            self.output(states).float(), labels, reduction="none", label_smoothing=smoothing
        )
        return packing.pad(losses)[:, prefix_length - 1 :]
