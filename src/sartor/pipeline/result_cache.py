"""Sentences that a job has translated, so that none is translated twice."""

import json
import os
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sartor.formats.output import explain_write_errors
from sartor.pipeline.attempts import Result

MAX_RESULTS = 200_000  # in memory at a time


class ResultCache:
    """A key covers all that a result depends on, so a changed memory simply misses."""

    def __init__(self, stream: BinaryIO | None = None, limit: int = MAX_RESULTS) -> None:
        self._stream = stream
        self._results: OrderedDict[str, Result] = OrderedDict()
        if stream:
            stream.seek(0)
            for line in stream:
                with suppress(ValueError, TypeError):  # the line that an interruption cut short
                    key, *result = json.loads(line)
                    self._results[key] = Result(*result)
            stream.write(b"\n")
        self._limit = len(self._results) + limit

    def get(self, key: str) -> Result | None:
        return self._results.get(key)

    def record(self, key: str, result: Result) -> None:
        self._results[key] = result
        if len(self._results) > self._limit:
            self._results.popitem(last=False)
        if self._stream:
            self._stream.write(f"{json.dumps([key, *result])}\n".encode())
            self._stream.flush()


@contextmanager
def result_cache_beside(output: Path | None) -> Iterator[ResultCache]:
    """Kept in a private file next to `output`, which stays only if the job does not finish."""
    if output is None or (output.exists() and not output.is_file()):
        yield ResultCache()
        return
    path = output.with_name(f"{output.name}.unfinished")
    with explain_write_errors(output):
        stream = open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    try:
        with stream:
            yield ResultCache(stream)
    except BaseException:
        with suppress(FileNotFoundError):  # another run towards the same output has finished
            if not path.read_bytes().strip():
                path.unlink()
        raise
    path.unlink(missing_ok=True)
