"""How results and progress are shown."""

import json
import sys
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(
    items: Iterable[Item], label: str, total: int | None, unit: str = "segments"
) -> Iterable[Item]:
    """A bar on standard error, if that is a terminal."""
    return tqdm(items, label, total, leave=False, disable=None, unit=f" {unit}", smoothing=0)


def say(message: str) -> None:
    """A line on standard error that does not tear a progress bar."""
    tqdm.write(message, file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def as_json(result: Any) -> str:
    """On one line, with dataclasses as objects and dates in ISO 8601."""
    return json.dumps(
        result,
        ensure_ascii=False,
        default=lambda value: value.isoformat() if isinstance(value, datetime) else vars(value),
    )
