"""Finds the pairs that the rest of a memory speaks against, so that nothing learns from them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from sartor.engines.hiero.alignment.aligner import Aligner
from sartor.engines.hiero.alignment.evidence import Evidence
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.learning import Tokenised, is_fitting, masked_pairs
from sartor.engines.hiero.vocabulary import Sentences, SymbolTable
from sartor.errors import SartorError
from sartor.memory.snapshot import Confirmed
from sartor.memory.splitting import fingerprints_of
from sartor.text.identification import is_in_other_language, usual_language
from sartor.text.inline.masking import Pair
from sartor.text.qa.pairs import Defect, is_garbled
from sartor.text.words import size

# Logistic regressions, fitted by `benchmarks/screening.py` on seven spoilt memories.
WEIGHTS = {  # misaligned, cut short
    "bias": (-4.7, -2.6),
    "source words missed": (1.1, 1.5),
    "source words found": (-3.5, -4.0),
    "target words missed": (1.4, -2.9),
    "target words found": (-0.3, -2.6),
    "too short": (0.4, 1.7),
    "too long": (0.3, -0.6),
    "lacks its stop": (1.8, 4.5),
    "has a better source": (3.2, 0.3),
    "by how much": (0.5, -0.5),
    "in how long a target": (1.8, 0.1),
}
FITTED_SHARE = 0.1  # of the pairs that they were to find
MIN_SHARE = 0.025
THRESHOLD = -1.8  # log-odds; a sound pair that is lost costs less than a bad one that stays
COPY_THRESHOLD = 2.0  # nats against a copy, from the words in it that are usually translated
CERTAIN = 20.0  # the log-odds of a defect that is plain to see
LANGUAGE_SAMPLE = 300

SUSPECT = np.dtype([("fingerprint", "<i8"), ("defect", "u1"), ("log_odds", "<f4")])

_STOP = regex.compile(r"(?r)[.!?:…。！？：]\W*$")


class Norms(NamedTuple):
    """Of a memory's targets."""

    language: str = ""  # as the identifier calls it
    length: float = 0.1  # the median of the logarithm of their size over their source's
    spread: float = 2.0  # of that, as `_length_ratios` scales it
    prior: float = 0.0  # log-odds, as a clean memory gives less cause to doubt any one pair

    @staticmethod
    def of(pairs: Sequence[Pair]) -> "Norms":
        language = usual_language([p.target for p in pairs[:: 1 + len(pairs) // LANGUAGE_SAMPLE]])
        if len(pairs) < LANGUAGE_SAMPLE // 10:
            return Norms(language)
        ratios, scales = _length_ratios(pairs)
        median = float(np.median(ratios))
        spread = 1.48 * float(np.median(abs(ratios - median) * scales))
        return Norms(language, median, max(spread, 0.5))


class Suspicion(NamedTuple):
    defect: Defect
    log_odds: float


class Screened(NamedTuple):
    sound: dict[Pair, Pair]  # each with its masked form
    source: Tokenised  # of those
    target: Tokenised
    suspects: Array  # of SUSPECT
    aligner: Aligner
    norms: Norms


def screen(
    pairs: Sequence[Pair],
    masked: dict[Pair, Pair],
    vocabulary: SymbolTable,
    known: tuple[Aligner, Norms] | None = None,
) -> Screened:
    """A pair with no masked form is judged as it is. An aligner is `known`, or trained."""
    pairs = list(filter(is_fitting, pairs))
    read = [masked.get(pair, pair) for pair in pairs]
    source, target = (Tokenised.of([pair[side] for pair in read], vocabulary) for side in (0, 1))
    is_copy = np.array([pair.source.lower() == pair.target.lower() for pair in read], bool)
    is_masked = np.array([pair in masked for pair in pairs], bool)
    is_new = known is None
    if known is None:
        if not is_masked.any():
            raise SartorError("the memory has no pairs to learn from")
        # Copies would teach it that every word may stay as it is.
        usual = np.flatnonzero(is_masked & ~is_copy if (is_masked & ~is_copy).any() else is_masked)
        aligner = Aligner.train(source.folded.only(usual), target.folded.only(usual), vocabulary)
        known = aligner, Norms.of([read[index] for index in usual])
    aligner, norms = known
    features, against = features_of(read, source.folded, target.folded, vocabulary, aligner, norms)
    by_kind = features @ np.array(list(WEIGHTS.values()))
    log_odds = np.logaddexp(*by_kind.T)
    if is_new:
        share = np.clip(((log_odds > THRESHOLD) & ~is_copy).mean(), MIN_SHARE, FITTED_SHARE)
        norms = norms._replace(prior=math.log(share / FITTED_SHARE))
    log_odds = np.where(is_copy, against - COPY_THRESHOLD + THRESHOLD, log_odds + norms.prior)
    kinds, found = list(Defect), {}
    for index, pair in enumerate(pairs):
        if isinstance(pair, Confirmed):
            continue
        if is_garbled(pair):
            found[index] = Defect.GARBLED, CERTAIN
        elif is_in_other_language(read[index].target, norms.language, read[index].source):
            found[index] = Defect.FOREIGN, CERTAIN
        elif log_odds[index] > THRESHOLD:
            likelier = (Defect.MISALIGNED, Defect.CUT)[by_kind[index].argmax()]
            found[index] = Defect.UNTRANSLATED if is_copy[index] else likelier, log_odds[index]
    suspects = np.zeros(len(found), SUSPECT)
    suspects["fingerprint"] = fingerprints_of(pairs[index] for index in found)
    suspects["defect"] = [kinds.index(defect) for defect, _ in found.values()]
    suspects["log_odds"] = [odds for _, odds in found.values()]
    is_masked[list(found)] = False
    kept = np.flatnonzero(is_masked)
    sound = {pairs[index]: read[index] for index in kept.tolist()}
    return Screened(sound, source.only(kept), target.only(kept), suspects, aligner, norms)


def find_suspects(
    pairs: Sequence[Pair],
    known: tuple[Aligner, Norms] | None = None,
    masked: dict[Pair, Pair] | None = None,
) -> dict[Pair, Suspicion]:
    """With no grammar made of them."""
    if not (masked := masked or masked_pairs(pairs)):
        return {}
    found = by_fingerprint(screen(pairs, masked, SymbolTable(), known).suspects)
    listed = zip(pairs, fingerprints_of(pairs).tolist(), strict=True)
    return {pair: found[fingerprint] for pair, fingerprint in listed if fingerprint in found}


def by_fingerprint(suspects: Array) -> dict[int, Suspicion]:
    kinds = list(Defect)
    return {key: Suspicion(kinds[defect], log_odds) for key, defect, log_odds in suspects.tolist()}


def features_of(
    pairs: Sequence[Pair],
    source: Sentences,
    target: Sentences,
    vocabulary: SymbolTable,
    aligner: Aligner,
    norms: Norms,
) -> tuple[Array, Array]:
    """A row a pair, as in WEIGHTS; and the nats against its being a sound copy."""
    sides = [
        _Side.of(text, evidence, vocabulary)
        for text, evidence in zip(
            (source, target), aligner.evidence(source, target, vocabulary), strict=True
        )
    ]
    ratios, scales = _length_ratios(pairs)
    deviations = ((ratios - norms.length) * scales / norms.spread).clip(-5, 5)
    fits = sides[1].supported - 2 * (sides[0].missed + sides[1].missed) - deviations**2
    columns = [np.ones(len(pairs))]
    for side in sides:
        columns += [side.missed / np.sqrt(side.words + 1), side.found]
    columns += [np.maximum(-deviations, 0), np.maximum(deviations, 0)]
    columns.append(np.array([_lacks_stop(pair) for pair in pairs]))
    return np.column_stack([*columns, _better_sources(pairs, fits)]), sides[0].against_copy


class _Side(NamedTuple):
    """Sums over the words of one side of each pair."""

    words: Array
    missed: Array  # nats against the pair
    supported: Array  # and for it
    found: Array  # the share of the expected translations that the other side has
    against_copy: Array  # nats; a word that is new adds none

    @staticmethod
    def of(text: Sentences, evidence: Evidence, vocabulary: SymbolTable) -> "_Side":
        is_word = vocabulary.converted(text.words, lambda word: any(map(str.isalnum, word)))

        def total(values: Array | float) -> Array:
            return np.add.reduceat(values * is_word, text.starts[:-1])

        ratios, expected = evidence.log_ratio, 1 - evidence.novelty
        found = (total(expected * (ratios > 0)) + 1.6) / (total(expected) + 2)
        missed, supported = total(np.maximum(-ratios, 0)), total(np.maximum(ratios, 0))
        against_copy = total(-np.log((2 * evidence.found).clip(0.01, 1)))
        return _Side(total(1), missed, supported, found, against_copy)


def _length_ratios(pairs: Sequence[Pair]) -> tuple[Array, Array]:
    """With the scale of each, as a longer pair keeps closer to the usual one."""
    sources, targets = (np.array([size(pair[side]) for pair in pairs]) for side in (0, 1))
    return np.log((targets + 5) / (sources + 5)), np.sqrt(np.minimum(sources, 150) + 20)


def _lacks_stop(pair: Pair) -> bool:
    return bool(_STOP.match(pair.source[-20:]) and not _STOP.match(pair.target[-20:]))


def _better_sources(pairs: Sequence[Pair], fits: Array) -> Array:
    """A slipped row, or a fuzzy match that nobody edited, has the target of another source."""
    best: dict[str, int] = {}
    for index in np.argsort(-fits, kind="stable").tolist():
        best.setdefault(pairs[index].target, index)
    columns = np.zeros((len(pairs), 3))
    for index, (source, target) in enumerate(pairs):
        if (other := best[target]) != index and _words(source) != _words(pairs[other].source):
            length = np.log(min(size(target) + 1, 60) / 30)
            columns[index] = 1, np.log1p(fits[other] - fits[index]), length
    return columns


def _words(text: str) -> set[str]:
    return set(regex.findall(r"\w+", text.lower()))
