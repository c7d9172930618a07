"""Chooses the settings for one memory and model, on pairs that are held out of the memory.

A setting leaves its default only for a gain that chance would not give.
"""

import logging
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sartor.engines.calls import Coroutine
from sartor.engines.protocol import Choices, Depth
from sartor.pipeline.bias_fitting import fitted_weights, losses_with
from sartor.pipeline.calibration import calibrated, calibration_of
from sartor.pipeline.estimator import Estimator
from sartor.pipeline.held_out import HeldOut, Run, hold_out, labelled, with_tasks
from sartor.pipeline.requests import Decoding, as_request
from sartor.pipeline.route import Route
from sartor.pipeline.settings import Settings
from sartor.pipeline.translate import best_candidate
from sartor.pipeline.values import Candidate
from sartor.text.differences import share_kept
from sartor.text.inline.masking import Pair

log = logging.getLogger(__name__)

MIN_MEMORY = 1000  # pairs, so that the rest still stands for the whole
PAIRS = 96  # that the model translates
FORCED_PAIRS, MIN_FORCED = 64, 16  # of those, for the depth and the bias
GRAMMAR_PAIRS, GRAMMAR_SHARE = 400, 0.1  # at most
CERTAINTY = 2.0  # standard errors
THRESHOLDS = 0.0, 0.2, 0.4, 0.7, 0.9, math.inf  # for a sure hypothesis


def tune(route: Route, run: Run) -> None:
    """The settings, and then the confidence. Once for each size of the memory, as a power of 4."""
    if not route.configuration.adapt or len(route.memory) < MIN_MEMORY or route.is_tuned:
        return
    log.info("Tuning to this memory, on pairs that are held out of it")
    calibration_of(route)  # so that the route for the rest shares it
    settings, is_guided = route.settings, route.uses_grammar and route.engine.capabilities.forces
    count = min(GRAMMAR_PAIRS, int(GRAMMAR_SHARE * len(route.memory))) if is_guided else PAIRS
    pairs, rest = hold_out(route, count)
    if is_guided:
        settings = _with_grammar_weights(settings, pairs, rest)
    sample = with_tasks(pairs[:PAIRS], rest.with_settings(settings), run)
    if is_guided:
        settings = _with_depth_and_bias(settings, sample, rest, run)
    if is_guided and settings.sure_posterior:  # with none, the user has chosen speed
        settings, best = _with_threshold(settings, sample, rest, run)
    else:
        best = run([best_candidate(each.task, rest.with_settings(settings)) for each in sample])
    labels = [labelled(*each, rest) for each in zip(sample, best, strict=True)]
    log.debug("%s", settings)
    route.keep(settings, route.estimator.fitted(labels) if labels else Estimator.default())


def is_clear_gain(gains: ArrayLike) -> bool:
    """Over the held-out sentences. No one of them can show it alone."""
    values = np.asarray(gains, float)
    return bool(values.sum() > CERTAINTY * math.sqrt(np.square(values).sum()))


def _with_grammar_weights(settings: Settings, pairs: Sequence[Pair], route: Route) -> Settings:
    from sartor.engines.hiero.learning import masked_pairs  # loads numba
    from sartor.engines.hiero.tuning.validation import cross_validated_weights

    masked = list(masked_pairs(pairs).values())
    if len(masked) < PAIRS or not (grammar := route.current_grammar):
        return settings
    weights, gains = cross_validated_weights(grammar, masked)
    tuned = settings._replace(grammar_weights=tuple(weights.round(3).tolist()))
    return tuned if is_clear_gain(gains) else settings


def _with_depth_and_bias(
    settings: Settings, sample: Sequence[HeldOut], route: Route, run: Run
) -> Settings:
    """A deeper adaptation is for a higher effort. A shallower one is tried while it is ahead."""
    sample = [each for each in sample if each.task.hypotheses][:FORCED_PAIRS]
    if len(sample) < MIN_FORCED:
        return settings

    def forced(part: Sequence[HeldOut], depth: Depth) -> list[Choices]:
        return run([_forced(each, depth, route) for each in part])

    choices, weights = forced(sample, settings.depth), settings.bias_weights
    if settings.depth is Depth.NORMAL:
        usual, shallow, gains = losses_with(choices, weights), list[Choices](), np.zeros(0)
        while len(shallow) < len(sample) and gains.sum() >= 0:
            shallow += forced(sample[len(shallow) :][:MIN_FORCED], Depth.SHALLOW)
            gains = usual[: len(shallow)] - losses_with(shallow, weights)
        if is_clear_gain(gains):
            settings, choices = settings._replace(depth=Depth.SHALLOW), shallow
    halves = choices[::2], choices[1::2]
    gains = np.concatenate(
        [
            losses_with(own, weights) - losses_with(own, fitted_weights(other, weights))
            for own, other in (halves, halves[::-1])
        ]
    )
    tuned = settings._replace(bias_weights=fitted_weights(choices, weights))
    return tuned if is_clear_gain(gains) else settings


def _forced(pair: HeldOut, depth: Depth, route: Route) -> Coroutine[Choices]:
    _, request = as_request(pair.task, Decoding(depth=depth), route)
    request = calibrated(request, route)._replace(reference=pair.reference)
    (choices,) = yield [route.engine.call(route.engine.force, request)]
    return choices  # type: ignore[no-any-return]


def _with_threshold(
    settings: Settings, sample: Sequence[HeldOut], route: Route, run: Run
) -> tuple[Settings, list[Candidate]]:
    """With the candidates that it leads to."""
    eager, never = (route.with_settings(settings._replace(sure_posterior=p)) for p in (0, math.inf))

    def both(pair: HeldOut) -> Coroutine[tuple[Candidate, Candidate]]:
        first = yield from best_candidate(pair.task, eager)
        is_grammars = first.system is None
        return first, (yield from best_candidate(pair.task, never)) if is_grammars else first

    def chosen(threshold: float) -> list[Candidate]:
        return [
            grammars if any(h.posterior >= threshold for h in pair.task.hypotheses[:1]) else models
            for pair, (grammars, models) in zip(sample, candidates, strict=True)
        ]

    def text_kept(threshold: float) -> list[float]:
        return [
            share_kept(each.output.text, pair.reference) * len(pair.reference)
            for each, pair in zip(chosen(threshold), sample, strict=True)
        ]

    candidates = run(list(map(both, sample)))
    gains = {p: np.subtract(text_kept(p), text_kept(settings.sure_posterior)) for p in THRESHOLDS}
    clear = {threshold: each.sum() for threshold, each in gains.items() if is_clear_gain(each)}
    best = max(clear, key=clear.__getitem__, default=settings.sure_posterior)
    return settings._replace(sure_posterior=best), chosen(best)
