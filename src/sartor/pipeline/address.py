"""Holds a translation to the wanted address.

Where rules can make a formal text informal, the model writes what it likes. Otherwise the other
address is a QA issue, and the retries are barred from its pronouns.
"""

from sartor.engines.calls import Coroutine
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task
from sartor.text.address.formality import Formality, address_warnings
from sartor.text.address.informal import has_rules, informal_variants
from sartor.text.inline.masking import Pair
from sartor.text.qa.checks import MAJOR, QaIssue


def asked_of_engine(task: Task, route: Route) -> Formality | None:
    return (
        None if task.formality == "informal" and has_rules(route.languages[1]) else task.formality
    )


def with_address(candidate: Candidate, task: Task, route: Route) -> Coroutine[Candidate]:
    """Where the rules leave a choice, the model makes it."""
    source, text, engine = candidate.source.text, candidate.output.text, route.engine

    def warnings(text: str) -> list[str]:
        return address_warnings(Pair(source, text), task.formality, route.languages)

    if asked_of_engine(task, route) or not warnings(text):
        return candidate
    text, *others = variants = informal_variants(Pair(source, text), route.languages)
    if others and engine.capabilities.scores:
        scores = yield [engine.call(engine.score, Pair(source, each)) for each in variants]
        text = variants[scores.index(max(scores))]
    issues = [*candidate.issues, *(QaIssue(each, MAJOR) for each in warnings(text))]
    return candidate._replace(output=candidate.output._replace(text=text), issues=issues)
