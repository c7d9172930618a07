"""All that the engine has learnt, and how it translates one masked sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sartor.hiero.alignment.aligner import Aligner
from sartor.hiero.decoding import problem
from sartor.hiero.decoding.problem import Input, Problem, Rulebook, pose
from sartor.hiero.decoding.search import search
from sartor.hiero.extraction import on_demand
from sartor.hiero.extraction.corpus import Bitext, Corpus
from sartor.hiero.extraction.tally import Source
from sartor.hiero.kernels import Array
from sartor.hiero.learning import (
    SLOTS,
    Tokenised,
    fingerprints_of,
    learn,
    masked_pairs,
    starts_sentence,
)
from sartor.hiero.lm.estimation import estimate
from sartor.hiero.lm.ngrams import LanguageModel
from sartor.hiero.rules.filters import Filter
from sartor.hiero.rules.grammar import COPY, Grammar
from sartor.hiero.tokens import detokenise, fold, kind_of, tokenise
from sartor.hiero.vocabulary import NAME_SLOT, UNKNOWN, Text, Vocabulary
from sartor.text.masking import Pair

FEATURES = (*problem.FEATURES, *on_demand.FEATURES)
DEFAULT_WEIGHTS = {  # the mean of tuned weights over five corpora
    "Glue": -0.34,
    "PassThrough": -3.07,
    "WordPenalty": -2.19,
    "LanguageModel": 1.43,
    "LanguageModel_OOV": -0.53,
    "EgivenF": -1.19,
    "FgivenE": -0.58,
    "LexEgivenF": -0.01,
    "LexFgivenE": -1.36,
    "Coherence": -1.1,
    "CountEF": 0.38,
    "CountF": -0.24,
    "IsSingletonFE": -1.06,
    "IsSingletonF": -0.25,
    "GivenNear": 0.46,
    "GivenLeft": 0.66,
    "GivenRight": 0.66,
    "GivenForm": 1.22,
    "FormUnseen": -1.3,
    "NearWords": 1.5,
    "Rules": -0.77,
    "Gaps": -0.59,
    "FarWords": 0.24,
    "FarBigrams": -0.8,
}
POPS = 100


class Reading(NamedTuple):
    """A sentence as the model sees it. The arrays have a boundary at either end."""

    tokens: list[str]
    words: Array
    forms: Array
    copies: Array

    @property
    def unknown(self) -> list[str]:
        """The words that no pair has, but for those that look like names."""
        strangers = (
            t
            for t, w in zip(self.tokens, self.words[1:], strict=False)
            if w in (UNKNOWN, NAME_SLOT)
        )
        return list(dict.fromkeys(t for t in strangers if t.isalpha() and t == t.lower()))


def model_language(bitext: Bitext, monolingual: Text) -> LanguageModel:
    return LanguageModel.of(estimate(bitext.target.followed_by(monolingual)))


@dataclass
class Model:
    vocabulary: Vocabulary
    aligner: Aligner
    corpus: Corpus
    monolingual: Text
    language_model: LanguageModel
    fingerprints: Array  # of the raw pairs
    pads: bool  # see `detokenise`
    weights: Array = field(default_factory=lambda: np.array([DEFAULT_WEIGHTS[f] for f in FEATURES]))
    filter: Filter = field(default_factory=Filter)

    def has_seen(self, pairs: Sequence[Pair]) -> Array:
        return np.isin(fingerprints_of(pairs), self.fingerprints)

    def with_more(self, pairs: Sequence[Pair]) -> "Model":
        """Having also learnt these raw pairs. Only the aligner and the weights stay as they are."""
        model = replace(self, fingerprints=np.append(self.fingerprints, fingerprints_of(pairs)))
        if masked := masked_pairs(pairs):
            source, target = (
                Tokenised.of(side, self.vocabulary) for side in zip(*masked, strict=True)
            )
            more = learn(source, target, self.aligner, self.vocabulary, self.corpus.bitext)
            model.corpus = self.corpus.with_more(more)
            model.language_model = model_language(model.corpus.bitext, self.monolingual)
        return model

    def read(self, text: str) -> Reading:
        tokens = tokenise(text)
        words, forms = self.vocabulary.known(map(fold, tokens)), self.vocabulary.known(tokens)
        copies = forms.copy()
        for at, token in enumerate(tokens):
            slot = SLOTS.get(kind_of(token))
            if slot and not (slot == NAME_SLOT and self._is_known(words[at])):
                words[at] = slot
            if words[at] == slot or forms[at] == UNKNOWN:
                copies[at] = COPY - tokens.index(token)
        return Reading(tokens, *(np.pad(each, 1) for each in (words, forms, copies)))

    def extract(self, reading: Reading) -> Grammar:
        source = Source(reading.words, reading.copies)
        return on_demand.extract_in_context(self.corpus, source, reading.forms, self.filter)

    def pose(self, reading: Reading, grammar: Grammar) -> Problem:
        positions = np.arange(1, len(reading.tokens) + 1, dtype=np.int32)
        lm_words = np.where(reading.words <= NAME_SLOT, reading.words, UNKNOWN)
        sentence = Input(positions, reading.copies[1:-1], lm_words[1:-1])
        return pose(Rulebook.of(grammar), sentence, self.language_model, self.corpus.limits.span)

    def translate(self, reading: Reading, count: int = 1) -> list[str]:
        problem = self.pose(reading, self.extract(reading))
        found = search(problem, self.language_model, self.weights, POPS, count)
        return [self.write(found.text.sentence(rank), reading) for rank in range(len(found.roots))]

    def write(self, symbols: Array, reading: Reading) -> str:
        words = self.vocabulary.words
        tokens = [words[s] if s >= 0 else reading.tokens[COPY - s] for s in symbols.tolist()]
        # A name such as `iPhone` keeps its case.
        if (
            starts_sentence(reading.tokens[0])
            and tokens[0].islower()
            and tokens[0] not in reading.tokens
        ):
            tokens[0] = tokens[0][0].title() + tokens[0][1:]
        return detokenise(tokens, self.pads)

    def as_reference(self, target: str, reading: Reading) -> tuple[Array, int]:
        """The symbols that `write` turns into that text, and another that may come first."""
        tokens = tokenise(target)
        first = tokens[0].lower() if starts_sentence(reading.tokens[0]) else tokens[0]
        own = dict(zip(reading.tokens, reading.copies[1:].tolist(), strict=False))
        symbols = [own.get(t, self.vocabulary.get(t, UNKNOWN)) for t in (*tokens, first)]
        return np.array(symbols[:-1], np.int32), symbols[-1]

    def _is_known(self, word: int) -> bool:
        return bool(word < len(self._source_counts) and self._source_counts[word])

    @cached_property
    def _source_counts(self) -> Array:
        return np.bincount(self.corpus.bitext.source.words)
