"""Sentences on their way through an engine, which takes what they ask of it a round at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from sartor.engines.protocol import TEAMS, Answers, Request
from sartor.pipeline.attempts import Attempt, Attempts, Result, Steps, Task
from sartor.pipeline.result_cache import ResultCache

AT_ONCE = 128  # jobs
SHARE = 3000  # the size of the jobs in one batch of a team


@dataclass(eq=False)
class Job:
    """Until it has a result, it waits for the answers to its `requests`."""

    key: str
    attempts: Attempts
    journal: ResultCache
    steps: Steps[Attempt]
    result: Result | None
    requests: Sequence[Request] = ()

    @property
    def size(self) -> int:
        """A rough measure of the work that it asks for."""
        return sum(
            len(each.text) * each.beam + sum(len(example.target) for example in each.examples)
            for each in self.requests
        )


def begin(tasks: Sequence[Task], attempts: Attempts, journal: ResultCache) -> list[Job]:
    """A job for each task; equal tasks share one. Those that need no engine are done at once."""
    keys = list(map(attempts.key, tasks))
    jobs = {
        key: Job(key, attempts, journal, attempts.steps(task), journal.get(key))
        for key, task in zip(keys, tasks, strict=True)
    }
    if new := unfinished(list(jobs.values())):
        _resume(new, [None] * len(new))
    return [jobs[key] for key in keys]


def unfinished(jobs: Sequence[Job]) -> list[Job]:
    return [job for job in dict.fromkeys(jobs) if job.result is None]


def complete(jobs: Sequence[Job]) -> None:
    """The rounds do not depend on timing, so the same jobs always come out the same."""
    while taken := unfinished(jobs)[:AT_ONCE]:
        teams = taken[0].attempts.teams
        if teams is None or len(taken) == 1:
            own = Round(taken)
            own.finish(own.answers())
            continue
        rounds = list(map(Round, _shares(taken)))
        started = [teams(each.requests) for each in rounds]
        try:
            answers = [future.result() for future in started]
        finally:
            for future in started:  # or an interrupted program would wait for them
                future.cancel()
        for each, answered in zip(rounds, answers, strict=True):
            each.finish(answered)


@dataclass(eq=False)
class Round:
    """Jobs of one translator, whose requests share a batch."""

    jobs: Sequence[Job]

    @property
    def requests(self) -> list[Request]:
        return [request for job in self.jobs for request in job.requests]

    def answers(self) -> Answers:
        return self.jobs[0].attempts.engine.translate(self.requests)

    def finish(self, answers: Answers) -> None:
        rest = iter(answers)
        _resume(self.jobs, [list(islice(rest, len(job.requests))) for job in self.jobs])


def _resume(jobs: Sequence[Job], answers: Sequence[Answers | None]) -> None:
    """Each job goes on to its next requests, or to its end. With no answers, it starts."""
    done: dict[Job, Attempt] = {}
    for job, answered in zip(jobs, answers, strict=True):
        try:
            job.requests = next(job.steps) if answered is None else job.steps.send(answered)
        except StopIteration as end:
            done[job] = end.value
    for job, result in zip(done, jobs[0].attempts.results(list(done.values())), strict=True):
        job.result = result
        job.journal.record(job.key, result)


def _shares(jobs: Sequence[Job]) -> list[list[Job]]:
    """Jobs of like size go together, and the shares are about equal."""
    total = sum(job.size for job in jobs) + 1
    count = TEAMS * math.ceil(total / SHARE / TEAMS)
    shares: dict[int, list[Job]] = {}
    dealt = 0
    for job in sorted(jobs, key=lambda job: -job.size):
        shares.setdefault((dealt + job.size // 2) * count // total, []).append(job)
        dealt += job.size
    return list(shares.values())
