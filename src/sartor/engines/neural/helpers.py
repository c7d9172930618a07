"""Teams that are processes, each with its own copy of a model.

As threads, teams lose about a sixth of their time to Python's lock. Processes take seconds to start
and much more memory, so they pay only in a server.
"""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch

from sartor.engines.neural import hub
from sartor.engines.neural.engine import NeuralEngine
from sartor.engines.neural.loading import load_engine
from sartor.engines.protocol import TEAMS, Answers, Depth, Request
from sartor.errors import SartorError
from sartor.memory.examples import Example
from sartor.text.languages import Language

MAX_BYTES = 400_000_000  # of a model's files; a larger one is not worth two more copies
_WARM_UP = Request("a b", [Example("a", "a", 1.0)], depth=Depth.DECODER)  # lays the weights out


class _Model(NamedTuple):
    folder: Path
    fingerprint: str
    languages: tuple[Language, Language]
    precision: str


def hire_helpers(engine: NeuralEngine, languages: tuple[Language, Language]) -> None:
    """They become the engine's teams, if it has any and is small. Returns when they are ready."""
    threads = engine.teams
    if not threads or sum(f.stat().st_size for f in hub.weight_files(engine.folder)) > MAX_BYTES:
        return
    precision = str(engine.network.output.weight.dtype).removeprefix("torch.")
    model = _Model(engine.folder.resolve(), engine.fingerprint, languages, precision)

    def start(requests: list[Request]) -> Future[Answers]:
        try:
            return _pool().submit(_translate, model, requests)
        except RuntimeError:  # one of them was killed, perhaps for its memory
            return threads(requests)

    trials, _ = wait([start([_WARM_UP]) for _ in range(TEAMS)])
    if not any(trial.exception() for trial in trials):
        engine.helpers = start


@cache
def _pool() -> ProcessPoolExecutor:
    context, cores = multiprocessing.get_context("spawn"), torch.get_num_threads() // TEAMS
    return ProcessPoolExecutor(TEAMS, context, _settle_in, (cores,))


def _settle_in(cores: int) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle
    threading.Thread(target=end_with_parent, daemon=True).start()
    torch.set_num_threads(cores)


def _translate(model: _Model, requests: list[Request]) -> Answers:
    return _load(model).translate(requests)


@cache
def _load(model: _Model) -> NeuralEngine:
    if hub.fingerprint(model.folder) != model.fingerprint:
        raise SartorError(f"{model.folder}: the model has changed since the server loaded it")
    return load_engine(model.folder, model.languages, "cpu", model.precision)
