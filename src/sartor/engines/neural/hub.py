"""Finds a model's folder: on disk, in the Hugging Face cache, or by downloading it."""

import json
import logging
import pickle
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub
from safetensors import SafetensorError

from sartor.cache import digest
from sartor.engines.neural.repository import RefusedError, Repository
from sartor.errors import SartorError

log = logging.getLogger(__name__)

PATIENCE = 30  # seconds for the hub to answer
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
VOCABULARY_FILES = (
    {"source.spm", "target.spm", "vocab.json"},
    {"sentencepiece.bpe.model", "vocab.json"},
    {"tokenizer.json"},
    {"spiece.model"},
)
SETTINGS_FILES = {"config.json", "tokenizer_config.json", "target_vocab.json"}
_BAD_WEIGHTS = SafetensorError, pickle.UnpicklingError, zipfile.BadZipFile
_DAMAGE = OSError, EOFError, ValueError, KeyError, RuntimeError, *_BAD_WEIGHTS


def find_model(name: str) -> Path:
    if Path(name).is_dir():
        if not _is_complete(Path(name)):
            raise SartorError(f"{name}: a model folder needs config.json, weights and a vocabulary")
        return Path(name)
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        raise SartorError(f"{name}: no such model folder")
    if folder := find_cached(name):
        return folder
    try:
        return download(name)
    except RefusedError:  # it may be private or gated, and only then is the user's token sent
        return download(name, signed_in=True)


def find_cached(name: str) -> Path | None:
    config = huggingface_hub.try_to_load_from_cache(name, "config.json")
    if isinstance(config, str) and _is_complete(Path(config).parent):
        return Path(config).parent
    return None


def download(name: str, patience: float = PATIENCE, *, signed_in: bool = False) -> Path:
    """Fetches one copy of the weights, where a repository has several."""
    repository = Repository(name, signed_in)
    listed = repository.list_files(patience)
    unsharded = {file: re.sub(r"-\d+-of-\d+(?=\.)|\.index\.json$", "", file) for file in listed}
    kind = next((kind for kind in _WEIGHTS if kind in unsharded.values()), None)
    weights = {file for file in listed if unsharded[file] == kind}
    vocabulary = _vocabulary_among(listed)
    if not (weights and vocabulary and "config.json" in listed):
        raise SartorError(f"{name}: not a T5, Marian or M2M100 model")
    log.info("Downloading %s", name)
    # The config comes last, so that a download that was cut short never looks complete.
    for file in sorted((weights | vocabulary | SETTINGS_FILES & listed) - {"config.json"}):
        repository.fetch(file)
    return repository.fetch("config.json").parent


def weight_files(folder: Path) -> list[Path]:
    for name in _WEIGHTS:
        if (folder / name).exists():
            return [folder / name]
        if (index := folder / f"{name}.index.json").exists():
            parts = set(json.loads(index.read_bytes())["weight_map"].values())
            return [folder / part for part in sorted(parts)]
    return []


def fingerprint(folder: Path) -> str:
    """Changes whenever the weights do."""
    return digest([(path.resolve(), path.stat().st_mtime_ns) for path in weight_files(folder)])


@contextmanager
def explain_damage(name: object) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
        raise SartorError(f"{name}: the model cannot be read ({cause})") from error


def _is_complete(folder: Path) -> bool:
    present, weights = {path.name for path in folder.iterdir()}, weight_files(folder)
    has_weights = bool(weights) and all(path.exists() for path in weights)
    return has_weights and "config.json" in present and bool(_vocabulary_among(present))


def _vocabulary_among(names: set[str]) -> set[str] | None:
    return next((files for files in VOCABULARY_FILES if files <= names), None)
