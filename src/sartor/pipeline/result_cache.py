"""Sentences that a job has translated, so that none is translated twice."""

import json
import os
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple
from pathlib import Path
from typing import BinaryIO

from sartor.cache import digest
from sartor.formats.output import explain_write_errors
from sartor.pipeline.calibration import calibration_of
from sartor.pipeline.route import Route
from sartor.pipeline.values import AppliedTerm, Task, Translation

MAX_RESULTS = 200_000  # in memory at a time


class ResultCache:
    """A key covers all that a result depends on, so a changed memory simply misses."""

    def __init__(self, stream: BinaryIO | None = None, limit: int = MAX_RESULTS) -> None:
        self._stream = stream
        self.results: OrderedDict[str, Translation] = OrderedDict()
        if stream:
            stream.seek(0)
            for line in stream:
                with suppress(ValueError, TypeError):  # the line that an interruption cut short
                    key, text, origin, warnings, terms, confidence, spans = json.loads(line)
                    applied = [AppliedTerm(*each) for each in terms]
                    doubtful = [(start, end) for start, end in spans]
                    self.results[key] = Translation(
                        "", text, origin, warnings, [], applied, confidence, doubtful
                    )
            stream.write(b"\n")
        self._limit = len(self.results) + limit

    def get(self, key: str) -> Translation | None:
        return self.results.get(key)

    def put(self, key: str, result: Translation) -> Translation:
        """Gives the result that stands, which is the first."""
        if known := self.get(key):
            return known
        self.results[key] = result
        if len(self.results) > self._limit:
            self.results.popitem(last=False)
        if self._stream:
            terms = list(map(astuple, result.terms))
            own = result.translation, result.origin, result.warnings, terms
            line = json.dumps([key, *own, result.confidence, result.doubtful])
            self._stream.write(f"{line}\n".encode())
            self._stream.flush()
        return result


def key_of(task: Task, route: Route) -> str:
    """Equal for tasks that must come out the same. The first call may calibrate."""
    pairs = [(match.source, match.target, match.similarity) for match in task.matches]
    calibration = calibration_of(route) if task.matches else None
    settings = route.languages, route.configuration.beam, route.effort, route.settings, calibration
    own = task._replace(matches=(), kept=None)
    style = sorted(map(repr, route.style.typography().items()))
    return digest([route.engine.fingerprint, settings, style, own, pairs, route.estimator])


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
