"""Gives a translation its codes back."""

from sartor.engines.calls import Coroutine
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task, Translation
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import diagonal
from sartor.text.numbers import localise
from sartor.text.words import UNKNOWN


def unmask(candidate: Candidate, route: Route) -> Coroutine[Translation]:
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
