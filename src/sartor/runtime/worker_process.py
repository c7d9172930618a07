"""A worker process: a `LocalExecutor` that is called through a pipe, and ends with it."""

import os
import pickle
import signal
import sys

from sartor.runtime.executors import LocalExecutor


def serve(share: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    executor, answers = LocalExecutor(share), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    try:
        while True:
            method, *arguments = pickle.load(sys.stdin.buffer)
            try:
                answer = getattr(executor, method)(*arguments)
            except Exception as error:
                answer = error
            pickle.dump(answer, answers)
            answers.flush()
    finally:
        os._exit(0)  # in silence, also if an engine cannot be loaded: the parent then does the work


if __name__ == "__main__":
    serve(float(sys.argv[1]))
