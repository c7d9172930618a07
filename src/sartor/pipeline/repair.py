"""Puts right what needs no engine."""

from sartor.memory.origins import CORRECTIONS
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task
from sartor.text.casing import with_first_capital
from sartor.text.inline.masking import Pair
from sartor.text.numbers import reconcile
from sartor.text.typography import Typography, with_dashes_of

CLOSE = 0.5  # the similarity from which a match sets a sentence's typography


def repair(candidate: Candidate, task: Task, route: Route) -> Candidate:
    """Its dashes, its first capital, the memory's typography, and the source's numbers."""
    source, target = candidate.source.text, route.languages[1]
    pairs = {Pair(match.source, match.target): match for match in task.matches}
    close = [p for p, m in pairs.items() if m.similarity >= CLOSE or m.origin == CORRECTIONS]
    typography = Typography(task.sentence, target, close, route.style.typography(), list(pairs))
    text = with_dashes_of(source, candidate.output.text)
    text = with_first_capital(Pair(source, text), candidate.examples, target)
    text = typography.restore(text)
    text = reconcile(source, text, route.languages).text
    return candidate._replace(output=candidate.output._replace(text=text))
