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


def project(tags: Sequence[Tag], source: str, translation: str, links: Links) -> list[str | Tag]:
    """The translation in pieces, with every tag once and nested as it was."""
    if not tags:
        return [translation]
    words = word_spans(translation)
    weights = _weights(source, words, links)
    pieces: list[str | Tag] = []
    done = 0
    for tag, boundary, leans_left in _place(_tree(tags).children, weights, 0, len(words)):
        if boundary and (leans_left or boundary == len(words)):
            at = words[boundary - 1][1]
        else:
            at = words[boundary][0] if words else 0
        pieces += translation[done:at], tag
        done = max(done, at)
    return [*pieces, translation[done:]]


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
    origins = word_spans(source)
    by_character = np.zeros((len(words), len(source) + 1))
    if not words or not origins:
        return by_character
    linked = np.full((len(words), len(origins)), 1e-9)
    for link in links:
        linked[_word_at(words, link.target), _word_at(origins, link.source)] += link.weight
    belonging = linked / linked.sum(axis=1, keepdims=True) * linked / linked.max(axis=0)
    for column, (start, end) in zip(belonging.T, origins, strict=True):
        by_character[:, start:end] = column[:, None] / (end - start)
    return by_character


def _word_at(words: list[Span], span: Span) -> int:
    """By the span's end, since a model's pieces begin with the space before them."""
    return min(bisect_left(words, span[1], key=lambda word: word[1]), len(words) - 1)


def _place(
    elements: list[_Element], weights: NDArray[np.float64], first: int, stop: int
) -> Iterator[tuple[Tag, int, bool]]:
    """The tags in order, each with the word it precedes, and if it clings to the one before."""
    gains = [_share(element, weights) - THRESHOLD for element in elements]
    spans: dict[int, Span] = {}
    # Those tied to an end of the sentence choose first, then the surest.
    for index in sorted(
        range(len(elements)),
        key=lambda i: (
            bool(elements[i].opener and elements[i].closer),
            -gains[i][first:stop].max(initial=-1),
        ),
    ):
        spans[index] = _best_span(elements[index], gains[index], first, stop, list(spans.values()))
    for index in sorted(spans, key=lambda index: (spans[index], index)):
        element, (start, end) = elements[index], spans[index]
        if element.opener:
            yield element.opener, start, False
        yield from _place(element.children, weights, start, end)
        if element.closer:
            yield element.closer, end, True


def _share(element: _Element, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each target word, how much of it stems from the text inside the element."""
    start = element.opener.offset if element.opener else 0
    end = element.closer.offset if element.closer else weights.shape[1]
    if start == end:  # an empty element, such as an anchor, goes by the word after it
        end = start + 2
    return np.asarray(weights[:, start:end].sum(axis=1))


def _best_span(
    element: _Element, gains: NDArray[np.float64], first: int, stop: int, taken: list[Span]
) -> Span:
    """The run of free words with the highest total gain. It is empty only if no word is free."""
    is_free = np.ones(len(gains) + 1, dtype=bool)
    for start, end in taken:
        is_free[start:end] = False
    is_empty = element.opener and element.closer and element.opener.offset == element.closer.offset
    edge = first if element.opener is None else stop
    if taken and element.opener and element.closer:
        edge = min(end for _, end in taken)
    best, best_total = (edge, edge), -np.inf
    for start in range(first, stop) if element.opener else [first]:
        total = 0.0
        for end in range(start + 1, stop + 1):
            if not is_free[end - 1] or any(start < at < end for at, _ in taken):
                break
            total += gains[end - 1]
            if total > best_total and (element.closer or end == stop):
                best, best_total = (start, start if is_empty else end), total
    return best
