"""Reads standard input so that a file fills whole batches, and a person is answered at once."""

import io
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from queue import Queue
from threading import Thread

from sartor.formats.text_files import find_encoding, read_lines
from sartor.text.languages import Language

NAME = "standard input"
READ_AHEAD = 256  # lines


def standard_input(
    encoding: str | None, languages: Sequence[Language] = ()
) -> tuple[Iterator[list[str]], int | None]:
    """The lines in bursts, each of all that have arrived, and their number if it can be known."""
    # A reader of our own: one blocked on `sys.stdin` would hold a lock that Python needs to exit.
    raw = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    is_file = stat.S_ISREG(os.fstat(raw.fileno()).st_mode)  # on Windows, pipes claim to seek
    if is_file:
        encoding = encoding or find_encoding(raw, NAME, languages)
    stream = io.TextIOWrapper(raw, encoding or "utf-8", newline=None)
    total = None
    if is_file:
        start = stream.tell()
        total = sum(1 for _ in read_lines(stream, NAME))
        stream.seek(start)
    return _bursts(line.removesuffix("\n") for line in read_lines(stream, NAME)), total


def _bursts(lines: Iterator[str]) -> Iterator[list[str]]:
    arrived: Queue[str | Exception | None] = Queue(READ_AHEAD)

    def read() -> None:
        try:
            for line in lines:
                arrived.put(line)
            arrived.put(None)
        except Exception as error:  # raised again in the main thread
            arrived.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        items = [arrived.get()]
        while len(items) < READ_AHEAD and not arrived.empty():
            items.append(arrived.get())
        yield [item for item in items if isinstance(item, str)]
        if isinstance(items[-1], Exception):
            raise items[-1]
        if items[-1] is None:
            return
