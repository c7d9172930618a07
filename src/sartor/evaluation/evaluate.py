"""Compares the general model, the copied match and the adapted model on the same sentences."""

import logging
import time
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sartor.engine import Learner
from sartor.errors import SartorError
from sartor.evaluation.scores import Score, Scorer
from sartor.memory.memory import Memory
from sartor.text.masking import Pair
from sartor.translator import Translator

log = logging.getLogger(__name__)

BAND_EDGES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)  # as in Table 1 of Li, Zhang and Zong
HELD_OUT_WORDS = range(3, 61)
HELD_OUT_SHARE = 0.1  # at most, so that what is left still stands for the memory

Progress = Callable[[Iterable[str], str, int], Iterable[str]]  # items, label, total


@dataclass(frozen=True)
class Band:
    """The sentences whose best match is from `low` up to `high`, which only the last includes."""

    low: float
    high: float
    sentences: int
    scores: dict[str, Score]  # by system; none for an empty band


@dataclass(frozen=True)
class Evaluation:
    model: str
    sentences: int
    scores: dict[str, Score]  # for "unadapted", "copied" and "adapted"
    p_values: dict[str, float]  # of "adapted" against each of the others
    milliseconds: dict[str, float]  # a sentence, with retrieval and without loading
    bands: list[Band]
    signatures: dict[str, str]


def hold_out(memory: Memory, count: int) -> tuple[list[Pair], Memory]:
    """A test set drawn from the memory, and the memory without it and its duplicates."""
    matches, rest = memory.hold_out(min(count, int(HELD_OUT_SHARE * len(memory))), HELD_OUT_WORDS)
    if not matches:
        raise SartorError("the memory is too small to spare a sample; give a file of test pairs")
    return [Pair(match.source, match.target) for match in matches], rest


def _unseen(test: Sequence[Pair], engine: Learner) -> list[Pair]:
    unseen = [pair for pair, seen in zip(test, engine.has_seen(test), strict=True) if not seen]
    if not unseen:
        raise SartorError(
            "the model was trained on all of these pairs; give a file of other test pairs"
        )
    if len(unseen) < len(test):
        log.info("Leaving out %d test pairs that the model was trained on", len(test) - len(unseen))
    return unseen


def evaluate(
    translator: Translator, test: Sequence[Pair], progress: Progress | None = None
) -> Evaluation:
    if not test:
        raise SartorError("the test set has no pairs")
    if isinstance(translator.engine, Learner):
        test = _unseen(test, translator.engine)
    sources, references = [pair.source for pair in test], [pair.target for pair in test]
    source, target = translator.languages
    translator.prepare()
    general = Translator(
        source=source, target=target, model=translator.engine, beam=translator.beam
    )
    similarities = []

    def copy_match(text: str) -> str:
        best = translator.memory.search(text, limit=1)
        similarities.append(best[0].similarity if best else 0.0)
        return best[0].target if best else ""

    outputs, milliseconds = {}, {}
    for name, translations in (
        ("unadapted", map(str, general.translate_all(sources))),
        ("copied", map(copy_match, sources)),
        ("adapted", map(str, translator.translate_all(sources))),
    ):
        start = time.perf_counter()
        outputs[name] = list(progress(translations, name, len(test)) if progress else translations)
        milliseconds[name] = 1000 * (time.perf_counter() - start) / len(test)

    scorer = Scorer(target)

    def scores(rows: Sequence[int]) -> dict[str, Score]:
        wanted = [references[row] for row in rows]
        return {
            name: scorer.score([texts[r] for r in rows], wanted)
            for name, texts in outputs.items()
            if rows
        }

    bands = []
    for band, (low, high) in enumerate(pairwise(BAND_EDGES)):
        rows = [
            row
            for row, each in enumerate(similarities)
            if bisect_right(BAND_EDGES[1:-1], round(each, 9)) == band
        ]
        bands.append(Band(low, high, len(rows), scores(rows)))
    overall, signatures = scores(range(len(test))), scorer.signatures()
    p_values = {
        name: scorer.p_value(outputs["adapted"], outputs[name], references)
        for name in ("unadapted", "copied")
    }
    return Evaluation(
        translator.engine.name, len(test), overall, p_values, milliseconds, bands, signatures
    )
