"""How the pipeline asks for work that is done in batches.

A sentence's way is a coroutine, written as a generator. It yields calls and is sent their
answers, so that it reads like plain code while many sentences share each batch.
"""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

Outcome = TypeVar("Outcome")
Rows = dict[int, Any]  # the arguments in a batch, or their answers, by a row's number

# Takes rows out of those that wait, and after each short step yields the answers that it has.
# More rows may come between steps. It is also told its share of the cores, from 0 to 1.
Operation = Callable[[Rows, float], Iterator[Rows]]


class Call(NamedTuple):
    operation: Operation
    argument: Hashable
    size: int  # of the work, in characters that a neural model would write
    footprint: int | None = None  # the bytes that another process would need for it, if one can
    patience: float = 0.0  # the seconds that it is worth waiting for others to share a batch
    runs_alone: bool = False  # on the one executor that has all cores, as for a GPU


Coroutine = Generator[list[Call], list[Any], Outcome]


def take(waiting: Rows) -> Rows:
    return {number: waiting.pop(number) for number in list(waiting)}


def at_once(waiting: Rows, answer: Callable[[list[Any]], Iterable[Any]]) -> Iterator[Rows]:
    """For an operation that answers all of its rows in one step."""
    while rows := take(waiting):
        yield dict(zip(rows, answer(list(rows.values())), strict=True))


def together(coroutines: Sequence[Coroutine[Outcome]]) -> Coroutine[list[Outcome]]:
    """Runs them in rounds, each with the next calls of all."""
    outcomes: dict[int, Outcome] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(coroutines)))
    while True:
        calls = {}
        for index, own in answers.items():
            try:
                calls[index] = coroutines[index].send(own)
            except StopIteration as end:
                outcomes[index] = end.value
        if not calls:
            return [outcomes[index] for index in range(len(coroutines))]
        rest = iter((yield [call for own in calls.values() for call in own]))
        answers = {index: list(islice(rest, len(own))) for index, own in calls.items()}
