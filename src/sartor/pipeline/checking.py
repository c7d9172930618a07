"""Checks candidates, and chooses among them."""

from sartor.pipeline.address import asked_of_engine
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task
from sartor.text.mbr import agreements
from sartor.text.qa.checks import Checker


def check(candidate: Candidate, task: Task, route: Route) -> Candidate:
    checker = Checker(
        candidate.source, candidate.examples, route.languages, asked_of_engine(task, route)
    )
    return candidate._replace(issues=[*checker.check(*candidate.output), *candidate.issues])


def choose(candidates: list[Candidate], best: Candidate | None, task: Task) -> Candidate | None:
    """The one with the least issues; of equals, the earlier. The grammar's must have none at all.

    Between several systems' candidates, minimum Bayes risk decides: the one that agrees most with
    the rest and with the grammar's best hypothesis.
    """
    by_system: dict[int | None, Candidate] = {}
    for each in sorted(candidates, key=lambda each: (each.system or 0, each.severity)):
        if each.system is not None or not each.issues:
            by_system.setdefault(each.system, each)
    finalists = list(by_system.values())
    if len(finalists) > 1:
        texts = [each.output.text for each in finalists]
        gains = agreements(texts, texts + [" ".join(each.pieces) for each in task.hypotheses[:1]])
        finalists = [finalists[i] for i in sorted(range(len(gains)), key=lambda i: -gains[i])]
    return min(filter(None, [best, *finalists]), key=lambda each: each.severity, default=None)
