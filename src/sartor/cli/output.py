"""Where a command's result goes."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sartor.cli.display import say
from sartor.formats.output import explain_write_errors, refuse_to_replace, write_atomically


@contextmanager
def open_output(path: Path | None, inputs: Iterable[Path | None] = ()) -> Iterator[BinaryIO]:
    """Standard output, or a file that is written whole or not at all, and is none of the inputs."""
    if path is None:
        yield sys.stdout.buffer
        return
    refuse_to_replace(path, filter(None, inputs))
    with write_atomically(path) as stream:
        yield stream


def redirected_file() -> Path | None:
    """The empty file that a shell has put behind standard output, where the system names it."""
    with suppress(OSError):
        status, path = os.fstat(sys.stdout.fileno()), Path("/dev/stdout").resolve()
        if path.is_file() and not status.st_size and os.path.samestat(status, path.stat()):
            return path
    return None


def make_report_folder(folder: Path) -> None:
    with explain_write_errors(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def write_report(folder: Path, page: bytes, figures: bytes) -> None:
    for name, content in (("report.html", page), ("results.json", figures)):
        with write_atomically(folder / name) as stream:
            stream.write(content)
    say(f"Wrote {folder / 'report.html'} and {folder / 'results.json'}")
