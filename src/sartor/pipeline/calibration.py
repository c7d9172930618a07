"""Finds how large a step suits a model on one memory."""

import logging
from collections.abc import Sequence
from itertools import islice

from sartor.cache import digest, read_entry, write_entry
from sartor.engines.protocol import Request
from sartor.memory.examples import select_matches
from sartor.memory.glossary import Glossary
from sartor.memory.memory import Memory
from sartor.pipeline.attempts import Attempts, Task
from sartor.text.inline.masking import Pair, mask_pair
from sartor.text.segmentation import MAX_SENTENCE_SIZE, Sentence
from sartor.text.words import size

log = logging.getLogger(__name__)

PAIRS, MIN_PAIRS = 16, 8
SOURCE_WORDS = range(4, 25)


class Calibration:
    """It is done again whenever the memory's size passes a power of four."""

    def __init__(self, memory: Memory, glossary: Glossary) -> None:
        self._memory, self._glossary = memory, glossary
        self._scales: dict[int, float] = {}

    def step_scale(self, attempts: Attempts) -> float:
        magnitude = (len(self._memory).bit_length() + 1) // 2
        if magnitude not in self._scales:
            folder = self._memory.cache_folder
            entry = f"step-{digest([attempts.engine.fingerprint, folder, magnitude])}"
            scale = read_entry(entry) if folder else None
            if scale is None:
                scale = attempts.engine.calibrate(self._sample(attempts))
                if folder:
                    write_entry(entry, scale)
                if scale < 1:
                    log.info("Full steps hurt this model here; they are scaled by %g", scale)
            self._scales[magnitude] = scale
        return self._scales[magnitude]

    def _sample(self, attempts: Attempts) -> list[tuple[Request, str]]:
        """With too few pairs to hold out, each is its own example: that shows an overshoot."""
        memory = self._memory
        held_out, rest = memory.hold_out(PAIRS, SOURCE_WORDS, seen=attempts.engine.seen)
        tasks = [(_task(pair.source, rest), pair.target) for pair in held_out]
        if len(sample := _requests(tasks, attempts)) >= MIN_PAIRS:
            log.info("Checking the step size for %s on this memory", attempts.engine.name)
            return sample
        tasks = [
            (Task(Sentence.whole(term.source), [], [term]), term.targets[0])
            for term in islice(self._glossary, MIN_PAIRS)
        ]
        pairs = islice(memory.snapshot().pairs(), MIN_PAIRS)
        tasks += ((_task(source, memory), target) for source, target in pairs)
        return _requests(tasks, attempts)


def _task(source: str, memory: Memory) -> Task:
    matches = select_matches(memory.neighbours(source, broad=True))
    return Task(Sentence.whole(source).trimmed()[1], matches)


def _requests(tasks: Sequence[tuple[Task, str]], attempts: Attempts) -> list[tuple[Request, str]]:
    """Of the tasks that have examples, each with its reference as the engine would write it."""
    sample = []
    for task, reference in tasks:
        masked = mask_pair(Pair(task.sentence.text, reference), [attempts.engine.unreadable])
        _, request = attempts.request(task)
        if masked and request.examples and size(reference) <= MAX_SENTENCE_SIZE:
            sample.append((request, masked.target))
    return sample
