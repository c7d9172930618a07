"""How well the confidence and the doubtful spans foretell what a reference keeps."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sartor.pipeline.values import Translation
from sartor.text.differences import share_kept
from sartor.text.words import overlap, word_spans, words

PARTS = 5


@dataclass(frozen=True)
class Fifth:
    sentences: int
    confidence: float  # the mean of each
    kept: float


@dataclass(frozen=True)
class Reliability:
    pearson: float | None  # of confidence with the share of words kept, if both vary
    fifths: list[Fifth]  # by confidence, the lowest first
    marked: float  # the share of words that are doubtful
    lacking_marked: float  # the share of those that the reference lacks
    lacking_others: float


def reliability_of(results: Sequence[Translation], references: Sequence[str]) -> Reliability:
    pairs = list(zip(results, references, strict=True))
    confidences = np.array([result.confidence for result in results])
    kept = np.array([share_kept(result.translation, reference) for result, reference in pairs])
    fifths = [
        Fifth(len(rows), float(confidences[rows].mean()), float(kept[rows].mean()))
        for rows in np.array_split(np.argsort(confidences, kind="stable"), min(PARTS, len(pairs)))
    ]
    lacking: dict[bool, list[bool]] = {True: [], False: []}
    for result, reference in pairs:
        text, wanted = result.translation, set(words(reference))
        for span in word_spans(text):
            if (word := text[slice(*span)])[0].isalnum():
                is_marked = any(overlap(span, each) for each in result.doubtful)
                lacking[is_marked].append(word not in wanted)
    varies = np.ptp(confidences) and np.ptp(kept)
    return Reliability(
        float(np.corrcoef(confidences, kept)[0, 1]) if varies else None,
        fifths,
        len(lacking[True]) / max(1, sum(map(len, lacking.values()))),
        *(statistics.fmean(each or [0]) for each in lacking.values()),
    )
