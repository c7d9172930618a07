"""The user's cache folder: numbers about models, and what has been derived from memories."""

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import platformdirs

_LISTING = "files"  # the paths that a folder is derived from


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
    """A private folder for one view of a memory's files. None if there can be none.

    What was derived from files that are gone is erased on the way.
    """
    if not paths:
        return None
    files = [str(path.resolve()) for path in paths]
    folder = _root() / "memories" / digest([files, view])
    try:
        _erase(lambda file: not file.exists())
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        if not (folder / _LISTING).exists():
            (folder / _LISTING).write_bytes(b"\0".join(map(os.fsencode, files)))
    except OSError:
        return None
    return folder


def forget(path: Path) -> None:
    """Erases all that was derived from that file."""
    _erase(path.resolve().__eq__)


def digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=16).hexdigest()


def _erase(is_void: Callable[[Path], bool]) -> None:
    """A folder with no listing goes too: it was written to after it had been erased."""
    for folder in _root().glob("memories/*"):
        with suppress(FileNotFoundError):  # another process was quicker
            names = (folder / _LISTING).read_bytes() if (folder / _LISTING).exists() else b""
            if not names or any(is_void(Path(os.fsdecode(name))) for name in names.split(b"\0")):
                shutil.rmtree(folder)


def _root() -> Path:
    return Path(os.environ.get("SARTOR_CACHE") or platformdirs.user_cache_dir("sartor"))
