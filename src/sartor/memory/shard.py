"""A piece of the inverted index. It never changes: pieces are added, merged and rebuilt."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sartor.memory.terms import Texts

FREQUENT = 64  # words that get a bit in each text's mask instead of a list of texts
SMALL = 4096  # texts; among so few, even a rare word may be one of the most frequent

Terms = NDArray[np.uint32]
Indices = NDArray[np.integer]


@dataclass(frozen=True)
class Shard:
    # One entry a text:
    pair_ids: NDArray[np.int64]
    origins: NDArray[np.int32]
    lengths: NDArray[np.int32]
    distinct: NDArray[np.int32]  # how many different words it has
    masks: NDArray[np.uint64]  # which of the frequent words it has
    # One entry a word of the vocabulary, in ascending order:
    vocabulary: Terms
    counts: NDArray[np.int32]  # how many texts have it
    bits: NDArray[np.uint64]  # its bit in a mask, or 0
    # End to end:
    terms: Terms  # the words of each text
    postings: NDArray[np.int32]  # the texts that have each word, but for the frequent words

    @staticmethod
    def build(pair_ids: NDArray[np.int64], origins: NDArray[np.int32], texts: Texts) -> "Shard":
        owners = np.repeat(np.arange(len(pair_ids), dtype=np.uint64), texts.lengths)
        entries, _ = count_runs(np.sort(texts.terms.astype(np.uint64) << 32 | owners))
        text_ids = (entries & 0xFFFFFFFF).astype(np.int32)
        vocabulary, counts = count_runs((entries >> 32).astype(np.uint32))

        bits = np.zeros(len(vocabulary), dtype=np.uint64)
        masks = np.zeros(len(pair_ids), dtype=np.uint64)
        ends = np.cumsum(counts)
        for bit, word in enumerate(np.argsort(-counts, kind="stable")[:FREQUENT]):
            bits[word] = 1 << bit
            masks[text_ids[ends[word] - counts[word] : ends[word]]] |= bits[word]
        distinct = np.bincount(text_ids, minlength=len(pair_ids)).astype(np.int32)
        postings = text_ids[np.repeat(bits == 0, counts)]
        by_text = pair_ids, origins, texts.lengths, distinct, masks
        return Shard(*by_text, vocabulary, counts, bits, texts.terms, postings)

    @staticmethod
    def merge(shards: Sequence["Shard"]) -> "Shard":
        columns = ((s.pair_ids, s.origins, s.terms, s.lengths) for s in shards)
        pair_ids, origins, terms, lengths = map(np.concatenate, zip(*columns, strict=True))
        return Shard.build(pair_ids, origins, Texts(terms, lengths))

    def only(self, kept: NDArray[np.bool_]) -> "Shard":
        texts = Texts(self.terms[np.repeat(kept, self.lengths)], self.lengths[kept])
        return Shard.build(self.pair_ids[kept], self.origins[kept], texts)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        for field in fields(self):
            np.save(buffer, getattr(self, field.name))
        return buffer.getvalue()

    @staticmethod
    def from_bytes(data: bytes) -> "Shard":
        buffer = io.BytesIO(data)
        return Shard(*(np.load(buffer) for _ in fields(Shard)))

    def __len__(self) -> int:
        return len(self.pair_ids)

    def look_up(self, terms: Terms) -> tuple[Indices, NDArray[np.bool_]]:
        """The place in the vocabulary of each term that is there, and which those are."""
        places = np.searchsorted(self.vocabulary, terms)
        known = places < len(self.vocabulary)
        known[known] = self.vocabulary[places[known]] == terms[known]
        return places[known], known

    def unlisted(self, words: Indices) -> NDArray[np.uint64]:
        """The bit of each word that is too frequent to have postings, or else 0."""
        return self.bits[words] * np.uint64(len(self) > SMALL)

    def postings_of(self, word: int) -> NDArray[np.int32]:
        """The texts that have a word, by its place in the vocabulary, unless it is `unlisted`."""
        if len(self) <= SMALL and self.bits[word]:
            return np.flatnonzero(self.masks & self.bits[word]).astype(np.int32)
        return self.postings[self._posting_starts[word] : self._posting_starts[word + 1]]

    def identical(self, terms: Terms) -> Indices:
        """The texts that have just these words, in this order."""
        places, known = self.look_up(terms)
        if not len(terms) or not known.all():
            return places[:0]
        rarest = places[self.counts[places].argmin()]
        bit = self.bits[rarest]
        texts = np.flatnonzero(self.masks & bit) if bit else self.postings_of(rarest)
        texts = texts[self.lengths[texts] == len(terms)]
        found: Indices = texts[(self.texts(texts).terms.reshape(-1, len(terms)) == terms).all(1)]
        return found

    def texts(self, chosen: Indices) -> Texts:
        lengths = self.lengths[chosen]
        shifts = np.repeat(self._text_starts[chosen] - (np.cumsum(lengths) - lengths), lengths)
        return Texts(self.terms[shifts + np.arange(len(shifts))], lengths)

    @cached_property
    def _posting_starts(self) -> Indices:
        return np.concatenate([[0], np.cumsum(self.counts * (self.bits == 0))])

    @cached_property
    def _text_starts(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths


def count_runs(ordered: NDArray[np.integer]) -> tuple[NDArray, NDArray[np.int32]]:  # type: ignore[type-arg]
    """The different values of a sorted array, and how often each occurs."""
    is_edge = np.ones(len(ordered) + 1, dtype=bool)
    is_edge[1:-1] = ordered[1:] != ordered[:-1]
    edges = np.flatnonzero(is_edge)
    return ordered[edges[:-1]], np.diff(edges).astype(np.int32)
