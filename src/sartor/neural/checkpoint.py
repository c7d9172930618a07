"""A model's settings and tensors, in the layout of transformers."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from sartor.model_folder import read_manifest
from sartor.neural.architecture import Architecture
from sartor.neural.assembly import OUTPUT, OUTPUT_BIAS, SOURCE_TABLES, TARGET_TABLE, assemble
from sartor.neural.hub import weight_files
from sartor.neural.network import Network
from sartor.neural.rnnsearch import RnnSearch


class Table(NamedTuple):
    """A tensor with an entry for each token."""

    name: str
    dimension: int = 0


@dataclass(frozen=True)
class Checkpoint:
    config: dict[str, Any]
    tensors: dict[str, Tensor]  # a tied table is there once

    @staticmethod
    def read(folder: Path) -> "Checkpoint":
        config = json.loads((folder / "config.json").read_bytes())
        Architecture.from_config(config)  # refuses another kind before its weights are read
        tensors: dict[str, Tensor] = {}
        for path in weight_files(folder):
            if path.suffix == ".safetensors":
                stored = load_file(path)
            else:
                stored = torch.load(path, map_location="cpu", weights_only=True)
            tensors |= {name.removeprefix("model."): tensor for name, tensor in stored.items()}
        # A trained folder stores a table twice only if it has trained the two apart.
        if not read_manifest(folder):
            for name in [name for name in _tied_names(config) if name in tensors][1:]:
                del tensors[name]
        kept: list[Tensor] = []
        for name in SOURCE_TABLES:
            if name in tensors:
                if any(torch.equal(tensors[name], table) for table in kept):
                    del tensors[name]
                else:
                    kept.append(tensors[name])
        return Checkpoint(config, tensors)

    def write(self, folder: Path) -> None:
        prefix = "model." if self.config["model_type"] in ("marian", "m2m_100") else ""
        tensors = {
            name if name in (OUTPUT, OUTPUT_BIAS) else prefix + name: tensor.detach()
            .cpu()
            .contiguous()
            for name, tensor in self.tensors.items()
        }
        save_file(tensors, folder / "model.safetensors", {"format": "pt"})
        (folder / "config.json").write_text(json.dumps(self.config, indent=2) + "\n", "utf-8")

    def network(self, device: torch.device, dtype: torch.dtype, dropout: float = 0.0) -> Network:
        """Gradients flow back through it to any tensors that require them."""
        architecture = replace(Architecture.from_config(self.config), dropout=dropout)
        tensors = {name: tensor.to(device, dtype) for name, tensor in self.tensors.items()}
        return (RnnSearch if architecture.family == "rnnsearch" else assemble)(
            architecture, tensors
        )

    def trainable(self, device: torch.device) -> "Checkpoint":
        """A copy in float32, whose tensors require gradients."""
        return Checkpoint(
            self.config,
            {
                name: tensor.detach().to(device, torch.float32, copy=True).requires_grad_()
                for name, tensor in self.tensors.items()
            },
        )

    def with_sizes(self) -> "Checkpoint":
        """With settings that agree with the tables."""
        sizes = [len(self.tensors[group[0].name]) for group in self.tables()]
        config = self.config | {"vocab_size": sizes[0]}
        if "decoder_vocab_size" in config:
            config["decoder_vocab_size"] = sizes[-1]
        return Checkpoint(config, self.tensors)

    def tables(self) -> list[list[Table]]:
        """Those of the source and those of the target; or of both, if they share their tokens."""
        names = *SOURCE_TABLES, OUTPUT_BIAS
        found = [Table(name, int(name == OUTPUT_BIAS)) for name in names if name in self.tensors]
        return [found] if _is_shared(self.config) else [found[:1], found[1:]]


def _tied_names(config: dict[str, Any]) -> tuple[str, ...]:
    """Of what the config says is one table, the name to trust first.

    Marian's converter left random tables under the later names. T5's config says nothing of it:
    transformers writes `tie_word_embeddings` as true even for a model with an output of its own.
    """
    if config["model_type"] == "t5" or not config.get("tie_word_embeddings", True):
        return ()
    return SOURCE_TABLES if _is_shared(config) else (TARGET_TABLE, OUTPUT)


def _is_shared(config: dict[str, Any]) -> bool:
    return bool(config.get("share_encoder_decoder_embeddings", True))
