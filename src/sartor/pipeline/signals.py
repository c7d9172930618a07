"""What is known of a finished translation that says how much of it will be kept, as numbers."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from sartor.engines.protocol import Hypothesis, WordScores
from sartor.pipeline.values import Candidate, Task
from sartor.text.qa.checks import MAJOR
from sartor.text.qa.evidence import PairEvidence, WordEvidence
from sartor.text.words import Span, is_unspaced, size, word_spans, words

Signals = dict[str, float]  # one that is absent counts as 0


class Observed(NamedTuple):
    sentence: Signals
    words: dict[Span, Signals]  # of the masked translation; marks are no words


def observe(candidate: Candidate, task: Task, evidence: PairEvidence | None) -> Observed:
    source, text = candidate.pair
    spans = word_spans(text)
    written, read = [text[slice(*span)] for span in spans], words(source)
    hypotheses = candidate.output.hypotheses or task.hypotheses
    targets = [words(example.target) for example in candidate.examples]
    first = candidate.examples[:1]
    similarity = sum(Levenshtein.normalized_similarity(words(e.source), read) for e in first)
    columns = {
        **_by_model(written, candidate.output.scores),
        **_by_texts("examples", written, [(target, 1.0) for target in targets]),
        **_by_texts("match", written, [(target, similarity) for target in targets[:1]]),
        **_by_texts("hypotheses", written, _weighted(hypotheses)),
        **(_by_alignment(spans, evidence[1]) if evidence else {}),
        "copied": [float(word in read) for word in written],
        "code or number": [float(any(map(str.isdigit, word))) for word in written],
        "short": [float(size(word) <= 3 and not is_unspaced(word)) for word in written],
        "length": [math.log(size(word)) for word in written],
    }
    sentence = {
        "bias": 1.0,
        "similarity": similarity,
        "high similarity": max(0.0, similarity - 0.6),
        "has examples": float(bool(targets)),
        "by the model": float(bool(candidate.output.scores)),
        "by the Hiero engine": float(bool(candidate.output.hypotheses)),
        "has hypotheses": float(bool(hypotheses)),
        "best posterior": sum(each.posterior for each in hypotheses[:1]),
        "likeness to the match": sum(_likeness(written, target) for target in targets[:1]),
        "likeness to hypotheses": sum(p * _likeness(written, h) for h, p in _weighted(hypotheses)),
        "words": math.log(1 + len(read)),
        "shortness": 1 / max(1, sum(word[0].isalnum() for word in written)),
        "consistency": 3 * task.consistency,
        "severity": min(candidate.severity, MAJOR) ** 0.5 / MAJOR**0.5,
        "is a fallback": float(candidate.strength < 1),
        **_of_spacing(source, text),
        **_of_scores(candidate.output.scores, len(text.split())),
        **(_of_source(source, evidence[0]) if evidence else {}),
    }
    rows = {
        span: {name: column[at] for name, column in columns.items()}
        for at, span in enumerate(spans)
        if written[at][0].isalnum()
    }
    for name in columns:
        sentence[f"mean {name}"] = _mean([row[name] for row in rows.values()])
    return Observed(sentence, rows)


def _by_model(written: list[str], scores: WordScores) -> dict[str, list[float]]:
    """A word that was put in after the search, such as a term, is as good as sure."""
    if not scores:
        return {}
    own = [0.0] * len(written)
    for edit in Levenshtein.opcodes([each.word for each in scores[:-1]], written):
        if edit.tag in ("equal", "replace"):
            found = scores[edit.src_start : edit.src_end]
            own[edit.dest_start : edit.dest_end] = [each.score for each in found]
    doubts = [1 - math.exp(score) for score in (0, *own, scores[-1].score)]
    return {
        "doubt": doubts[1:-1],
        "slight doubt": [doubt**0.25 for doubt in doubts[1:-1]],
        "doubt beside": [max(doubts[at], doubts[at + 2]) for at in range(len(own))],
    }


def _by_texts(
    name: str, written: list[str], texts: Sequence[tuple[list[str], float]]
) -> dict[str, list[float]]:
    """The weight of the texts that have each word, and that have it with its neighbours."""
    found = [({*text, *pairwise(["", *text, ""])}, weight) for text, weight in texts]

    def support(ngram: object) -> float:
        return min(1.0, sum(weight for ngrams, weight in found if ngram in ngrams))

    bigrams = list(map(support, pairwise(["", *written, ""])))
    return {
        f"word in {name}": list(map(support, written)),
        f"phrase in {name}": [(before + after) / 2 for before, after in pairwise(bigrams)],
    }


def _by_alignment(spans: list[Span], known: dict[int, WordEvidence]) -> dict[str, list[float]]:
    found = [known.get(span[0]) or WordEvidence(span) for span in spans]
    return {
        "usual translation": [each.found**0.5 for each in found],
        "novelty": [each.novelty for each in found],
    }


def _of_spacing(source: str, text: str) -> Signals:
    """A reviewer often joins or parts a compound, and seldom changes a mark that stands alone."""
    read, written = source.split(), text.split()
    if not (read and written) or is_unspaced(source + text):
        return {}
    return {
        "hyphens": min(1.0, text.count("-") / len(written)),
        "words gained": math.log(len(written) / len(read)),
        "lone marks": _mean([not any(map(str.isalpha, word)) for word in written]),
    }


def _of_scores(scores: WordScores, count: int) -> Signals:
    own = [each.score for each in scores] or [0]
    return {
        "doubt a word": 1 - math.exp(sum(own) / max(1, count)),
        "greatest doubt": 1 - math.exp(min(own)),
    }


def _of_source(text: str, known: dict[int, WordEvidence]) -> Signals:
    found = [each for each in known.values() if text[slice(*each.span)].isalpha()]
    return {
        "has alignment": 1.0,
        "source's usual translations": _mean([each.found for each in found]),
        "source's novelty": _mean([each.novelty for each in found]),
        "source missed": _mean([max(0.0, -each.log_ratio) for each in found]),
    }


def _weighted(hypotheses: Sequence[Hypothesis]) -> list[tuple[list[str], float]]:
    total = sum(each.posterior for each in hypotheses) or 1
    return [(words(" ".join(each.pieces)), each.posterior / total) for each in hypotheses]


def _likeness(first: list[str], second: list[str]) -> float:
    return Levenshtein.normalized_similarity(first, second)


def _mean(values: Sequence[float]) -> float:
    return sum(values) / max(1, len(values))
