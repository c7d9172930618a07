"""Finds a model's folder: on disk, in the Hugging Face cache, or by downloading it."""

import json
import logging
import os
import pickle
import re
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import huggingface_hub
from safetensors import SafetensorError

from sartor.cache import digest, read_note, write_note
from sartor.errors import NoModelError, SartorError
from sartor.neural.language_codes import T5_TARGETS, m2m100_code, short_codes
from sartor.text.languages import Language

log = logging.getLogger(__name__)

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
VOCABULARY_FILES = (
    {"source.spm", "target.spm", "vocab.json"},
    {"sentencepiece.bpe.model", "vocab.json"},
    {"tokenizer.json"},
    {"spiece.model"},
)
SETTINGS_FILES = {"config.json", "tokenizer_config.json", "target_vocab.json"}
_LOOK_AGAIN_AFTER = (
    7 * 24 * 3600
)  # seconds until a better default than the cached one is sought again
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    KeyError,
    RuntimeError,
    SafetensorError,
    pickle.UnpicklingError,
    zipfile.BadZipFile,
)


class _UnreachableError(SartorError):
    pass


def default_models(source: Language, target: Language) -> list[str]:
    """Openly licensed models that may serve the pair, the best first."""
    parts = product(("", "tc-big-"), short_codes(source), short_codes(target))
    names = ["Helsinki-NLP/opus-mt-{}{}-{}".format(*each) for each in parts]
    if m2m100_code(source) and m2m100_code(target):
        names.append("facebook/m2m100_418M")
    if source.code == "en" and target.code in T5_TARGETS:
        names += "google-t5/t5-base", "google-t5/t5-small"
    return names


def find_any_model(
    model: str | os.PathLike[str] | None, languages: tuple[Language, Language]
) -> tuple[str, Path]:
    """The name and the folder of that model, or of the default one."""
    if model is not None:
        return os.fspath(model), find_model(os.fspath(model))
    name, folder = find_default_model(*languages)
    log.info("Using the model %s", name)
    return name, folder


def find_model(name: str) -> Path:
    if Path(name).is_dir():
        if not _is_complete(Path(name)):
            raise SartorError(f"{name}: a model folder needs config.json, weights and a vocabulary")
        return Path(name)
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
        raise SartorError(f"{name}: no such model folder")
    return _cached(name) or _download(name, patience=30)


def find_default_model(source: Language, target: Language) -> tuple[str, Path]:
    names = default_models(source, target)
    cached = next(((name, folder) for name in names if (folder := _cached(name))), None)
    note = f"looked-for-{source.code}-{target.code}"
    if cached and time.time() - (read_note(note) or 0) < _LOOK_AGAIN_AFTER:
        return cached
    write_note(note, time.time())
    for name in names[: names.index(cached[0])] if cached else names:
        try:
            return name, _download(name, patience=1 if cached else 30)
        except _UnreachableError as error:
            if not cached:
                raise NoModelError(str(error)) from error
            break
        except SartorError as error:
            log.debug("%s", error)
    if not cached:
        raise NoModelError(f"no model for {source} to {target} can be had; name one with --model")
    return cached


def weight_files(folder: Path) -> list[Path]:
    for name in _WEIGHTS:
        if (folder / name).exists():
            return [folder / name]
        if (index := folder / f"{name}.index.json").exists():
            return [
                folder / part
                for part in sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
            ]
    return []


def stamp(folder: Path) -> str:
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
    present = {path.name for path in folder.iterdir()}
    weights = weight_files(folder)
    has_weights = bool(weights) and all(path.exists() for path in weights)
    return (
        has_weights
        and "config.json" in present
        and any(files <= present for files in VOCABULARY_FILES)
    )


def _cached(name: str) -> Path | None:
    config = huggingface_hub.try_to_load_from_cache(name, "config.json")
    return (
        Path(config).parent
        if isinstance(config, str) and _is_complete(Path(config).parent)
        else None
    )


def _download(name: str, patience: float) -> Path:
    """Fetches one copy of the weights, where a repository has several."""
    try:
        listed = {
            file.rfilename
            for file in huggingface_hub.model_info(name, timeout=patience).siblings or ()
        }
        kinds = (
            rf"{Path(kind).stem}(-\d+-of-\d+)?\{Path(kind).suffix}(\.index\.json)?"
            for kind in _WEIGHTS
        )
        weights = next(
            filter(None, ({f for f in listed if re.fullmatch(kind, f)} for kind in kinds)), set()
        )
        vocabulary = next((files for files in VOCABULARY_FILES if files <= listed), set())
        if weights and vocabulary:
            log.info("Downloading %s", name)
            wanted = sorted(weights | vocabulary | SETTINGS_FILES)
            return Path(huggingface_hub.snapshot_download(name, allow_patterns=wanted))
    except (
        huggingface_hub.errors.HfHubHTTPError,
        huggingface_hub.errors.HFValidationError,
    ) as error:
        raise SartorError(
            f"{name}: not a folder, and the hub does not offer a model of that name"
        ) from error
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        raise _UnreachableError(
            f"{name}: not in the cache, and the download failed ({error})"
        ) from error
    raise SartorError(f"{name}: not a T5, Marian or M2M100 model")
