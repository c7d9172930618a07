"""The user's cache folder: numbers about models, and what has been derived from memories."""

import json
import os
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

import platformdirs


def read_entry(name: str) -> Any:
    """Numbers, as JSON can hold them. None if there is no such entry, or it is damaged."""
    try:
        return json.loads((cache_root() / name).read_bytes())
    except (OSError, ValueError):
        return None


def write_entry(name: str, value: object) -> None:
    with suppress(OSError):  # with nowhere to write, the work is done again next time
        cache_root().mkdir(parents=True, exist_ok=True)
        (cache_root() / name).write_text(json.dumps(value))


def digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=16).hexdigest()


def cache_root() -> Path:
    return Path(os.environ.get("SARTOR_CACHE") or platformdirs.user_cache_dir("sartor"))
