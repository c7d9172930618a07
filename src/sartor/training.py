"""Trains a model on a memory, and writes its folder."""

from collections.abc import Iterable
from pathlib import Path

from sartor.hiero import storage, training
from sartor.hiero.rules.filters import Filter
from sartor.memory.memory import Memory, PathName
from sartor.model_folder import refuse_to_fill
from sartor.text.masking import Pair


def train_hiero(
    memory: Memory,
    folder: PathName,
    *,
    dev: Iterable[tuple[str, str]] | None = None,
    monolingual: Iterable[str] = (),
    rules: Filter | None = None,
    seed: int = 0,
) -> None:
    """`dev` has pairs to tune on, and `monolingual` more text in the target language."""
    refuse_to_fill(Path(folder))
    pairs = None if dev is None else [Pair(*pair) for pair in dev]
    model = training.train(memory.snapshot().pairs(), pairs, monolingual, rules, seed)
    storage.save(model, memory.languages, Path(folder))
