"""How results and progress are shown."""

import json
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(
    items: Iterable[Item], label: str, total: int | None, unit: str = "segments"
) -> Iterable[Item]:
    """A bar on standard error, if that is a terminal."""
    return progress_bar(label, total, unit, items)


def progress_bar(
    label: str, total: int | None, unit: str = "segments", items: Iterable[Any] | None = None
) -> "tqdm[Any]":
    return tqdm(items, label, total, leave=False, disable=None, unit=f" {unit}", smoothing=0)


@contextmanager
def share_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A bar like `progress`, which is told the share that is done."""
    shape = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc=label, total=1.0, leave=False, disable=None, bar_format=shape, delay=0.5) as bar:

        def show(share: float) -> None:
            bar.update(share - bar.n)

        yield show


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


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


def needing_a_look(count: int) -> str:
    return f"{count:,} {'needs' if count == 1 else 'need'} a look"
