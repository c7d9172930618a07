"""Gives a translation its codes back."""

from sartor.engines.calls import Coroutine
from sartor.pipeline.route import Route
from sartor.pipeline.values import AppliedTerm, Candidate, Task, Translation
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import diagonal
from sartor.text.numbers import localise
from sartor.text.qa.terms import term_warnings
from sartor.text.words import UNKNOWN


def unmask(candidate: Candidate, task: Task, route: Route) -> Coroutine[Translation]:
    source, text, engine = candidate.source, candidate.output.text, route.engine
    pair = Pair(source.text, text if UNKNOWN in source.text else text.replace(UNKNOWN, ""))
    if source.tags and engine.capabilities.aligns:
        (links,) = yield [engine.call(engine.align, pair)]
    else:
        links = diagonal(*pair) if source.tags else ()
    warnings = [issue.message for issue in candidate.issues]
    warnings += term_warnings(task.terms, pair, route.languages)
    text = source.unmask(pair.target, links)
    terms = [
        AppliedTerm(term.source, target, term.authority)
        for term in task.terms
        for target in term.used_in(pair.target, route.languages)[:1]
    ]
    return Translation("", text, "adapted" if candidate.examples else "model", warnings, [], terms)


def without_words(task: Task, route: Route) -> Translation:
    """Numbers and codes need no engine."""
    return Translation("", localise(task.sentence, route.languages), "unchanged")
