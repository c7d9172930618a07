"""All that the engine has learnt, and how it translates one masked sentence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.alignment.aligner import Aligner
from sartor.engines.hiero.decoding import problem
from sartor.engines.hiero.decoding.consensus import expected_bleu
from sartor.engines.hiero.decoding.problem import GrammarIndex, Input, Problem, build_problem
from sartor.engines.hiero.decoding.pruning import OWN_SIGNALS, RuleSignals
from sartor.engines.hiero.decoding.search import search
from sartor.engines.hiero.extraction import on_demand
from sartor.engines.hiero.extraction.corpus import Bitext, Corpus
from sartor.engines.hiero.extraction.tally import TallyInput
from sartor.engines.hiero.hashing import ABSENT, HashTable, distinct
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.learning import learn, masked_pairs
from sartor.engines.hiero.lm.estimation import estimate
from sartor.engines.hiero.lm.ngrams import LanguageModel
from sartor.engines.hiero.lm.shapes import ShapeModel
from sartor.engines.hiero.reading import Reader, Reading
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.grammar import Grammar
from sartor.engines.hiero.rules.roles import kind_codes
from sartor.engines.hiero.screening import SUSPECT, Norms, Suspicion, by_fingerprint, screen
from sartor.engines.hiero.tokens import fold, spans_of, tokenise
from sartor.engines.hiero.vocabulary import NAME_CLASS, RESERVED, UNKNOWN, Sentences, SymbolTable
from sartor.errors import SartorError
from sartor.memory.splitting import Fingerprints, fingerprints_of
from sartor.regression import softmax
from sartor.text.casing import truecased
from sartor.text.inline.masking import Pair
from sartor.text.qa.evidence import PairEvidence, WordEvidence

FEATURES = (*problem.FEATURES, *on_demand.FEATURES, "Shapes")  # the last only reranks
PRUNING_SIGNALS = (*OWN_SIGNALS, *FEATURES[:-1])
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
    "Dropped": -1.0,
    "FarBigrams": -0.8,
    "Shapes": 0.0,  # which spares the work; `train` turns it on
}
POPS = 100
TOP_K = 50  # translations among which minimum Bayes risk (MBR) chooses
SHARPNESS = 1.0
MAX_LAG = 0.002  # a share of the pairs


class ScoredTranslation(NamedTuple):
    text: str
    dropped: bool  # whether it passes over a word that is nearly always translated
    posterior: float  # among the top k


def model_language(bitext: Bitext, monolingual: Sentences) -> LanguageModel:
    return LanguageModel.of(estimate(bitext.target.followed_by(monolingual)))


def posteriors_of(totals: Array, weights: Array) -> Array:
    """Of translations with those scores. The scale of the weights makes no difference."""
    return softmax(SHARPNESS * totals[None] / np.abs(weights[:-1]).mean())[0]


@dataclass
class Model:
    vocabulary: SymbolTable
    aligner: Aligner
    corpus: Corpus
    monolingual: Sentences
    language_model: LanguageModel
    fingerprints: Fingerprints  # of the raw pair behind each of the corpus
    unfit: Fingerprints  # of those that could not be learnt from
    pads: bool  # see `detokenise`
    made_from: tuple[str, ...] = ()  # a digest of the path of each of the memory's files
    weights: Array = field(default_factory=lambda: np.array([DEFAULT_WEIGHTS[f] for f in FEATURES]))
    filter: Filter = field(default_factory=Filter)
    lag: int = 0  # pairs
    norms: Norms = field(default_factory=Norms)
    suspects: Array = field(default_factory=lambda: np.zeros(0, SUSPECT))  # among the unfit
    pruning: Array | None = None  # weights of the PRUNING_SIGNALS

    @property
    def seen(self) -> Fingerprints:
        return np.concatenate([self.fingerprints, self.unfit])

    def has(self, pairs: Fingerprints) -> list[bool]:
        """Whether it has learnt each."""
        return (self._learnt.find(pairs) != ABSENT).tolist()

    def suspicion_of(self, pair: Pair) -> Suspicion | None:
        return self._suspicions.get(int(fingerprints_of([pair])[0]))

    def evidence(self, pair: Pair) -> PairEvidence:
        """For a masked pair, none of whose words enters the vocabulary."""
        vocabulary, tokens = SymbolTable(), [tokenise(side) for side in pair]
        source, target = (vocabulary.text([map(fold, side)]) for side in tokens)
        found = zip(tokens, pair, self.aligner.evidence(source, target, vocabulary), strict=True)
        sides = (
            map(WordEvidence, spans_of(side, text), *(each[1:].tolist() for each in evidence))
            for side, text, evidence in found
        )
        here, there = ({word.span[0]: word for word in side} for side in sides)
        for start, word in here.items():
            here[start] = word._replace(usual=self.aligner.usual(pair.source[slice(*word.span)]))
        return here, there

    def with_more(self, pairs: Sequence[Pair], *, may_lag: bool = False) -> "Model":
        """Having also learnt these raw pairs. The aligner and the weights stay as they are.

        If it `may_lag`, so do the language model and the lexical weights, while few pairs are new
        to them. They take most of the time, and a correction must not be waited for.
        """
        lag = self.lag + len(pairs)
        may_lag = may_lag and lag < MAX_LAG * len(self.fingerprints)
        masked = truecased(masked_pairs(pairs), self._count_forms)
        masked, source, target, suspects, *_ = screen(
            pairs, masked, self.vocabulary, (self.aligner, self.norms)
        )
        model = replace(
            self,
            suspects=np.append(self.suspects, suspects),
            fingerprints=np.append(self.fingerprints, fingerprints_of(masked)),
            unfit=np.append(self.unfit, fingerprints_of(p for p in pairs if p not in masked)),
        )
        if masked:
            more = learn(source, target, self.aligner, self.vocabulary, self.corpus.bitext)
            model.corpus = self.corpus.with_more(more, may_lag=may_lag)
            model.lag = lag * may_lag
            if not may_lag:
                model.language_model = model_language(model.corpus.bitext, self.monolingual)
        return model

    def only(self, seen: Fingerprints) -> "Model":
        """Without the rules and n-grams of any pair that is not among these."""
        kept = np.flatnonzero(np.isin(self.fingerprints, seen))
        if len(kept) == len(self.fingerprints):
            return self
        if not len(kept):
            raise SartorError("the memory has none of the pairs that the model was made of")
        bitext = self.corpus.bitext.only(kept)
        return replace(
            self,
            corpus=Corpus.of(bitext, self.corpus.limits),
            language_model=model_language(bitext, self.monolingual),
            fingerprints=self.fingerprints[kept],
            lag=0,
        )

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.vocabulary, self.corpus.bitext, self.pads)

    @cached_property
    def _learnt(self) -> HashTable:
        return HashTable.of(distinct(self.fingerprints))

    @cached_property
    def _suspicions(self) -> dict[int, Suspicion]:
        return by_fingerprint(self.suspects)

    @cached_property
    def _shapes(self) -> ShapeModel:
        return ShapeModel.of(self.corpus.bitext.target, self.vocabulary)

    def _count_forms(self) -> Counter[str]:
        target = self.corpus.bitext.target
        inner = np.delete(target.words, target.starts[:-1])
        counts = np.bincount(inner[inner >= len(RESERVED)]).tolist()
        return +Counter(dict(zip(self.vocabulary.words, counts, strict=False)))

    def extract(self, reading: Reading) -> Grammar:
        source = TallyInput(reading.words, reading.copies)
        return on_demand.extract_in_context(self.corpus, source, reading.forms, self.filter)

    def build_problem(self, reading: Reading, grammar: Grammar) -> Problem:
        positions = np.arange(1, len(reading.tokens) + 1, dtype=np.int32)
        lm_words = np.where(reading.words <= NAME_CLASS, reading.words, UNKNOWN)
        sentence = Input(positions, reading.copies[1:-1], lm_words[1:-1])
        return build_problem(
            GrammarIndex.of(grammar), sentence, self.language_model, self.corpus.limits.span
        )

    def translate(
        self, reading: Reading, count: int = 1, top_k: int = TOP_K
    ) -> list[ScoredTranslation]:
        grammar = self.extract(reading)
        problem = self.build_problem(reading, grammar)
        # A longer list than pruning was fitted to is wanted for its variety.
        allowed = self.unpruned(problem, grammar) if max(count, top_k) <= TOP_K else None
        return self.decode(problem, reading, count, allowed, top_k)

    def unpruned(self, problem: Problem, grammar: Grammar) -> Array | None:
        """Whether the search may use each of the problem's extracted rules; None if all."""
        if self.pruning is None:
            return None
        kinds = kind_codes(grammar)[problem.rule_ids]
        return RuleSignals.of(problem, kinds, self.weights[:-1]).kept_by(self.pruning)

    def candidates(
        self, problem: Problem, weights: Array, pops: int, count: int, allowed: Array | None
    ) -> tuple[Sentences, Array]:
        """Translations, and all their FEATURES."""
        found = search(problem, self.language_model, weights[:-1], pops, count, allowed)
        shapes = self._shapes.scores(found.text) if weights[-1] else np.zeros(len(found.roots))
        return found.text, np.column_stack([found.features, shapes])

    def decode(
        self,
        problem: Problem,
        reading: Reading,
        count: int = 1,
        allowed: Array | None = None,
        top_k: int = TOP_K,
    ) -> list[ScoredTranslation]:
        """The best first."""
        text, features = self.candidates(problem, self.weights, POPS, max(count, top_k), allowed)
        posteriors = posteriors_of(features @ self.weights, self.weights)
        order = np.argsort(-expected_bleu(text, posteriors), kind="stable")
        return [
            ScoredTranslation(
                self.reader.write(text.sentence(rank), reading),
                bool(features[rank, FEATURES.index("Dropped")]),
                float(posteriors[rank]),
            )
            for rank in order[:count]
        ]
