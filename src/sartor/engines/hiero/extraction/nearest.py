"""The pairs of the corpus that are most like a sentence. Their rules are favoured."""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from sartor.engines.hiero.extraction.corpus import Corpus
from sartor.engines.hiero.extraction.sampling import Query
from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.vocabulary import ranges

NEAREST = 20
CANDIDATES = 3 * NEAREST
LONGEST = 4  # words in a phrase that votes
COMMON = 300  # a phrase that occurs more often says too little to be worth following up


class Nearest(NamedTuple):
    pairs: Array
    similarities: Array  # in descending order


NO_PAIRS = Nearest(np.empty(0, np.int64), np.empty(0))


def find_nearest(corpus: Corpus, query: Query) -> Nearest:
    """Each shared phrase votes for a pair by its rarity, and edit distance ranks the winners."""
    source, words = corpus.bitext.source, query.words[1:-1].tolist()
    lows, highs = query.ranges[:, : LONGEST + 1].reshape(-1, 2).T
    is_telling = (highs > lows) & (highs - lows <= COMMON)
    lows, highs = lows[is_telling], highs[is_telling]
    places = np.sort(
        corpus.source_suffixes[ranges(lows, highs)].astype(np.int64) << 32
        | np.repeat(highs - lows, highs - lows)
    )
    pairs, owners = np.unique(source.owners(places >> 32), return_inverse=True)
    votes = np.bincount(owners, np.log(len(source.words) / (places & 0xFFFFFFFF)))
    lengths = source.starts[pairs + 1] - source.starts[pairs]
    pairs = pairs[np.argsort(votes / (lengths + len(words)), kind="stable")[::-1][:CANDIDATES]]
    similarities = np.array(
        [
            Levenshtein.normalized_similarity(words, source.sentence(p).tolist())
            for p in pairs.tolist()
        ]
    )
    best = np.argsort(-similarities, kind="stable")[:NEAREST]
    return Nearest(pairs[best], similarities[best])
