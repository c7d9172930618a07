"""Turns a sentence's neighbours into the examples that its model is tuned on."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from sartor.memory.coverage import Coverage
from sartor.memory.matches import Match, Neighbours
from sartor.text.casing import Truecaser, count_forms, has_lost_its_case
from sartor.text.inline.masking import MASK_TOKEN, Finder, Masked, Pair, mask_pair
from sartor.text.segmentation import MAX_SENTENCE_SIZE
from sartor.text.words import size

EXAMPLES = 6  # at most
MIN_COVERAGE = 0.14  # a further example must add this share of the sentence's phrases
# Below both of these, the sentence is from another field, and tuning would only do harm.
MIN_SIMILARITY, MIN_FAMILIARITY = 0.35, 0.38

_TOKEN = regex.compile(r"[0-9]+|\p{L}+[0-9]*|\S")


class Example(NamedTuple):
    source: str
    target: str
    similarity: float
    uncased: tuple[str, ...] = ()  # the target's words that were in all caps, and are in lower case


def select_matches(
    neighbours: Neighbours,
    count: int = EXAMPLES,
    min_coverage: float = MIN_COVERAGE,
    is_sound: Callable[[Match], bool] = lambda match: True,
) -> list[Match]:
    """The pairs worth learning from, the most useful first."""
    chosen: list[Match] = []
    if coverage := _coverage_if_related(neighbours):
        for match, added in islice(coverage.matches(is_sound), 2 * count + 2):
            if len(chosen) == count or (chosen and added < min_coverage):
                break
            if is_learnable(match):
                chosen.append(match)
    return chosen


def is_related(neighbours: Neighbours) -> bool:
    return _coverage_if_related(neighbours) is not None


def is_learnable(match: Match) -> bool:
    return max(size(match.source), size(match.target) // 2) <= 1.5 * MAX_SENTENCE_SIZE


def _coverage_if_related(neighbours: Neighbours) -> Coverage | None:
    if not neighbours.candidates.pair_ids:
        return None
    coverage, similarity = Coverage(neighbours), neighbours.candidates.similarities[0]
    is_foreign = similarity < MIN_SIMILARITY and coverage.familiarity < MIN_FAMILIARITY
    return None if is_foreign else coverage


def as_examples(
    matches: Sequence[Match],
    sentence: Masked,
    finders: Sequence[Finder],
    related: Callable[[str], Sequence[Match]],
) -> list[Example]:
    """The sentence was masked with `finders`. A pair in all caps takes its case from `related`."""
    examples = []
    for match in matches:
        if pair := mask_pair(Pair(match.source, match.target), finders):
            example = Example(*with_numbers_of(sentence.text, pair), match.similarity)
            if has_lost_its_case(match.target, pair.target) and not sentence.is_all_caps:
                example = _truecased(example, sentence.text, [*matches, *related(match.source)])
            examples.append(example)
    return examples


def _truecased(example: Example, text: str, others: Sequence[Match]) -> Example:
    own = count_forms([text])  # its names and acronyms may be in the target too
    source, target = Truecaser(own), Truecaser(count_forms(each.target for each in others) + own)
    return Example(
        source.truecase(example.source),
        target.truecase(example.target),
        example.similarity,
        target.unknown(example.target),
    )


def with_numbers_of(text: str, pair: Pair) -> Pair:
    """Where the pair has another number than `text` in the same place, give it that of `text`.

    The model then learns nothing that it would have to be kept from repeating.
    """
    old, new = _TOKEN.findall(pair.source), _TOKEN.findall(text)
    written = _TOKEN.findall(pair.target)
    swaps = {}
    for edit in Levenshtein.editops(old, new):
        if edit.tag == "replace":
            before, after = old[edit.src_pos], new[edit.dest_pos]
            is_alike = all(map(str.isdigit, (before, after))) or all(
                map(MASK_TOKEN.fullmatch, (before, after))
            )
            if is_alike and old.count(before) == written.count(before) == 1:
                swaps[before] = after
    return Pair(*(_TOKEN.sub(lambda token: swaps.get(token[0], token[0]), side) for side in pair))
