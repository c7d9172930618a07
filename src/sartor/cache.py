"""The user's cache folder: numbers about models, and what has been derived from memories."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import platformdirs


def read_note(name: str) -> float | None:
    try:
        return float((_root() / name).read_bytes())
    except (OSError, ValueError):
        return None


def write_note(name: str, value: float) -> None:
    with suppress(OSError):  # with nowhere to write, the work is done again next time
        _root().mkdir(parents=True, exist_ok=True)
        (_root() / name).write_bytes(b"%r" % value)


def derived_folder(paths: Sequence[Path], view: object) -> Path | None:
    """A private folder for one view of a memory's files. None if there can be none."""
    if not paths:
        return None
    shelves = [_shelf(path) for path in paths]
    folder = shelves[0] / digest([shelves, view])
    try:
        shelves[0].parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "files").write_text("\n".join(shelf.name for shelf in shelves))
    except OSError:
        return None
    return folder


def forget(path: Path) -> None:
    """Erases all that was derived from that file."""
    for listing in _shelf(path).parent.glob("*/*/files"):
        if _shelf(path).name in listing.read_text().split():
            shutil.rmtree(listing.parent)


def digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=16).hexdigest()


def _shelf(path: Path) -> Path:
    return _root() / "memories" / digest(path.resolve())


def _root() -> Path:
    return Path(os.environ.get("SARTOR_CACHE") or platformdirs.user_cache_dir("sartor"))
