"""Puts right what needs no engine, and at the end gives a translation its codes back."""

from sartor.engines.calls import Steps
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task, Translation
from sartor.text.casing import with_first_capital
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import diagonal
from sartor.text.numbers import localise, reconcile
from sartor.text.typography import Typography, with_dashes_of
from sartor.text.words import UNKNOWN


def repair(candidate: Candidate, task: Task, route: Route) -> Candidate:
    """Its dashes, its first capital, the memory's typography, and the source's numbers."""
    source, target = candidate.source.text, route.languages[1]
    matches = [Pair(match.source, match.target) for match in task.matches]
    text = with_dashes_of(source, candidate.output.text)
    text = with_first_capital(Pair(source, text), candidate.examples, target)
    text = Typography(task.sentence, target, matches, route.style.typography()).restore(text)
    text = reconcile(source, text, route.languages).text
    return candidate._replace(output=candidate.output._replace(text=text))


def unmask(candidate: Candidate, route: Route) -> Steps[Translation]:
    source, text, engine = candidate.source, candidate.output.text, route.engine
    pair = Pair(source.text, text if UNKNOWN in source.text else text.replace(UNKNOWN, ""))
    if source.tags and engine.capabilities.aligns:
        (links,) = yield [engine.call(engine.align, pair)]
    else:
        links = diagonal(*pair) if source.tags else ()
    warnings = [issue.message for issue in candidate.issues]
    text = source.unmask(pair.target, links)
    return Translation("", text, "adapted" if candidate.examples else "model", warnings)


def without_words(task: Task, route: Route) -> Translation:
    """Numbers and codes need no engine."""
    return Translation("", localise(task.sentence, route.languages), "unchanged")
