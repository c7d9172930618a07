"""Puts paired tags around the words of a translation that stand for the words they enclosed."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sartor.text.words import Span, word_spans

THRESHOLD = 0.25  # a word at the edge of a span goes inside if it belongs there this much


class Link(NamedTuple):
    """How strongly a stretch of the translation stems from a stretch of the source."""

    source: Span
    target: Span
    weight: float


Links = Sequence[Link]


class Tag(NamedTuple):
    text: str
    opens: bool
    offset: int  # in the source without its tags


@dataclass
class _Element:
    """A pair of tags. One is missing where the pair runs on into another sentence."""

    opener: Tag | None = None
    closer: Tag | None = None
    children: list["_Element"] = field(default_factory=list)

    @property
    def is_point(self) -> bool:
        """An empty pair, such as an anchor or the mark of a footnote."""
        return bool(self.opener and self.closer and self.opener.offset == self.closer.offset)

    def follows_word(self, source: str) -> bool:
        return bool(self.opener and source[: self.opener.offset][-1:].strip())

    def extent(self, source: str) -> Span:
        """The source text that it goes with. For a point, that is a neighbouring character."""
        start = self.opener.offset if self.opener else 0
        if self.is_point:
            return (start - 1, start) if self.follows_word(source) else (start, start + 2)
        return start, self.closer.offset if self.closer else len(source)


def project(tags: Sequence[Tag], source: str, translation: str, links: Links) -> list[str | Tag]:
    """The translation in pieces, with every tag once and nested as it was."""
    if not tags:
        return [translation]
    words = word_spans(translation)
    weights = _weights(source, words, links)
    pieces: list[str | Tag] = []
    done = 0
    for tag, boundary, leans_left in _place(_tree(tags).children, weights, source, 0, len(words)):
        if boundary and (leans_left or boundary == len(words)):
            at = words[boundary - 1][1]
        else:
            at = words[boundary][0] if words else 0
        pieces += translation[done:at], tag
        done = max(done, at)
    return [*pieces, translation[done:]]


def diagonal(source: str, translation: str) -> Links:
    """For an engine that gives no alignment: each word stems from the one as far along."""
    source_words, words = word_spans(source), word_spans(translation)
    return [
        Link(source_words[n * len(source_words) // len(words)], span, 1.0)
        for n, span in enumerate(words)
        if source_words
    ]


def _tree(tags: Sequence[Tag]) -> _Element:
    path = [_Element()]
    for tag in tags:
        if tag.opens:
            path[-1].children.append(element := _Element(opener=tag))
            path.append(element)
        elif len(path) > 1:
            path.pop().closer = tag
        else:
            path[0].children = [_Element(closer=tag, children=path[0].children)]
    return path[0]


def _weights(source: str, words: list[Span], links: Links) -> NDArray[np.float64]:
    """How much each target word belongs to each source character, from 0 to 1 for a whole word.

    It is the share of the word's links that go there, discounted where another word has the
    stronger claim: a preposition that translates nothing then stays outside the tags.
    """
    source_words = word_spans(source)
    by_character = np.zeros((len(words), len(source) + 1))
    if not words or not source_words:
        return by_character
    linked = np.full((len(words), len(source_words)), 1e-9)
    for link in links:
        linked[_word_at(words, link.target), _word_at(source_words, link.source)] += link.weight
    belonging = linked / linked.sum(axis=1, keepdims=True) * linked / linked.max(axis=0)
    for column, (start, end) in zip(belonging.T, source_words, strict=True):
        by_character[:, start:end] = column[:, None] / (end - start)
    return by_character


def _word_at(words: list[Span], span: Span) -> int:
    """By the span's end, since a model's pieces begin with the space before them."""
    return min(bisect_left(words, span[1], key=lambda word: word[1]), len(words) - 1)


def _place(
    elements: list[_Element], weights: NDArray[np.float64], source: str, first: int, stop: int
) -> Iterator[tuple[Tag, int, bool]]:
    """The tags in order, each with the word it precedes, and if it clings to the one before."""
    shares = [weights[:, slice(*element.extent(source))].sum(axis=1) for element in elements]

    def precedence(index: int) -> tuple[bool, bool, float]:
        """Those tied to an end of the sentence choose first, then the surest, and points last."""
        element = elements[index]
        return (
            element.is_point,
            bool(element.opener and element.closer),
            -shares[index][first:stop].max(initial=0),
        )

    spans: dict[int, Span] = {}
    for index in sorted(range(len(elements)), key=precedence):
        element, taken = elements[index], list(spans.values())
        if element.is_point:
            word = first + int(shares[index][first:stop].argmax()) if stop > first else first
            at = min(word + element.follows_word(source), stop)
            at = next((end for start, end in taken if start < at < end), at)
            spans[index] = at, at
        else:
            spans[index] = _best_span(element, shares[index] - THRESHOLD, first, stop, taken)
    for index in sorted(spans, key=lambda index: (spans[index], index)):
        element, (start, end) = elements[index], spans[index]
        if element.opener:
            yield element.opener, start, element.is_point and element.follows_word(source)
        yield from _place(element.children, weights, source, start, end)
        if element.closer:
            yield element.closer, end, True


def _best_span(
    element: _Element, gains: NDArray[np.float64], first: int, stop: int, taken: list[Span]
) -> Span:
    """The run of free words with the highest total gain. It is empty only if no word is free."""
    is_free = np.ones(len(gains), dtype=bool)
    for start, end in taken:
        is_free[start:end] = False
    edge = first if element.opener is None else stop
    if taken and element.opener and element.closer:
        edge = min(end for _, end in taken)
    best, best_total = (edge, edge), -np.inf
    for start in range(first, stop) if element.opener else [first]:
        total = 0.0
        for end in range(start + 1, stop + 1):
            if not is_free[end - 1]:
                break
            total += gains[end - 1]
            if total > best_total and (element.closer or end == stop):
                best, best_total = (start, end), total
    return best
