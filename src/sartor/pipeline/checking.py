"""Checks candidates, and chooses among them."""

from sartor.engines.calls import Coroutine
from sartor.pipeline.address import asked_of_engine
from sartor.pipeline.adequacy import check_adequacy
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task
from sartor.text.mbr import agreements
from sartor.text.qa.checks import Checker


def check(candidate: Candidate, task: Task, route: Route) -> Candidate:
    checker = Checker(
        candidate.source, candidate.examples, route.languages, asked_of_engine(task, route)
    )
    text, finished, warnings, *_ = candidate.output
    return candidate._replace(issues=[*checker.check(text, finished, warnings), *candidate.issues])


def choose(
    candidates: list[Candidate], best: Candidate | None, task: Task, route: Route
) -> Coroutine[Candidate | None]:
    """The one with the least issues; of equals, the earlier. The grammar's must have none at all.

    Only one that would be chosen is put to the model, which takes time.
    """
    for each in sorted(_finalists(candidates, task), key=lambda each: each.severity):
        if best is None or each.severity < best.severity:
            each = yield from check_adequacy(each, task, route)
            if each.system is not None or not each.issues:
                best = min(filter(None, [best, each]), key=lambda each: each.severity)
    return best


def _finalists(candidates: list[Candidate], task: Task) -> list[Candidate]:
    """The best of each system.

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
    return finalists
