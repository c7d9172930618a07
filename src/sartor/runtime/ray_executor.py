"""Runs whole batches as tasks on Ray. Only `cluster.py` imports this, once Ray is set up."""

import os
import pickle
import secrets
import threading
import time
from typing import Any

import ray

from sartor.engines.calls import Call, Operation, Rows
from sartor.errors import SartorError
from sartor.runtime.executors import WORKER_BYTES

RETRIES = 3  # of a batch whose worker or node was lost
POLL = 0.5  # seconds
PATIENCE = 60  # seconds for which a cluster may have no worker at all

_loaded: dict[str, Operation] = {}  # in a worker: the latest, by its key


def count_workers() -> int:
    """Each takes a core, and its share of a node's memory."""
    offers = (node["Resources"] for node in ray.nodes() if node["Alive"])
    return int(sum(min(e.get("CPU", 0), e.get("memory", 0) // WORKER_BYTES) for e in offers))


class Sender:
    """Puts the latest operation into Ray's object store, from which each node takes it once."""

    def __init__(self) -> None:
        self._sent: tuple[Operation, str, Any] | None = None
        self._sending = threading.Lock()

    def __call__(self, operation: Operation) -> tuple[str, Any]:
        """Gives its key, and a reference to it."""
        with self._sending:
            if not self._sent or self._sent[0] is not operation:
                self._sent = operation, secrets.token_hex(), ray.put(pickle.dumps(operation, -1))
            return self._sent[1:]


class RayExecutor:
    """Keeps one worker busy. Ray chooses which, and replaces a lost one."""

    def __init__(self, send: Sender) -> None:
        self._send, self._is_open = send, True

    def step(self, batch: int, call: Call, new: Rows) -> Rows:
        try:
            # In a list, the reference is not fetched by a worker that has no need of it.
            key, reference = self._send(call.operation)
            result = _task.remote(key, [reference], pickle.dumps(new))
            self._wait(result)
            answers: Rows | Exception = pickle.loads(ray.get(result))
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise SartorError(f"the cluster failed: {cause}") from error
        if isinstance(answers, Exception):
            raise answers
        return answers

    def drop(self, batch: int) -> None:
        pass

    def warm_up(self, call: Call) -> None:
        pass

    def close(self) -> None:
        self._is_open = False

    def _wait(self, result: Any) -> None:
        deadline, is_deserted = time.monotonic() + PATIENCE, False
        while not ray.wait([result], timeout=POLL)[0]:
            if not self._is_open:
                raise SartorError("the connection to the cluster has been closed")
            if time.monotonic() > deadline:
                was_deserted, is_deserted = is_deserted, not count_workers()
                if was_deserted and is_deserted:
                    ray.cancel(result)
                    raise SartorError("the cluster has lost all of its workers")
                deadline += PATIENCE


@ray.remote(num_cpus=1, memory=WORKER_BYTES, max_retries=RETRIES)
def _task(key: str, references: list[Any], rows: bytes) -> bytes:
    return _run(key, references, rows)  # by name, so that `_loaded` is the worker's own


def _run(key: str, references: list[Any], rows: bytes) -> bytes:
    """An error is returned: Ray would keep a raised one, which may quote the text."""
    os.environ["OMP_NUM_THREADS"] = "1"
    try:
        if key not in _loaded:
            _loaded.clear()
            _loaded[key] = pickle.loads(ray.get(references[0]))
        steps = _loaded[key](pickle.loads(rows), 1.0)
        return pickle.dumps({number: answer for step in steps for number, answer in step.items()})
    except Exception as error:
        return pickle.dumps(error)
