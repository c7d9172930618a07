"""A decoder for a grammar, a language model and weights that are files."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.decoding.derivation import describe
from sartor.engines.hiero.decoding.problem import (
    FEATURES,
    LANGUAGE_MODEL,
    OOV,
    GrammarIndex,
    Input,
    build_problem,
)
from sartor.engines.hiero.decoding.search import search
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.lm.arpa import read_arpa
from sartor.engines.hiero.lm.fragments import score_sentence
from sartor.engines.hiero.lm.ngrams import LanguageModel
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.grammar import COPY
from sartor.engines.hiero.rules.reading import read_grammar
from sartor.engines.hiero.vocabulary import UNKNOWN, SymbolTable
from sartor.errors import SartorError
from sartor.formats.text_files import read_text

log = logging.getLogger(__name__)

MAX_WORDS = 2000
MAX_POPS = 100_000
MAX_SPAN = 50
MAX_WEIGHT = 1e15


class SearchOptions(NamedTuple):
    pops: int = 100  # for each span
    span: int = 10  # source words under an X
    k_best: int = 1  # different translations
    derivations: bool = False

    def checked(self) -> "SearchOptions":
        if max(self.pops, self.k_best) > MAX_POPS or self.span > MAX_SPAN:
            raise SartorError(
                f"the pop limit and k are at most {MAX_POPS:,}, and the span {MAX_SPAN}"
            )
        return self


class Decoded(NamedTuple):
    translation: str
    features: dict[str, float]  # those that are not 0
    total: float
    derivation: str = ""

    def __str__(self) -> str:
        features = " ".join(f"{name}={value:.6g}" for name, value in self.features.items())
        fields = self.translation, features, f"{self.total:.6f}"
        return " ||| ".join([*fields, self.derivation] if self.derivation else fields)


class Decoder:
    def __init__(
        self,
        grammar: Path,
        weights: Path | dict[str, float],
        language_model: Path | None = None,
        chosen: Filter | None = None,
    ) -> None:
        named = read_weights(weights) if isinstance(weights, Path) else weights
        self._vocabulary, names = SymbolTable(), SymbolTable(())
        self._index = GrammarIndex.of(read_grammar(grammar, self._vocabulary, names, chosen))
        self._model = (
            read_arpa(language_model, self._vocabulary)
            if language_model
            else LanguageModel.indifferent()
        )
        self._names = [*FEATURES, *names.words]
        if not named.keys() & self._names:
            raise SartorError(f"{weights}: names none of the features: {', '.join(self._names)}")
        self._is_scored = np.ones(len(self._names), bool)
        self._is_scored[[LANGUAGE_MODEL, OOV]] = bool(language_model)
        scored = [
            name for name, is_scored in zip(self._names, self._is_scored, strict=True) if is_scored
        ]
        if unweighted := [name for name in scored if name not in named]:
            log.warning(
                "These features have no weight, and count for nothing: %s", ", ".join(unweighted)
            )
        self._weights = np.array([named.get(name, 0.0) for name in self._names]) * self._is_scored

    def decode(self, tokens: Sequence[str], how: SearchOptions) -> list[Decoded]:
        """The best first."""
        if len(tokens) > MAX_WORDS:
            raise SartorError(f"over {MAX_WORDS:,} words")
        words = self._vocabulary.known(tokens)
        if not tokens:
            features = np.zeros(len(self._names))
            features[LANGUAGE_MODEL] = score_sentence(self._model, words)
            return [self._result([], features)]
        copies = np.where(words == UNKNOWN, COPY - np.arange(len(words), dtype=np.int32), words)
        problem = build_problem(self._index, Input(copies, copies, words), self._model, how.span)
        # Without a language model, the first item of every cell is its best.
        pops = how.pops if self._is_scored[LANGUAGE_MODEL] or how.k_best > 1 else 1
        found = search(problem, self._model, self._weights, pops, how.k_best)

        def spell(symbol: int) -> str:
            return self._vocabulary.words[symbol] if symbol >= 0 else tokens[COPY - symbol]

        return [
            self._result(
                list(map(spell, found.text.sentence(rank).tolist())), found.features[rank]
            )._replace(derivation=describe(found.forest, root, spell) if how.derivations else "")
            for rank, root in enumerate(found.roots)
        ]

    def _result(self, words: list[str], values: Array) -> Decoded:
        features: dict[str, float] = {}
        for name, value in zip(self._names, (values * self._is_scored).tolist(), strict=True):
            if value:
                features[name] = features.get(name, 0) + value
        return Decoded(" ".join(words), features, float(values @ self._weights))


def read_weights(path: Path) -> dict[str, float]:
    """A name and a value on each line. `#` starts a comment."""
    weights = {}
    for number, line in enumerate(read_text(path, None, ()).lines, 1):
        if fields := line.partition("#")[0].replace("=", " ").split():
            try:
                (weight,) = map(float, fields[1:])
            except ValueError:
                weight = math.nan
            if not abs(weight) < MAX_WEIGHT:
                raise SartorError(f"{path}, line {number}: not a feature's name and its weight")
            weights[fields[0]] = weight
    return weights
