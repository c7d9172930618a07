"""A model's settings and tensors, in the layout of transformers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from sartor.engines.model_folder import read_manifest
from sartor.engines.neural.hub import weight_files
from sartor.engines.neural.model.architecture import Architecture
from sartor.engines.neural.model.assembly import OUTPUT, OUTPUT_BIAS, TABLES, assemble
from sartor.engines.neural.model.network import Network
from sartor.engines.neural.model.rnnsearch import RnnSearch


class TokenTable(NamedTuple):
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
        # A trained folder stores two tables only if it has trained them apart.
        copies = [] if read_manifest(folder) else _copies(config, tensors)
        return Checkpoint(config, {name: tensors[name] for name in tensors if name not in copies})

    def write(self, folder: Path) -> None:
        """In float32, whatever the precision that it was published in."""
        has_prefix = self.config["model_type"] in ("marian", "m2m_100")
        tensors = {
            f"model.{name}" if has_prefix and name not in (OUTPUT, OUTPUT_BIAS) else name: (
                tensor.detach().to("cpu", torch.float32).contiguous()
            )
            for name, tensor in self.tensors.items()
        }
        save_file(tensors, folder / "model.safetensors", {"format": "pt"})
        config = self.config | dict.fromkeys({"dtype", "torch_dtype"} & set(self.config), "float32")
        (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n", "utf-8")

    def network(self, device: torch.device, dtype: torch.dtype, dropout: float = 0.0) -> Network:
        """Gradients flow back through it to any tensors that require them.

        int8 is for a Transformer's products with its weights. All else is then in float32.
        """
        in_int8, dtype = dtype == torch.int8, torch.float32 if dtype == torch.int8 else dtype
        architecture = replace(Architecture.from_config(self.config), dropout=dropout)
        tensors = {name: tensor.to(device, dtype) for name, tensor in self.tensors.items()}
        if architecture.family == "rnnsearch":
            return RnnSearch(architecture, tensors)
        return assemble(architecture, tensors, in_int8)

    def trainable(self, device: torch.device) -> "Checkpoint":
        """A copy in float32, whose tensors require gradients."""
        tensors = {
            name: tensor.detach().to(device, torch.float32, copy=True).requires_grad_()
            for name, tensor in self.tensors.items()
        }
        return Checkpoint(self.config, tensors)

    def with_sizes(self) -> "Checkpoint":
        """With settings that agree with the tables."""
        sizes = [len(self.tensors[group[0].name]) for group in self.tables()]
        config = self.config | {"vocab_size": sizes[0]}
        if "decoder_vocab_size" in config:
            config["decoder_vocab_size"] = sizes[-1]
        return Checkpoint(config, self.tensors)

    def tables(self) -> list[list[TokenTable]]:
        """Those of the source and those of the target; or of both, if they share their tokens."""
        names = (name for name in (*TABLES, OUTPUT_BIAS) if name in self.tensors)
        found = [TokenTable(name, int(name == OUTPUT_BIAS)) for name in names]
        return [found] if _is_shared(self.config) else [found[:1], found[1:]]


def _copies(config: dict[str, Any], tensors: dict[str, Tensor]) -> list[str]:
    """The later names of a tied table. Marian's converter left random values under some."""
    if config["model_type"] == "t5":  # transformers calls them all tied, so only the values tell
        present = [name for name in TABLES if name in tensors]
        return [b for a, b in combinations(present, 2) if torch.equal(tensors[a], tensors[b])]
    shared, source, target, output = TABLES
    tied: Sequence[str] = TABLES if _is_shared(config) else (target, output)
    if not config.get("tie_word_embeddings", True):
        tied = source, shared
    return [name for name in tied if name in tensors][1:]


def _is_shared(config: dict[str, Any]) -> bool:
    return bool(config.get("share_encoder_decoder_embeddings", True))
