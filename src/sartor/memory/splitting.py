"""Keeps apart the pairs that a model learns from and those that it is tested on."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from sartor.memory.terms import bare_words
from sartor.text.inline.masking import Pair

Fingerprints = NDArray[np.int64]
NONE_SEEN: Fingerprints = np.empty(0, np.int64)
HELD_OUT_WORDS = range(4, 51)  # in a source


def fingerprints_of(pairs: Iterable[Pair]) -> Fingerprints:
    digests = (blake2b("\0".join(pair).encode(), digest_size=8).digest() for pair in pairs)
    return np.frombuffer(b"".join(digests), "<i8")


def unseen(pairs: Sequence[Pair], seen: Fingerprints) -> list[Pair]:
    own = fingerprints_of(pairs)
    flags = np.isin(own, seen[np.isin(seen, own)]).tolist()  # for a few pairs, this sorts nothing
    return [pair for pair, is_seen in zip(pairs, flags, strict=True) if not is_seen]


def without_repeats(pairs: Iterable[Pair]) -> list[Pair]:
    """Each where it last occurs."""
    return list(dict.fromkeys(reversed(list(pairs))))[::-1]


def draw(pairs: Sequence[Pair], count: float, seed: int) -> Iterator[Pair]:
    """Up to so many at random, to hold out."""
    order = np.random.default_rng(seed).permutation(len(pairs))
    return islice(eligible((pairs[index] for index in order), HELD_OUT_WORDS), int(count))


def eligible(pairs: Iterable[Pair], lengths: range) -> Iterator[Pair]:
    """For holding out: the first pair of each source that has so many words."""
    taken: set[tuple[str, ...]] = set()
    for pair in pairs:
        if len(words := bare_words(pair.source)) in lengths and words not in taken:
            taken.add(words)
            yield pair


def apart_from(pairs: Sequence[Pair], held_out: Iterable[Pair]) -> list[int]:
    """The places of the pairs that have none of those sources, in any case or punctuation."""
    sources = {bare_words(pair.source) for pair in held_out}
    return [
        n for n, pair in enumerate(pairs) if not sources or bare_words(pair.source) not in sources
    ]
