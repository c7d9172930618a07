"""Unmasks a finished candidate, and says how sure it is."""

from dataclasses import replace

from sartor.engines.calls import Coroutine
from sartor.pipeline.route import Route
from sartor.pipeline.signals import observe
from sartor.pipeline.unmasking import unmask
from sartor.pipeline.values import Candidate, Task, Translation
from sartor.text.differences import moved
from sartor.text.inline.masking import MASK_TOKEN

DOUBTFUL = 0.62  # the probability of being kept, below which a word is marked


def with_confidence(candidate: Candidate, task: Task, route: Route) -> Coroutine[Translation]:
    result = yield from unmask(candidate, task, route)
    observed, text = observe(candidate, task, route.evidence(candidate.pair)), candidate.output.text
    estimator = route.estimator
    doubtful = [
        span
        for span, kept in zip(observed.words, estimator.of_words(observed), strict=True)
        if kept < DOUBTFUL and not MASK_TOKEN.fullmatch(text[slice(*span)])
    ]
    return replace(
        result,
        confidence=round(estimator.of_sentence(observed), 2),
        doubtful=moved(doubtful, text, result.translation),
    )
