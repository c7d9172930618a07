"""The network of Bahdanau, Cho and Bengio (2015): a GRU each way, attention, and a GRU decoder.

One table embeds the source and the target, and scores the output.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from sartor.engines.neural.model.architecture import Architecture
from sartor.engines.neural.model.cache import Cache, EncoderOutput, KeysValues
from sartor.engines.neural.model.linear import Linear
from sartor.engines.neural.model.lowrank import AdaptedBatch, Update
from sartor.engines.neural.model.network import Frozen, Network, Rows, TokenPair
from sartor.engines.neural.model.packing import Packing, pack


def initial_tensors(vocabulary: int, embedding: int, hidden: int) -> dict[str, Tensor]:
    """`hidden` is the decoder's width, and that of the encoder's two directions together."""
    half = hidden // 2
    shapes = {  # (out, in)
        "forward.input": (3 * half, embedding),
        "forward.state": (3 * half, half),
        "backward.input": (3 * half, embedding),
        "backward.state": (3 * half, half),
        "start": (hidden, half),
        "attention.key": (half, hidden),
        "attention.query": (half, hidden),
        "attention.score": (1, half),
        "decoder.input": (3 * hidden, embedding),
        "decoder.context": (3 * hidden, hidden),
        "decoder.state": (3 * hidden, hidden),
        "readout": (2 * embedding, 2 * hidden + embedding),
    }
    tensors = {"shared.weight": torch.randn(vocabulary, embedding) * embedding**-0.5}
    tensors["shared.bias"] = torch.zeros(vocabulary)
    for name, (outputs, inputs) in shapes.items():
        tensors[f"{name}.weight"] = torch.randn(outputs, inputs) * inputs**-0.5
        tensors[f"{name}.bias"] = torch.zeros(outputs)
    return tensors


class RnnSearch(Network):
    def __init__(self, architecture: Architecture, tensors: dict[str, Tensor]) -> None:
        self.architecture = architecture
        names = (name.removesuffix(".weight") for name in tensors if name.endswith(".weight"))
        self._layers = {n: Linear(tensors[f"{n}.weight"], tensors[f"{n}.bias"]) for n in names}
        self.output = self._layers["shared"]

    @property
    def source_embedding(self) -> Tensor:
        return self.output.weight

    @property
    def tuned_layers(self) -> list[Linear]:
        return [self._layers["readout"]]

    def source_states(self, sources: Rows) -> tuple[Tensor, Packing]:
        tokens, packing = pack(sources, self.device)
        embedded, lengths = self._embed(tokens), packing.mask.sum(1)[packing.row_of]
        mirror = torch.arange(len(tokens), device=self.device) + lengths - 1 - 2 * packing.column_of
        forward = self._read("forward", embedded, packing)
        backward = self._read("backward", embedded[mirror], packing)[mirror]
        return torch.cat([forward, backward], dim=1), packing

    def encode(self, sources: Rows, updates: Sequence[Update] = ()) -> EncoderOutput:
        states, packing = self.source_states(sources)
        keys = self._layers["attention.key"](states)
        return EncoderOutput({0: KeysValues(keys[:, None], states[:, None])}, packing)  # one head

    def decode(
        self,
        targets: Rows,
        encoded: EncoderOutput,
        updates: Sequence[Update] = (),
        cache: Cache | None = None,
    ) -> Tensor:
        features, packing, _ = self._unroll(targets, encoded, cache)
        return self._read_out(features, AdaptedBatch(packing, updates))

    def alignment(self, targets: Rows, encoded: EncoderOutput) -> Tensor:
        """A token stems from where the decoder looked on the step before it was fed."""
        return torch.stack(self._unroll(targets, encoded)[2], dim=1).roll(1, dims=1)

    def run_frozen(self, pairs: Sequence[TokenPair]) -> list[Frozen]:
        encoded = self.encode([pair.source for pair in pairs])
        features, packing, _ = self._unroll([pair.target[:-1] for pair in pairs], encoded)
        return [Frozen(features[tokens], encoded, row) for row, tokens in enumerate(packing.slices)]

    def run_tuned(
        self, pairs: Sequence[TokenPair], frozen: Sequence[Frozen], batch: AdaptedBatch
    ) -> Tensor:
        return self._read_out(torch.cat([each.hidden for each in frozen]), batch)

    def _embed(self, tokens: Tensor) -> Tensor:
        table = self.output.weight
        return self._dropped(F.embedding(tokens, table) * table.shape[1] ** 0.5)

    def _read(self, direction: str, embedded: Tensor, packing: Packing) -> Tensor:
        recurrent = self._layers[f"{direction}.state"]
        states = [embedded.new_zeros(packing.rows, recurrent.weight.shape[1])]
        for inputs in packing.pad(self._layers[f"{direction}.input"](embedded)).unbind(1):
            states.append(_gru(inputs, recurrent, states[-1]))
        return packing.unpad(torch.stack(states[1:], dim=1))

    def _unroll(
        self, targets: Rows, encoded: EncoderOutput, cache: Cache | None = None
    ) -> tuple[Tensor, Packing, list[Tensor]]:
        """What the readout sees after each token, and each step's attention."""
        layers, (tokens, packing) = self._layers, pack(targets, self.device)
        embedded, bias = self._embed(tokens), encoded.bias[:, 0, 0]
        keys, values = (part[:, 0] for part in encoded.padded(0))
        backward = values[:, 0, keys.shape[2] :].to(embedded.dtype).contiguous()
        state = layers["start"](backward).tanh()
        known = torch.tensor(cache.lengths if cache else 0, device=self.device)
        if cache and cache.layers:
            latest = cache.layers[0].keys[torch.arange(packing.rows), 0, known - 1]
            state = torch.where(known[:, None] > 0, latest.to(state.dtype), state)

        steps, attention, scorer = [], [], layers["attention.score"].weight[0].float()
        for inputs in packing.pad(layers["decoder.input"](embedded)).unbind(1):
            energies = (keys + layers["attention.query"](state)[:, None]).tanh()
            attention.append((energies @ scorer + bias).softmax(-1))
            summary = (attention[-1][:, None] @ values)[:, 0].to(state.dtype)
            inputs = inputs + layers["decoder.context"](summary)
            state = _gru(inputs, layers["decoder.state"], state)
            steps.append((state, summary))
        states, summaries = (packing.unpad(torch.stack(s, 1)) for s in zip(*steps, strict=True))
        if cache:  # it has room for keys and values, and a state needs just one of the two
            positions = known[packing.row_of] + packing.column_of
            stored = KeysValues(states[:, None], states[:, None])
            cache.write(0, stored, packing.row_of, positions, int(positions.max()) + 1)
        return torch.cat([states, summaries, embedded], dim=1), packing, attention

    def _read_out(self, features: Tensor, batch: AdaptedBatch) -> Tensor:
        """A maxout layer."""
        halves = batch.apply(self._layers["readout"], features).chunk(2, 1)
        return self._dropped(torch.maximum(*halves))

    def _dropped(self, hidden: Tensor) -> Tensor:
        return F.dropout(hidden, self.architecture.dropout)


def _gru(inputs: Tensor, recurrent: Linear, state: Tensor) -> Tensor:
    """`inputs` are already multiplied out, for both gates and then the proposal."""
    sizes = [2 * state.shape[1], state.shape[1]]
    gates, proposal = inputs.split(sizes, dim=1)
    own_gates, own_proposal = recurrent(state).split(sizes, dim=1)
    reset, keep = (gates + own_gates).sigmoid().chunk(2, dim=1)
    return torch.lerp(torch.addcmul(proposal, reset, own_proposal).tanh(), state, keep)
