"""The segments that are begun. Each is answered as soon as its own sentences are done."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from sartor.engines.protocol import TEAMS, Answers
from sartor.pipeline.plan import Plan, Translation
from sartor.runtime.jobs import Job, Round, complete
from sartor.translator import Segment

Outcome = TypeVar("Outcome")
Lane = Callable[[list[Segment]], list[Plan]]  # begins segments, with one translator

ROUND = 8  # sentences for one team; more gain little, and keep the next client waiting
PACE = 0.05  # seconds: a client's nth text waits as if it had come n times this much later


@dataclass(eq=False)
class Order:
    lane: Lane
    segment: Segment
    request: object
    turn: float
    result: Future[Translation] = field(default_factory=Future)


class Underway:
    """It is changed by one thread only, which it will `wake` when a team has finished a round."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self.plans: dict[Order, Plan] = {}
        self._running: dict[Future[Answers], Round] = {}

    @property
    def can_collect(self) -> bool:
        return any(answers.done() for answers in self._running)

    def admit(self, orders: list[Order]) -> None:
        """They are all of one lane."""
        try:
            plans = orders[0].lane([order.segment for order in orders])
        except Exception as error:
            if len({order.request for order in orders}) > 1:
                _retry(orders)
                return
            for order in orders:
                order.result.set_exception(error)
        else:
            self.plans.update(zip(orders, plans, strict=True))
            self._answer()

    def ready(self) -> list[Job]:
        """The jobs that a round could start with now, the first in turn first."""
        if len(self._running) == TEAMS:
            return []
        taken = {job for each in self._running.values() for job in each.jobs}
        turns = {
            job: order.turn + PACE * place
            for order, plan in self.plans.items()
            for place, job in enumerate(plan.jobs)
            if job.result is None and job not in taken
        }
        jobs = sorted(turns, key=turns.__getitem__)
        return [job for job in jobs if job.attempts is jobs[0].attempts]

    def start(self, ready: list[Job]) -> None:
        """A team takes its share. A lone sentence is quicker here, on all cores."""
        teams = ready[0].attempts.teams
        count = len(ready) + sum(len(each.jobs) for each in self._running.values())
        if teams is None or count == 1:
            own = Round(ready[: 4 * ROUND])
            self._finish(own, own.answers)
            return
        share = Round(ready[: min(math.ceil(count / TEAMS), ROUND)])
        answers = teams(share.requests)
        self._running[answers] = share
        answers.add_done_callback(lambda _: self._wake())

    def collect(self) -> None:
        for answers in [each for each in self._running if each.done()]:
            self._finish(self._running.pop(answers), answers.result)

    def _finish(self, ended: Round, answers: Callable[[], Answers]) -> None:
        try:
            ended.finish(answers())
        except Exception:
            struck = [order for order, plan in self.plans.items() if {*plan.jobs} & {*ended.jobs}]
            for order in struck:
                del self.plans[order]
            _retry(struck)
        self._answer()

    def _answer(self) -> None:
        for order, plan in list(self.plans.items()):
            if all(job.result for job in plan.jobs):
                settle(order.result, self.plans.pop(order).assemble)


def settle(result: Future[Outcome], work: Callable[[], Outcome]) -> None:
    try:
        result.set_result(work())
    except Exception as error:
        result.set_exception(error)


def _retry(orders: list[Order]) -> None:
    """One client's bad segment must not fail another's, so each is tried again by itself."""
    for order in orders:
        settle(order.result, partial(_alone, order))


def _alone(order: Order) -> Translation:
    (plan,) = order.lane([order.segment])
    complete(plan.jobs)
    return plan.assemble()
