"""Builds a model from a memory's pairs, and tunes it on some that it holds out."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.extraction.corpus import Bitext, Corpus, Limits
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.learning import as_learnt, learn, masked_pairs
from sartor.engines.hiero.model import Model, model_language
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.screening import screen
from sartor.engines.hiero.tokens import is_padded
from sartor.engines.hiero.tuning.choice import choose_rules
from sartor.engines.hiero.tuning.tuner import Tuner, tuning_pairs
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.errors import SartorError
from sartor.memory.splitting import apart_from, draw, fingerprints_of, without_repeats
from sartor.memory.terms import bare_words
from sartor.text.casing import count_forms, truecased
from sartor.text.inline.masking import Pair
from sartor.text.segmentation import MAX_SENTENCE_SIZE
from sartor.text.words import size

log = logging.getLogger(__name__)

LIMITS = Limits(span=15, target_span=20, symbols=(15, 5, 5), is_tight=False)
HELD_OUT_SHARE = 0.1  # of the pairs, at most
TUNING_WORDS = 25_000  # are enough; more would only take longer
FIRST_SHAPES_WEIGHT = 0.2
CASE_SAMPLE = 30_000  # pairs, at most, in which the case of words is counted
MIN_TUNING_PAIRS = 100  # with fewer, the default weights are the safer choice


class UntunedModel(NamedTuple):
    """A model that lacks the pairs to tune on, and how to complete it."""

    model: Model
    dev: list[Pair]
    whole: Bitext

    def completed(self, weights: Array, chosen: Filter) -> Model:
        model = replace(self.model, weights=weights, filter=chosen)
        if self.whole is model.corpus.bitext:
            return model
        corpus = Corpus.of(self.whole, model.corpus.limits)
        return replace(
            model, corpus=corpus, language_model=model_language(self.whole, model.monolingual)
        )


def train(
    pairs: Iterable[Pair],
    dev: Sequence[Pair] | None = None,
    monolingual: Iterable[str] = (),
    chosen: Filter | None = None,
    seed: int = 0,
) -> Model:
    """With no filter `chosen`, it finds out which rules to keep."""
    untuned = prepare(pairs, dev, monolingual, seed)
    model = replace(untuned.model, filter=chosen or Filter())
    if len(untuned.dev) < MIN_TUNING_PAIRS:
        log.info(
            "Keeping the default weights%s: tuning takes %d pairs to spare",
            "" if chosen else " and all rules",
            MIN_TUNING_PAIRS,
        )
        return untuned.completed(model.weights, model.filter)
    log.info("Tuning on %s pairs", f"{len(untuned.dev):,}")
    model.weights = np.append(model.weights[:-1], FIRST_SHAPES_WEIGHT)
    held_out = tuning_pairs(model, untuned.dev)
    (weights,) = Tuner(model, held_out, model.filter).tune(model.weights, [seed])
    if chosen:
        return untuned.completed(weights, chosen)
    choice = choose_rules(model, held_out, weights, seed)
    log.info("%s", choice)
    return replace(untuned.completed(weights, choice.filter), pruning=choice.pruning)


def prepare(
    pairs: Iterable[Pair],
    dev: Sequence[Pair] | None,
    monolingual: Iterable[str],
    seed: int,
    limits: Limits = LIMITS,
    watch: Callable[[float], None] = lambda share: None,
) -> UntunedModel:
    """With no `dev`, one is drawn. Either way, the model lacks the pairs that have its sources."""
    raw = without_repeats(pairs)
    log.info("Building a grammar of %s pairs", f"{len(raw):,}")
    fit: dict[Pair, Pair] = {}
    for start in range(0, len(raw), 1000):
        watch(0.35 * start / len(raw))  # the shares are those of the time that each part takes
        fit |= masked_pairs(raw[start : start + 1000])
    sample = raw[:: 1 + len(raw) // CASE_SAMPLE]
    fit = truecased(fit, lambda: count_forms(pair.target for pair in sample))
    vocabulary = SymbolTable()
    fit, source, target, suspects, aligner, norms = screen(raw, fit, vocabulary)
    masked = list(fit.values())
    if not masked:
        raise SartorError("the memory has no pairs to learn from")
    if len(masked) < len(raw):
        log.info(
            "Left out %s that are too long or look faulty; `sartor memory check` lists those",
            f"{len(raw) - len(masked):,}",
        )
    watch(0.75)
    whole = learn(source, target, aligner, vocabulary)
    watch(0.9)
    more = as_learnt(monolingual, whole.target, vocabulary)

    drawn = draw(masked, HELD_OUT_SHARE * len(masked), seed)
    held_out = _enough(drawn if dev is None else masked_pairs(dev).values())
    is_too_few = dev is None and len(held_out) < MIN_TUNING_PAIRS
    kept = apart_from(masked, [] if is_too_few else held_out)
    if not kept:
        raise SartorError("the pairs to tune on are all that the memory has")
    rest = whole.only(np.array(kept)) if len(kept) < len(masked) else whole
    pads = is_padded(pair.target for pair in masked)
    model = Model(
        vocabulary,
        aligner,
        Corpus.of(rest, limits),
        more,
        model_language(rest, more),
        fingerprints_of(fit),
        fingerprints_of(pair for pair in raw if pair not in fit),
        pads,
        norms=norms,
        suspects=suspects,
    )
    return UntunedModel(model, held_out, whole)


def _enough(pairs: Iterable[Pair]) -> list[Pair]:
    taken, words = [], 0
    for pair in pairs:
        if size(pair.source) <= MAX_SENTENCE_SIZE:
            taken.append(pair)
            if (words := words + len(bare_words(pair.source))) >= TUNING_WORDS:
                break
    return taken
