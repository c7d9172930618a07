"""Where the steps of a batch run: in this process, or in a worker process."""

import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import suppress
from inspect import ismethod
from itertools import count
from typing import Any, Protocol

from sartor.engines.calls import Call, Operation, Rows

WORTH_A_PROCESS = 1.0  # seconds of work; a process takes several to start
WORKER_BYTES = 1_500_000_000  # that a worker process is taken to need
REPLACEMENTS = 3  # of lost processes, after which a worker goes on without one

Process = subprocess.Popen[bytes]


class WorkerLostError(Exception):
    """The batch is gone, and its rows have to start again."""


class Executor(Protocol):
    """One thread of the scheduler drives it."""

    def step(self, batch: int, call: Call, new: Rows) -> Rows:
        """Adds rows to a batch of calls like this one, and takes one step. Gives any answers."""

    def drop(self, batch: int) -> None: ...

    def warm_up(self, call: Call) -> None:
        """Does what such calls would have to wait for."""

    def close(self) -> None: ...


class LocalExecutor:
    def __init__(self, share: float) -> None:
        self._share = share
        self._batches: dict[int, tuple[Rows, Iterator[Rows]]] = {}

    def step(self, batch: int, call: Call, new: Rows) -> Rows:
        if batch not in self._batches:
            waiting: Rows = {}
            self._batches[batch] = waiting, call.operation(waiting, self._share)
        waiting, steps = self._batches[batch]
        waiting |= new
        return next(steps)

    def drop(self, batch: int) -> None:
        self._batches.pop(batch, None)

    def warm_up(self, call: Call) -> None:
        pass

    def close(self) -> None:
        self._batches.clear()


class ProcessExecutor:
    """Until its process has loaded an engine, or if that is too large for it, it works locally."""

    def __init__(self, share: float, memory: float) -> None:
        self._share, self._memory, self._local = share, memory, LocalExecutor(share)
        self._process: Process | None = None
        self._in_use = threading.RLock()
        self._loaded: dict[weakref.ref[Operation], int] = {}  # with their numbers in the process
        self._numbers = count()
        self._homes: dict[int, Process | None] = {}  # of each batch; None if it is local
        self._loading, self._seconds, self._losses = threading.Thread(), 0.0, 0

    def step(self, batch: int, call: Call, new: Rows) -> Rows:
        if batch not in self._homes:
            self._homes[batch] = self._process if self._can_send(call) else None
        if process := self._homes[batch]:
            number = self._loaded.get(_reference(call.operation))
            answers: Rows = self._send(process, "step", batch, number, new)
            return answers
        start = time.monotonic()
        answers = self._local.step(batch, call, new)
        self._seconds += time.monotonic() - start
        return answers

    def drop(self, batch: int) -> None:
        self._local.drop(batch)
        if process := self._homes.pop(batch, None):
            with suppress(WorkerLostError):
                self._send(process, "drop", batch)

    def warm_up(self, call: Call) -> None:
        with self._in_use, suppress(WorkerLostError, OSError):
            if self._fits(call) and (own := _reference(call.operation)) not in self._loaded:
                process = self._process = self._process or self._start()
                self._loaded = {each: n for each, n in self._loaded.items() if each()}
                number, kept = next(self._numbers), list(self._loaded.values())
                self._send(process, "load", number, call.operation, kept)
                self._loaded[own] = number

    def close(self) -> None:
        process, self._process = self._process, None
        self._loaded.clear()
        if process:
            with suppress(OSError), process:
                process.kill()

    def _fits(self, call: Call) -> bool:
        footprint = call.footprint
        return footprint is not None and footprint <= self._memory and self._losses <= REPLACEMENTS

    def _can_send(self, call: Call) -> bool:
        if self._loading.is_alive() or not self._fits(call):
            return False
        is_loaded = _reference(call.operation) in self._loaded
        if not is_loaded and self._seconds > WORTH_A_PROCESS:
            self._loading = threading.Thread(target=self.warm_up, args=[call], daemon=True)
            self._loading.start()
        return is_loaded

    def _send(self, process: Process, *message: object) -> Any:
        pickled = pickle.dumps(message)  # an error here is no fault of the process
        with self._in_use:
            if process is not self._process:
                raise WorkerLostError
            try:
                assert process.stdin and process.stdout
                process.stdin.write(pickled)
                process.stdin.flush()
                answer = pickle.load(process.stdout)
            except Exception:  # it was killed, perhaps for its memory, or the pipe is out of step
                self._losses += 1
                self.close()
                raise WorkerLostError from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _start(self) -> Process:
        """Unlike `multiprocessing`, this does not import the user's main module again."""
        command = sys.executable, "-P", "-m", "sartor.runtime.worker_process", str(self._share)
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True
        )


def _reference(operation: Operation) -> weakref.ref[Operation]:
    """A weak one, so that no engine is kept alive."""
    return weakref.WeakMethod(operation) if ismethod(operation) else weakref.ref(operation)
