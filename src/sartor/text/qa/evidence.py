"""Which words of a masked pair have a counterpart on its other side, as far as can be seen."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from sartor.text.inline.masking import Pair
from sartor.text.words import UNSPACED, Span, size

MIN_FOUND = 0.05  # the probability of a translation, for it to account for a word
SHORTFALL = 0.7  # the size of the target's spare words over the source's, if one is lost
FREQUENT, OPTIONAL = 20, 0.35  # uses and novelty of a word that often has no counterpart
STEM = 5  # letters that words of two languages share, if they are cognates

_WORD = regex.compile(rf"[{UNSPACED}]|[\w--[{UNSPACED}]]+", regex.VERSION1)


class WordEvidence(NamedTuple):
    """What a memory's word alignment says of one word."""

    span: Span
    novelty: float = 1.0  # the probability that a translation has none of the word's known ones
    found: float = 0.0  # the probability of the likeliest one that the other side has
    log_ratio: float = 0.0  # of the other side's translating it, against its being any text
    uses: float = 0.0  # in the memory
    usual: str = ""  # of a source word, the start of its usual translation


PairEvidence = Sequence[dict[int, WordEvidence]]  # for each side, by where a word starts


class Word(NamedTuple):
    text: str
    span: Span
    is_accounted: bool
    is_bare_copy: bool  # then only by being on both sides, which nothing shows to be usual
    is_optional: bool  # the memory often has no counterpart for it
    log_ratio: float


def accounted_words(
    pair: Pair, examples: Sequence[Pair], evidence: PairEvidence | None
) -> list[list[Word]]:
    """For each side, but for numbers, codes and the shortest words."""
    shown = [[stems_of(side) for side in example] for example in examples]
    found: list[list[Word]] = [[], []]
    for side, text in enumerate(pair):
        others, spelt = stems_of(pair[1 - side]), _WORD.findall(pair[1 - side])
        compounds = " ".join(each.lower()[3:] for each in spelt)  # less their first parts
        for word in _WORD.finditer(text):
            known = (evidence[side] if evidence else {}).get(word.start()) or WordEvidence(
                word.span()
            )
            is_optional = known.uses >= FREQUENT and known.novelty > OPTIONAL
            is_contracted = text.startswith("'t", word.end())  # negations have their own check
            if word[0].isalpha() and size(word[0]) > 2 and not is_contracted:
                stem = word[0].lower()[:STEM]
                is_shown = bool(_goes_with(stem, shown, side) & others)
                is_usual = known.found >= MIN_FOUND and known.log_ratio > 0
                is_usual |= bool(known.usual[3:]) and known.usual in compounds
                is_copy = word[0].islower() and word[0] in spelt
                is_bare_copy = is_copy and not (is_shown or (is_usual and known.uses))
                is_accounted = stem in others or is_usual or is_shown
                found[side].append(
                    Word(
                        word[0],
                        word.span(),
                        is_accounted,
                        is_bare_copy,
                        is_optional,
                        known.log_ratio,
                    )
                )
    return found


def lacking_words(source: list[Word], target: list[Word]) -> list[Word]:
    """The source's with no counterpart, the surest first, if the target has too few to spare."""
    lacking, spare = (
        [
            word
            for word in side
            if not (word.is_accounted or word.is_optional) and size(word.text) > 3
        ]
        for side in (source, target)
    )
    sizes = [sum(size(word.text) for word in side) for side in (lacking, spare)]
    is_short = sizes[1] < SHORTFALL * sizes[0]
    return sorted(lacking, key=lambda word: word.log_ratio) if is_short else []


def stems_of(text: str) -> set[str]:
    return {word[:STEM] for word in _WORD.findall(text.lower()) if size(word) > 2}


def _goes_with(stem: str, examples: list[list[set[str]]], side: int) -> set[str]:
    """The stems on the other side of just those examples that have it."""
    having = [each[1 - side] for each in examples if stem in each[side]]
    lacking = [each[1 - side] for each in examples if stem not in each[side]]
    return set.intersection(*having).difference(*lacking) if having else set()
