"""The pairs of a memory that show how a sentence's phrases are translated."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.extraction.features import counted_features, sampled_inverse
from sartor.engines.hiero.extraction.layouts import PatternMatches
from sartor.engines.hiero.extraction.nearest import find_nearest
from sartor.engines.hiero.extraction.sampling import Query, SampleSize, sample
from sartor.engines.hiero.extraction.tally import TallyInput, tally
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.model import Model
from sartor.engines.hiero.phrase_table import TARGETS, read_phrase_table, spelt
from sartor.engines.hiero.reading import Reading
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.roles import Role
from sartor.engines.hiero.tokens import JOINER, fold
from sartor.engines.hiero.vocabulary import NAME_CLASS
from sartor.memory.memory import Memory
from sartor.memory.splitting import fingerprints_of
from sartor.text.inline.masking import Pair

MAX_COUNT = 1000  # a phrase that the memory has more often needs no teaching
MAX_WORDS = 7
EFFORT = SampleSize(sample=100, probes=1000)
_CONTIGUOUS = Filter(frozenset(Role) - {Role.LPR})
_WITH_GAPS = Filter(frozenset({Role.RR, Role.CR1NT, Role.CR2NT}))


class Finding(NamedTuple):
    """One of the best translations of a phrase."""

    words: tuple[int, ...]  # the phrase's places in the sentence
    score: float  # the mean of its four probabilities
    rarity: float  # minus the logarithm of the share of pairs that have the phrase
    pairs: list[Pair]


class PhraseFinder:
    """With the memory's own grammar, or else with the phrases of a table."""

    def __init__(self, memory: Memory, current: Callable[[], Model], table: Path | None) -> None:
        self._memory, self._current = memory, current
        self._table = table and read_phrase_table(table, current().vocabulary)
        self._pairs: dict[int, Pair] = {}

    def find(self, text: str, *, with_gaps: bool) -> list[Finding]:
        """`text` is masked."""
        model = self._current()
        reading = model.reader.read(text)
        query = Query.of(model.corpus, reading.words)
        near = find_nearest(model.corpus, query).pairs
        seen = sample(model.corpus, query, near, EFFORT, 3 if with_gaps else 1)
        counts = _counts(query, seen)
        owners = model.corpus.bitext.source.owners(seen.occurrences[:, 0])
        if self._table is None:
            found = _from_grammar(
                model, reading, seen, counts, _WITH_GAPS if with_gaps else _CONTIGUOUS
            )
        else:
            found = self._from_table(model, reading, seen, owners)
        findings = []
        for pattern, score, occurrences in found:
            runs = seen.patterns[pattern].reshape(3, 2).tolist()
            words = tuple(at for run in runs for at in range(*run))
            is_telling = (reading.words[list(words)] > NAME_CLASS).any() and len(words) <= MAX_WORDS
            if is_telling and counts[pattern] <= MAX_COUNT and len(occurrences):
                rarity = float(np.log(len(model.fingerprints) / counts[pattern]))
                pairs = self._pairs_at(model, np.unique(owners[occurrences]))
                findings.append(Finding(words, score, max(rarity, 0), pairs))
        return findings

    def _from_table(
        self, model: Model, reading: Reading, seen: PatternMatches, owners: Array
    ) -> Iterator[tuple[int, float, Array]]:
        for pattern, (start, stop) in enumerate(seen.patterns[:, :2].tolist()):
            tokens = reading.tokens[start - 1 : stop - 1]
            entries = (self._table or {}).get(" ".join(fold(t) for t in tokens if t != JOINER), [])
            occurrences = np.arange(
                seen.firsts[pattern], seen.firsts[pattern + 1] if entries else 0
            )
            texts = [
                f" {spelt(pair.target)} " for pair in self._pairs_at(model, owners[occurrences])
            ]
            for score, target in entries:
                yield (
                    pattern,
                    score,
                    occurrences[np.array([f" {target} " in t for t in texts], bool)],
                )

    def _pairs_at(self, model: Model, places: Array) -> list[Pair]:
        fingerprints = model.fingerprints[places].tolist()
        if not all(map(self._pairs.__contains__, fingerprints)):
            pairs = list(self._memory.snapshot().pairs())
            self._pairs = dict(zip(fingerprints_of(pairs).tolist(), pairs, strict=True))
        return [self._pairs[each] for each in fingerprints]


def _counts(query: Query, seen: PatternMatches) -> Array:
    """Of each pattern. For one with gaps whose sample is full, that of its rarest run."""
    starts, stops = seen.patterns[:, ::2], seen.patterns[:, 1::2]
    sizes = np.diff(query.ranges[starts, stops - starts])[..., 0]
    rarest, found = np.where(stops > starts, sizes, sizes[:, :1]).min(axis=1), np.diff(seen.firsts)
    return np.where((stops[:, 1] > starts[:, 1]) & (found < EFFORT.sample), found, rarest)


def _from_grammar(
    model: Model, reading: Reading, seen: PatternMatches, counts: Array, chosen: Filter
) -> Iterator[tuple[int, float, Array]]:
    """The pattern, the score and the occurrences of each of the best rules."""
    evidence = np.ones((len(seen.occurrences), 1), np.float32)
    tallied = tally(
        model.corpus, TallyInput(reading.words, reading.copies), seen, evidence, chosen.frames
    )
    costs = counted_features(tallied, seen, sampled_inverse(tallied, seen, counts))[:4]
    scores, sides = np.mean(0.1 ** np.array(costs), axis=0), tallied.facts["side"]
    order = np.lexsort((-scores, sides))
    best = order[np.arange(len(order)) - np.searchsorted(sides[order], sides[order]) < TARGETS]
    for rule in best[chosen.keeps_rules(tallied.grammar.only(best), ())].tolist():
        pattern = tallied.facts["pattern"][rule]
        first, stop = seen.firsts[pattern : pattern + 2]
        yield pattern, float(scores[rule]), first + np.nonzero(tallied.rules[first:stop] == rule)[0]
