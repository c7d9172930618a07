"""Finds how much adaptation suits a model on one memory."""

import logging
from collections.abc import Sequence
from itertools import islice

from sartor.cache import digest, read_entry, write_entry
from sartor.engines.protocol import Depth, Request
from sartor.memory.examples import select_matches
from sartor.memory.memory import Memory
from sartor.pipeline.requests import Decoding, as_request
from sartor.pipeline.route import Route
from sartor.pipeline.values import Task
from sartor.text.inline.masking import Pair, mask_pair
from sartor.text.segmentation import MAX_SENTENCE_SIZE, Sentence
from sartor.text.words import size

log = logging.getLogger(__name__)

PAIRS, MIN_PAIRS = 16, 8
SOURCE_WORDS = range(4, 25)


def calibration_of(route: Route) -> float:
    """It is found again whenever the memory's size passes a power of four."""
    if not route.adapts or route.settings.depth is Depth.FULL:
        return 1.0
    magnitude = route.magnitude
    return route.once(("calibration", magnitude), lambda: _calibrate(route, magnitude))


def calibrated(request: Request, route: Route) -> Request:
    return request._replace(calibration=calibration_of(route)) if request.examples else request


def _calibrate(route: Route, magnitude: int) -> float:
    folder = route.memory.cache_folder
    entry = f"step-{digest([route.engine.fingerprint, folder, magnitude])}"
    if not folder or (scale := read_entry(entry)) is None:
        scale = route.engine.calibrate(_sample(route))
        if folder:
            write_entry(entry, scale)
        if scale < 1:
            log.info("Full steps hurt this model here; they are scaled by %g", scale)
    return float(scale)


def _sample(route: Route) -> list[tuple[Request, str]]:
    """With too few pairs to hold out, each is its own example: that shows an overshoot."""
    memory = route.memory
    held_out, rest = memory.hold_out(PAIRS, SOURCE_WORDS, seen=route.engine.seen)
    tasks = [
        (_task(pair.source, rest, route), pair.target) for pair in held_out if route.is_sound(pair)
    ]
    if len(sample := _requests(tasks, route)) >= MIN_PAIRS:
        log.info("Checking the step size for %s on this memory", route.engine.name)
        return sample
    pairs = islice(memory.snapshot().pairs(), MIN_PAIRS)
    return _requests([(_task(source, memory, route), target) for source, target in pairs], route)


def _task(source: str, memory: Memory, route: Route) -> Task:
    matches = select_matches(memory.neighbours(source, broad=True), is_sound=route.is_sound)
    return Task(Sentence.whole(source).trimmed()[1], matches)


def _requests(tasks: Sequence[tuple[Task, str]], route: Route) -> list[tuple[Request, str]]:
    """Of the tasks that have examples, each with its reference as the engine would write it."""
    sample = []
    for task, reference in tasks:
        masked = mask_pair(Pair(task.sentence.text, reference), route.finders)
        _, request = as_request(task, Decoding(), route)
        if masked and request.examples and size(reference) <= MAX_SENTENCE_SIZE:
            sample.append((request, masked.target))
    return sample
