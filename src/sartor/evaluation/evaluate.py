"""Compares the general model, the copied match and the adapted model on the same sentences."""

import logging
import time
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sartor.errors import SartorError
from sartor.evaluation.online import Recall, one_shot_recall, replay
from sartor.evaluation.reliability import Reliability, reliability_of
from sartor.evaluation.scores import Score, Scorer
from sartor.memory.matches import Match
from sartor.memory.memory import Memory
from sartor.memory.splitting import NONE_SEEN, Fingerprints, unseen
from sartor.pipeline.values import Translation
from sartor.text.inline.masking import Pair
from sartor.translator import Translator

log = logging.getLogger(__name__)

BAND_EDGES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)  # as in Table 1 of Li, Zhang and Zong
BANDS = {f"{low:.1f}-{high:.1f}": (low, high) for low, high in pairwise(BAND_EDGES)}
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

    @property
    def label(self) -> str:
        return band_of(self.low)


class Case(NamedTuple):
    source: str
    reference: str
    match: Match
    unadapted: str
    adapted: str


@dataclass(frozen=True)
class Evaluation:
    model: str
    sentences: int
    scores: dict[str, Score]  # for "unadapted", "copied", "adapted" and perhaps "online"
    p_values: dict[str, float]  # of "adapted" against each of the others
    milliseconds: dict[str, float]  # a sentence, with retrieval and without loading
    bands: list[Band]
    signatures: dict[str, str]
    cases: list[Case]
    confidence: Reliability  # of "adapted"
    recall: Recall | None = None  # only online


def band_of(similarity: float) -> str:
    return list(BANDS)[bisect_right(BAND_EDGES[1:-1], round(similarity, 9))]


def best_match(memory: Memory, text: str) -> Match:
    return next(iter(memory.search(text, limit=1)), Match("", "", 0.0))


def hold_out(
    memory: Memory, count: int, seen: Fingerprints = NONE_SEEN
) -> tuple[list[Pair], Memory]:
    """A test set drawn from the memory, and the memory without it and its duplicates."""
    count = min(count, int(HELD_OUT_SHARE * len(memory)))
    matches, rest = memory.hold_out(count, HELD_OUT_WORDS, seen=seen)
    if not matches:
        cause = (
            "has no sample that the model has not seen"
            if len(seen)
            else "is too small to spare a sample"
        )
        raise SartorError(f"the memory {cause}; give a file of test pairs")
    return [Pair(match.source, match.target) for match in matches], rest


def fair_pairs(test: Sequence[Pair], seen: Fingerprints) -> list[Pair]:
    if not test:
        raise SartorError("the test set has no pairs")
    if not (fair := unseen(test, seen)):
        raise SartorError("the model was trained on all of these pairs; give other test pairs")
    if len(fair) < len(test):
        log.info("Leaving out %d test pairs that the model was trained on", len(test) - len(fair))
    return fair


def evaluate(
    translator: Translator,
    test: Sequence[Pair],
    progress: Progress | None = None,
    *,
    online: bool = False,
) -> Evaluation:
    test = fair_pairs(test, translator.engine.seen)
    sources, references = [pair.source for pair in test], [pair.target for pair in test]
    translator.prepare()
    general = translator.with_memory(None)
    matches, results = [], list[Translation]()

    def keep(result: Translation) -> str:
        results.append(result)
        return result.translation

    def copy_match(text: str) -> str:
        matches.append(best_match(translator.memory, text))
        return matches[-1].target

    outputs, milliseconds = {}, {}
    systems: dict[str, Iterable[str]] = {
        "unadapted": map(str, general.translate_all(sources)),
        "copied": map(copy_match, sources),
        "adapted": map(keep, translator.translate_all(sources)),
    }
    if online:
        systems["online"] = replay(translator, test)
    for name, translations in systems.items():
        start = time.perf_counter()
        outputs[name] = list(progress(translations, name, len(test)) if progress else translations)
        milliseconds[name] = 1000 * (time.perf_counter() - start) / len(test)

    scorer = Scorer(translator.languages[1])

    def scores(rows: Sequence[int]) -> dict[str, Score]:
        wanted = [references[row] for row in rows]
        return {
            name: scorer.score([texts[r] for r in rows], wanted)
            for name, texts in outputs.items()
            if rows
        }

    bands = []
    for band, (low, high) in BANDS.items():
        rows = [row for row, match in enumerate(matches) if band_of(match.similarity) == band]
        bands.append(Band(low, high, len(rows), scores(rows)))
    overall = scores(range(len(test)))
    signatures = {name: scorer.signature(name) for name in ("BLEU", "chrF")}
    p_values = {
        name: scorer.p_value(outputs["adapted"], outputs[name], references)
        for name in outputs
        if name != "adapted"
    }
    cases = list(map(Case, sources, references, matches, outputs["unadapted"], outputs["adapted"]))
    figures = overall, p_values, milliseconds, bands, signatures
    recall = None
    if online:
        recall = one_shot_recall(
            references, {name: outputs[name] for name in ("adapted", "online")}
        )
    reliability = reliability_of(results, references)
    return Evaluation(translator.engine.name, len(test), *figures, cases, reliability, recall)
