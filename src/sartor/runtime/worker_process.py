"""A worker process: a `LocalExecutor` that is called through a pipe, and ends with it."""

import os
import pickle
import signal
import sys

from sartor.engines.calls import Call, Operation, Rows
from sartor.runtime.executors import LocalExecutor


class Worker:
    """It is sent each operation once, as one may hold a whole memory."""

    def __init__(self, share: float) -> None:
        self._executor, self._operations = LocalExecutor(share), dict[int, Operation]()

    def load(self, number: int, operation: Operation, kept: list[int]) -> None:
        self._operations = {each: self._operations[each] for each in kept} | {number: operation}

    def step(self, batch: int, operation: int, new: Rows) -> Rows:
        return self._executor.step(batch, Call(self._operations[operation], None, 0), new)

    def drop(self, batch: int) -> None:
        self._executor.drop(batch)


def serve(share: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    worker, answers = Worker(share), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    try:
        while True:
            method, *arguments = pickle.load(sys.stdin.buffer)
            try:
                answer = getattr(worker, method)(*arguments)
            except Exception as error:
                answer = error
            pickle.dump(answer, answers)
            answers.flush()
    finally:
        os._exit(0)  # in silence, also if an engine cannot be loaded: the parent then does the work


if __name__ == "__main__":
    serve(float(sys.argv[1]))
