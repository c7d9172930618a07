"""Numbers remembered between runs, in the user's cache folder. No text is ever kept there."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs


def read_note(name: str) -> float | None:
    try:
        return float(_path(name).read_bytes())
    except (OSError, ValueError):
        return None


def write_note(name: str, value: float) -> None:
    with suppress(OSError):  # with nowhere to write, the work is done again next time
        _path(name).parent.mkdir(parents=True, exist_ok=True)
        _path(name).write_bytes(b"%r" % value)


def _path(name: str) -> Path:
    return Path(os.environ.get("SARTOR_CACHE") or platformdirs.user_cache_dir("sartor"), name)
