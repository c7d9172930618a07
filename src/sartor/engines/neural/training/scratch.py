"""Trains RNNsearch from nothing, with a vocabulary of its own."""

import random
from pathlib import Path
from typing import NamedTuple

import torch
from sentencepiece import SentencePieceTrainer

from sartor.engines.neural.adaptation.full_fine_tuning import adadelta
from sartor.engines.neural.model.architecture import Architecture
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.model.rnnsearch import initial_tensors
from sartor.engines.neural.tokenization.families import load_vocabulary
from sartor.engines.neural.training.data import Data, Trained
from sartor.engines.neural.training.loop import Method, Trainer, TrainingRun
from sartor.text.inline.masking import mask_pair


class Size(NamedTuple):
    vocabulary: int  # subwords at most, for both languages, besides single characters
    embedding: int
    hidden: int


SIZES = {"small": Size(6000, 256, 512), "paper": Size(30_000, 500, 1000)}
EPOCHS = 20
SAMPLE = 50_000  # pairs that the vocabulary is made from
CONFIG = {
    "model_type": "rnnsearch",
    "pad_token_id": 0,
    "decoder_start_token_id": 0,
    "eos_token_id": 1,
}
METHOD = Method(
    lambda model: adadelta(list(model.tensors.values()), rate=1.0),
    batch_tokens=1024,
    warm_up=0.001,
    cool_down=0.5,
    smoothing=0.1,
    dropout=0.2,
)


def train(size: Size, data: Data, run: TrainingRun, folder: Path) -> Trained:
    _make_vocabulary(data, size.vocabulary, run.seed, folder / "spiece.model")
    vocabulary = load_vocabulary(folder, Architecture.from_config(CONFIG), *data.languages)
    torch.manual_seed(run.seed)
    start = Checkpoint(CONFIG, initial_tensors(len(vocabulary.target), size.embedding, size.hidden))
    trainer = Trainer(start, *data.encoded(vocabulary), 1, METHOD, run)
    trainer.train().write(folder)
    return trainer.outcome._replace(held_out_loss=None)  # only a pretrained model's is of use


def _make_vocabulary(data: Data, vocabulary: int, seed: int, path: Path) -> None:
    sample = random.Random(seed).sample(data.pairs, min(SAMPLE, len(data.pairs)))
    texts = [text for pair in sample for text in mask_pair(pair) or ()]
    characters = sorted({c for pair in data.pairs for c in "".join(pair)} | set("X0123456789"))
    with path.open("wb") as stream:
        SentencePieceTrainer.train(
            sentence_iterator=iter(texts + characters),
            model_writer=stream,
            model_type="bpe",
            vocab_size=min(vocabulary, len(data.pairs)) + len(characters) + 4,
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            split_digits=True,
            pad_id=CONFIG["pad_token_id"],
            eos_id=CONFIG["eos_token_id"],
            unk_id=2,
            bos_id=-1,
            minloglevel=2,
        )
