"""Asks the general model whether a translation follows its source, where there is cause to doubt.

Tuning on a match also teaches the part that does not match, and the result reads well.
"""

import math
from collections.abc import Iterator

from sartor.engines.calls import Coroutine
from sartor.engines.protocol import WordScore, WordScores
from sartor.pipeline.requests import Decoding, as_request, examples_of
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task
from sartor.text.inline.masking import Pair
from sartor.text.qa.checks import MAJOR, MINOR, MODERATE, QaIssue
from sartor.text.qa.contrasts import Contrast, contrasts
from sartor.text.words import size

# Probabilities are tempered, or only words that the general model would have chosen could count.
TEMPERATURE, TEMPERATURE_A_LETTER = 3, 0.5
# The most that a word of the translation gains in those from a word of the source:
ABSENT = 0.12  # below this, nothing translates it
WEAK = 0.4  # and below this it has a warning, if it is where a match differs
STALE = 0.3  # from the match's word, for one of the translation to be named as coming from there
# Nats by which the other source explains a translation better, for it to be made again:
SURE_OF_CHANGE, SURE_OF_OMISSION = 0.7, 1.5


def check_adequacy(candidate: Candidate, task: Task, route: Route) -> Coroutine[Candidate]:
    engine, pair = route.engine, candidate.pair
    if not engine.capabilities.scores_words:
        return candidate
    settled = [span for term in task.terms if term.targets for span in term.spans(pair.source)]
    # An unadapted retry must pass the same test, or it would win without being any better.
    examples = candidate.examples or examples_of(as_request(task, Decoding(), route)[1])
    if not (others := contrasts(pair, examples, route.evidence(pair), settled)):
        return candidate
    sources = [pair.source, *(each.source for each in others)]
    own, *rest = yield [engine.call(engine.score_words, Pair(s, pair.target)) for s in sources]
    issues = (issue for each in zip(others, rest, strict=True) for issue in _issues(own, *each))
    return candidate._replace(issues=list(dict.fromkeys([*candidate.issues, *issues])))


def _issues(own: WordScores, contrast: Contrast, other: WordScores) -> Iterator[QaIssue]:
    _, new, old, is_change = contrast
    gains = [(_tempered(a) - _tempered(b), a.word) for a, b in zip(own, other, strict=True)]
    (gain, likeliest), (loss, stale) = max(gains), min(gains)
    lead = sum(each.score for each in other) - sum(each.score for each in own)
    is_sure = gain < ABSENT and lead > (SURE_OF_CHANGE if is_change else SURE_OF_OMISSION)
    # Only a wrong word is worth losing all adaptation for.
    severity = (MAJOR if old and new else MODERATE) if is_sure else MINOR
    if not (is_sure or (is_change and gain < WEAK)):
        return
    if old and -loss > STALE and lead > 0 and stale.isalpha():
        instead = f", not “{new}”" if new else ""
        yield QaIssue(f"“{stale}” may translate a match's “{old}”{instead}", severity)
    elif new and likeliest == new:
        yield QaIssue(f"“{new}” may be left untranslated", severity)
    elif new:
        yield QaIssue(
            f"“{new}” may be {'left out' if gain < ABSENT else 'mistranslated'}", severity
        )


def _tempered(word: WordScore) -> float:
    """A long word, such as a compound, is unlikely at best."""
    return math.exp(word.score / max(TEMPERATURE, TEMPERATURE_A_LETTER * size(word.word)))
