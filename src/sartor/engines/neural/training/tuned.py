"""Goes on training a pretrained model."""

import logging
import shutil
from pathlib import Path

import regex
import torch
from torch import Tensor

from sartor.engines.neural.hub import SETTINGS_FILES, VOCABULARY_FILES, explain_damage
from sartor.engines.neural.model.architecture import Architecture
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.tokenization.families import load_vocabulary
from sartor.engines.neural.tokenization.vocabulary import Vocabulary
from sartor.engines.neural.training.characters import add_characters, missing_characters
from sartor.engines.neural.training.data import Data, Trained
from sartor.engines.neural.training.loop import Method, Trainer, TrainingRun
from sartor.engines.neural.training.vocabulary_subset import VocabularySubset

log = logging.getLogger(__name__)

EPOCHS = 2
RATE = 2.4e-3  # of each tensor's own size, so that it suits any model's scale
LEAST_SIZE = 0.02  # for tensors that are near zero, as biases are
# For token tables, norms and biases. At the full rate, a model adapts worse and forgets more.
SLOW_SHARE = 0.2


def _adam(model: Checkpoint) -> torch.optim.Optimizer:
    tables = {table.name for group in model.tables() for table in group}
    # A row of zeros stays so: Marian's decoder starts from one, and converters assume that it does.
    for table in (model.tensors[name] for name in tables):
        table.register_hook(table.any(dim=1, keepdim=True).mul)

    def rate(name: str, tensor: Tensor) -> float:
        size = max(float(tensor.detach().square().mean().sqrt()), LEAST_SIZE)
        return RATE * size * (SLOW_SHARE if name in tables or tensor.dim() == 1 else 1)

    groups = [{"params": [each], "lr": rate(name, each)} for name, each in model.tensors.items()]
    return torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)


METHOD = Method(_adam, batch_tokens=1536, warm_up=0.05, cool_down=0.95)


def train(base: Path, data: Data, run: TrainingRun, folder: Path) -> Trained:
    """Fills `folder` with the model in `base`, trained."""
    for name in _vocabulary_files(base):
        shutil.copyfile(base / name, folder / name)
    with explain_damage(base):
        checkpoint, vocabulary = _with_characters(Checkpoint.read(base), data, folder)
    pairs, held_out = data.encoded(vocabulary)
    subset = VocabularySubset(checkpoint, [*pairs.values(), *held_out.values()])
    parts = subset.renumbered(pairs), subset.renumbered(held_out)
    trainer = Trainer(subset.checkpoint, *parts, len(vocabulary.target_prefix), METHOD, run)
    subset.put_back(trainer.train()).write(folder)
    return trainer.outcome


def _vocabulary_files(base: Path) -> list[str]:
    """Of one format only, so that no other can fall out of step with it."""
    present = {path.name for path in base.iterdir()}
    own = next(files for files in VOCABULARY_FILES if files <= present)
    return sorted((own | SETTINGS_FILES) & present)


def _with_characters(
    checkpoint: Checkpoint, data: Data, folder: Path
) -> tuple[Checkpoint, Vocabulary]:
    def load() -> Vocabulary:
        return load_vocabulary(folder, Architecture.from_config(checkpoint.config), *data.languages)

    vocabulary = load()
    # Behind a mask token these always come back. Learnt from a few pairs, `<` would come as `{`.
    symbols = set(regex.findall(r"[\p{P}\p{S}]", "".join(pair.source for pair in data.pairs)))
    learnt: set[str] = set()
    for side, texts in enumerate(zip(*data.pairs, strict=True)):
        tokenizer = (vocabulary.source, vocabulary.target)[side]
        if missing := [c for c in missing_characters(texts, tokenizer) if c not in symbols]:
            checkpoint = add_characters(missing, tokenizer, checkpoint.tables()[-side], checkpoint)
            vocabulary, learnt = load(), learnt.union(missing)
    if learnt:
        more = f" and {len(learnt) - 40:,} more" * (len(learnt) > 40)
        log.info("Learning the characters %s%s", " ".join(sorted(learnt)[:40]), more)
    return checkpoint, vocabulary
