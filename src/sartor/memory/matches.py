"""From the index's candidates to pairs, and which of several translations of one source wins."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice

from rapidfuzz.distance import Levenshtein

from sartor.formats.corpora.units import as_datetime
from sartor.memory.retrieval import OTHER, Candidates
from sartor.memory.store import Record, Store
from sartor.memory.terms import bare_words, index_words
from sartor.text.inline.exact import exact_key
from sartor.text.languages import Language, Languages

ALMOST = 0.99  # the same words, but in another case, with other tags, or for another region


@dataclass(frozen=True)
class Match:
    source: str
    target: str
    similarity: float  # 1 only for an exact match
    origin: str = ""
    context: str = ""
    date: datetime | None = None
    languages: tuple[str, str] = ("", "")  # its own, with their regions


def as_match(record: Record, similarity: float) -> Match:
    date = None if record.date is None else as_datetime(record.date)
    languages = record.source_language, record.target_language
    return Match(
        record.source, record.target, similarity, record.origin, record.context, date, languages
    )


def as_record(match: Match) -> Record:
    """With all that tells it from other pairs."""
    return Record(*match.languages, match.source, match.target, match.origin, match.context)


def similarity_of(text: str, source: str) -> float:
    """What the index would give, for a pair that was found without it."""
    similarity = Levenshtein.normalized_similarity(index_words(text), index_words(source))
    return similarity if exact_key(text) == exact_key(source) else min(similarity, ALMOST)


@dataclass
class Neighbours:
    """The pairs near one text. They are read from their stores only when asked for."""

    text: str
    context: str
    candidates: Candidates
    stores: list[Store]  # one for each scope of the candidates
    languages: Languages

    def best(self, limit: int) -> list[Match]:
        return list(islice(self._distinct_matches(), limit))

    def matches_like(self, index: int) -> list[Match]:
        """The pairs whose source has the words of that candidate, the one to follow first."""
        ranked = []
        for store, record in self._records(self._twins[self.candidates.fingerprints[index]]):
            is_for_region = Language.parse(record.target_language) == self.languages[1]
            similarity = self.candidates.similarities[index]
            if similarity == 1 and not (
                is_for_region and exact_key(record.source) == exact_key(self.text)
            ):
                similarity = ALMOST
            rank = (
                similarity,
                is_for_region,
                -self.stores.index(store),
                bool(self.context) and record.context == self.context,
                record.source == self.text,
                (record.date is not None, record.date or 0),
                record.id,
            )
            ranked.append((rank, as_match(record, similarity)))
        return [match for _, match in sorted(ranked, key=lambda each: each[0], reverse=True)]

    def distinct(self) -> list[int]:
        """One candidate for each sequence of words, the most similar first."""
        return [twins[0] for twins in self._twins.values()]

    def duplicates(self) -> dict[tuple[Store, int], Record]:
        """By id, the pairs whose source is the text, whatever its case and punctuation."""
        words = bare_words(self.text)
        near = [
            index
            for index, spelling in enumerate(self.candidates.spellings)
            if len(spelling.replace(OTHER, "")) >= len(words)
        ]
        found = self._records(near)
        return {(store, r.id): r for store, r in found if bare_words(r.source) == words}

    def _distinct_matches(self) -> Iterator[Match]:
        for index in self.distinct():
            matches = self.matches_like(index)
            firsts = {(match.source, match.target): match for match in reversed(matches)}
            yield from (match for match in matches if firsts[match.source, match.target] is match)

    @cached_property
    def _twins(self) -> dict[int, list[int]]:
        twins: dict[int, list[int]] = {}
        for index, fingerprint in enumerate(self.candidates.fingerprints):
            twins.setdefault(fingerprint, []).append(index)
        return twins

    def _records(self, indices: list[int]) -> Iterator[tuple[Store, Record]]:
        ids: dict[Store, list[int]] = {}
        for index in indices:
            store = self.stores[self.candidates.scopes[index]]
            ids.setdefault(store, []).append(self.candidates.pair_ids[index])
        for store, pair_ids in ids.items():
            for record in store.records(pair_ids):
                yield store, record.towards(*self.languages)
