"""Every rule of a corpus, with exact counts, a few first words at a time."""

from collections.abc import Iterator

import numpy as np

from sartor.engines.hiero.extraction.corpus import Corpus
from sartor.engines.hiero.extraction.features import COUNTED, counted_features
from sartor.engines.hiero.extraction.layouts import (
    WIDTH,
    PatternMatches,
    add_first_word,
    add_next_word,
    is_phrase,
    widest_gap,
)
from sartor.engines.hiero.extraction.tally import ALL_FRAMES, Tally, TallyInput, tally
from sartor.engines.hiero.hashing import SEED, HashTable, mix, number_keys
from sartor.engines.hiero.kernels import Array, in_threads, kernel, with_room
from sartor.engines.hiero.rules.filters import Filter
from sartor.engines.hiero.rules.grammar import GAP_1, Grammar, with_words
from sartor.engines.hiero.vocabulary import BOUNDARY

PART = 2000  # positions, unless one word has more


def extract_all(corpus: Corpus, chosen: Filter) -> Iterator[Grammar]:
    """With the COUNTED features, which are the same whatever the filter drops."""
    words = corpus.bitext.source.words
    firsts = words[corpus.source_suffixes]
    cuts = np.unique(np.searchsorted(firsts, firsts[::PART]))[1:]
    parts = np.split(corpus.source_suffixes, cuts)
    targets, totals = _count_targets(corpus, parts)

    def extract(positions: Array) -> Grammar:
        seen, tallied = _tally_part(corpus, positions, chosen.frames)
        inverse = (
            tallied.grammar.features[:, 0] / totals[targets.find(tallied.facts["target"].copy())]
        )
        features = np.stack(counted_features(tallied, seen, inverse), axis=1, dtype=np.float32)
        grammar = with_words(tallied.grammar, words)._replace(features=features)
        return chosen.applied_to(grammar, COUNTED)

    return in_threads(extract, parts)


def _count_targets(corpus: Corpus, parts: list[Array]) -> tuple[HashTable, Array]:
    def summed(pieces: list[tuple[Array, Array]]) -> tuple[Array, Array]:
        keys, counts = map(np.concatenate, zip(*pieces, strict=True))
        numbers, firsts = number_keys(keys)
        return keys[firsts], np.bincount(numbers, counts).astype(np.float32)

    def count(positions: Array) -> tuple[Array, Array]:
        _, tallied = _tally_part(corpus, positions, ALL_FRAMES)
        return summed([(tallied.facts["target"], tallied.grammar.features[:, 0])])

    keys, totals = summed(list(in_threads(count, parts)))
    return HashTable.of(keys), totals


def _tally_part(corpus: Corpus, positions: Array, frames: Array) -> tuple[PatternMatches, Tally]:
    def attempt(room: int) -> tuple[Array, Array]:
        layouts, hashes = np.empty((room, WIDTH), np.int32), np.empty(room, np.int64)
        count = _lay_out(corpus, positions, layouts, hashes)
        return layouts[:count], hashes[:count]

    layouts, hashes = with_room(attempt, 100 * len(positions) + 1)
    patterns, firsts = number_keys(hashes)
    starts = np.cumsum(np.bincount(patterns + 1, minlength=1))
    seen = PatternMatches(layouts[firsts], starts, layouts[np.argsort(patterns, kind="stable")])
    source = TallyInput(corpus.bitext.source.words, corpus.bitext.source.words, has_ends=False)
    return seen, tally(corpus, source, seen, np.ones((len(layouts), 1), np.float32), frames)


@kernel
def _lay_out(corpus: Corpus, positions: Array, layouts: Array, hashes: Array) -> int:
    """All the patterns that start at these positions and have phrases in their gaps."""
    words, count, done = corpus.bitext.source.words, 0, 0
    for position in positions:
        count = add_first_word(layouts, count, position)
        hashes[count - 1] = mix(SEED, words[position])
    while done < count:
        layout, key = layouts[done], hashes[done]
        for gap in range(widest_gap(layout, corpus.limits) + 1):
            word = words[layout[5] + gap]
            if word == BOUNDARY:
                break
            if gap == 0 or is_phrase(corpus.gaps, layout[5], layout[5] + gap):
                count = add_next_word(layouts, count, layout, gap)
                hashes[count - 1] = mix(mix(key, GAP_1) if gap else key, word)
        done += 1
    return count
