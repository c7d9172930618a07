"""The exceptions that users are meant to see."""

from typing import NamedTuple


class Remedy(NamedTuple):
    """An option that would get past an error. Each interface asks for it in its own way."""

    option: str
    advice: str  # for the command line
    value: str = ""  # that is likely to be right


class SartorError(Exception):
    """Bad input or a missing resource. The message is one line that names the cause and place."""

    def __init__(self, problem: str, remedy: Remedy | None = None) -> None:
        super().__init__(f"{problem}; {remedy.advice}" if remedy else problem)
        self.problem, self.remedy = problem, remedy


class NoGainError(SartorError):
    """Training made a model no better on the held-out pairs."""


class NoModelError(SartorError):
    """No model was named, and no default one can be had."""
