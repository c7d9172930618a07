"""Deals calls into batches, and runs those in turn where there is no scheduler."""

import math
from collections.abc import Generator, Iterable, Sequence
from typing import Any

from sartor.engines.calls import Call, Coroutine, Operation, Outcome, Rows, together

BUDGET = 12000  # the size of a batch's calls; each step of a search must read all the weights


def batches(calls: Iterable[Call], workers: int) -> list[list[Call]]:
    """About equal ones, as many for each worker, with calls of like size together."""
    groups: dict[tuple[Operation, bool], list[Call]] = {}
    for call in dict.fromkeys(calls):
        groups.setdefault((call.operation, call.runs_alone), []).append(call)
    return [
        batch
        for (_, runs_alone), group in groups.items()
        for batch in _split(group, 1 if runs_alone else workers)
    ]


def run_stepwise(
    coroutines: Sequence[Coroutine[Outcome]], share: float
) -> Generator[Rows, None, list[Outcome]]:
    """For an operation that runs coroutines of its own. After each step it yields no answers."""
    rounds, answers = together(coroutines), None
    while True:
        try:
            calls = rounds.send(answers)  # type: ignore[arg-type]
        except StopIteration as end:
            return list(end.value)
        found: dict[Call, Any] = {}
        for batch in batches(calls, 1):
            waiting = {number: call.argument for number, call in enumerate(batch)}
            for step in batch[0].operation(waiting, share):
                found |= {batch[number]: answer for number, answer in step.items()}
                yield {}
        answers = [found[call] for call in calls]


def _split(calls: list[Call], workers: int) -> Iterable[list[Call]]:
    total = sum(call.size for call in calls) + 1
    wanted, dealt = workers * math.ceil(total / BUDGET / workers), 0
    parts: dict[int, list[Call]] = {}
    for call in sorted(calls, key=lambda call: -call.size):
        parts.setdefault((dealt + call.size // 2) * wanted // total, []).append(call)
        dealt += call.size
    return parts.values()
