"""The folder that `sartor train` writes: its manifest, and how it is put in place."""

import json
import secrets
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sartor.errors import SartorError
from sartor.formats.output import explain_write_errors
from sartor.memory.memory import Memory
from sartor.memory.splitting import NONE_SEEN, Fingerprints
from sartor.text.languages import Language, Languages

FORMAT_VERSION = 1
MANIFEST = "sartor.json"
PAIRS = "pairs.npz"  # fingerprints


class Manifest(NamedTuple):
    kind: str
    languages: Languages
    settings: dict[str, Any]  # the kind's own
    files: tuple[str, ...] = ()

    def refuse_other_uses(self, folder: str, memory: Memory) -> None:
        """A grammar can be held to a memory's origins. A network cannot unlearn the others."""
        if not all(map(Language.serves, self.languages, memory.languages)):
            own, wanted = (" to ".join(map(str, p)) for p in (self.languages, memory.languages))
            raise SartorError(f"{folder}: the model translates {own}, not {wanted}")
        if memory.is_limited and PAIRS in self.files:
            others = np.setdiff1d(read_seen(Path(folder)), memory.snapshot().fingerprints())
            if (
                len(others)
                and np.isin(others, memory.with_origins(None).snapshot().fingerprints()).any()
            ):
                raise SartorError(
                    f"{folder}: the model was trained on pairs of other origins too;"
                    " train one with this --origin"
                )


def read_manifest(model: object) -> Manifest | None:
    """None for anything but the path of a folder that Sartor has trained."""
    if not isinstance(model, str | PathLike) or not (path := Path(model, MANIFEST)).is_file():
        return None
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise SartorError(f"{model}: model format {stored['format']} needs a newer Sartor")
        languages = Language.parse(stored["source"]), Language.parse(stored["target"])
        return Manifest(stored["kind"], languages, stored["settings"], tuple(stored["files"]))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SartorError(f"{path}: damaged ({type(error).__name__}: {error})") from error


def read_seen(folder: Path) -> Fingerprints:
    """The pairs that a neural model was trained on. A stock model has none."""
    if not read_manifest(folder):
        return NONE_SEEN
    try:
        with np.load(folder / PAIRS) as stored:
            return np.asarray(stored["seen"])
    except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise SartorError(f"{folder / PAIRS}: damaged ({type(error).__name__}: {error})") from error


def write_seen(folder: Path, seen: Fingerprints, held_out: Fingerprints) -> None:
    np.savez(folder / PAIRS, seen=seen, held_out=held_out)


def refuse_to_fill(folder: Path) -> None:
    """Only an empty folder, or one that has a model and nothing else, may be replaced."""
    if folder.exists():
        if not folder.is_dir():
            raise SartorError(f"{folder}: a file; a model needs a folder")
        manifest = read_manifest(folder)
        own = {MANIFEST, *manifest.files} if manifest else set()
        for other in sorted({path.name for path in folder.iterdir()} - own)[:1]:
            raise SartorError(
                f"{folder}: holds {other}, which is no part of a model; name another folder"
            )


@contextmanager
def temporary_folder_for(folder: Path) -> Iterator[Path]:
    """A private folder to fill. It replaces `folder` if the block ends without an error."""
    refuse_to_fill(folder)
    real = folder.resolve()
    temporary, old = (
        real.with_name(f".{real.name}.{secrets.token_hex(4)}.{end}") for end in ("tmp", "old")
    )
    with explain_write_errors(folder):
        temporary.mkdir(mode=0o700, parents=True)
        try:
            yield temporary
            refuse_to_fill(folder)
            if real.exists():
                real.rename(old)
            temporary.rename(real)
        finally:
            if old.exists() and not real.exists():
                old.rename(real)
            for leftover in (temporary, old):
                shutil.rmtree(leftover, ignore_errors=True)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Comes last, since it lists the folder's files."""
    source, target = map(str, manifest.languages)
    files = sorted(path.name for path in folder.iterdir())
    stored = {"format": FORMAT_VERSION, "kind": manifest.kind, "source": source, "target": target}
    stored |= {"files": files, "settings": manifest.settings}
    (folder / MANIFEST).write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")
