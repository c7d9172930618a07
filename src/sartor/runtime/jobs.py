"""What one caller has asked for: how urgent it is, and whether it is still wanted."""

from concurrent.futures import CancelledError, Future
from enum import IntEnum
from typing import Any

SHORT = 4  # segments, for which someone is taken to be waiting


class Priority(IntEnum):
    INTERACTIVE = 0
    BULK = 1
    BACKGROUND = 2

    @staticmethod
    def of(segments: int | None) -> "Priority":
        return Priority.INTERACTIVE if segments is not None and segments <= SHORT else Priority.BULK


class Job:
    def __init__(self, priority: Priority) -> None:
        self.priority, self._is_cancelled = priority, False
        self._answers: list[Future[Any]] = []

    def cancel(self) -> None:
        """From any thread. Its caller gets a `CancelledError`."""
        self._is_cancelled = True
        for answer in self._answers:
            answer.cancel()

    def check(self) -> None:
        if self._is_cancelled:
            raise CancelledError

    def wait(self, answers: list[Future[Any]]) -> list[Any]:
        self._answers = answers
        try:
            self.check()
            return [answer.result() for answer in answers]
        finally:
            for answer in answers:  # after an error or Ctrl+C, the rest is not worth doing
                answer.cancel()
