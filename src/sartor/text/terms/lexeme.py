"""A word or phrase of the target language, with what its uses show of its grammar."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sartor.text.terms.agreement import NounPhrase
from sartor.text.terms.inflection import (
    declined,
    fold,
    is_noun,
    lemmas,
    likely_gender,
    may_be_verb,
    occurrences,
    rewritten,
    stems,
)
from sartor.text.terms.paradigms import Paradigms
from sartor.text.words import Span

UNLIKELY_GENDER = 2.0  # nats, for one that the noun's ending does not suggest
NOUNS = 0.2  # the share of its uses that must have a determiner, for a word to be one
AGREEMENT = 0.8  # a gender must fit nearly as many uses as the best one does


class Lexeme(NamedTuple):
    text: str
    genders: tuple[tuple[str, float], ...]  # those that it may have, each with a cost
    forms: frozenset[str]  # of its head, that have been seen
    is_noun: bool

    @staticmethod
    def of(text: str, uses: Iterable[str], paradigms: Paradigms) -> "Lexeme":
        """`uses` are texts that may have it."""
        head = head_of(text, paradigms)
        genders = list(dict.fromkeys(map(gender_of, paradigms.cells)))
        votes, forms, count, determined = Counter[str](), set[str](), 0, 0
        for use in uses:
            for found in occurrences(head, use, paradigms):
                if found.span[1] < found.word[1] or use.startswith("-", found.word[1]):
                    continue
                form, phrase = use[slice(*found.span)], NounPhrase(use, found.word, paradigms)
                forms.add(form.lower())
                count, determined = count + 1, determined + phrase.has_determiner
                cells = (paradigms.cells[cell] for cell in phrase.readings())
                votes.update({gender_of(c) for c in cells if _may_be(form, head, c, paradigms)})
        fitting = [g for g in genders if votes[g] >= AGREEMENT * max(votes.values(), default=0)]
        likely = likely_gender(head, paradigms)
        costs = [(gender, UNLIKELY_GENDER * (gender != likely)) for gender in fitting]
        if paradigms.capitalises_nouns or not paradigms.determiners:
            is_nominal = is_noun(head, paradigms)
        else:
            is_nominal = NOUNS * count <= determined if count else not may_be_verb(head, paradigms)
        return Lexeme(text, tuple(costs), frozenset(forms), is_nominal)


def citation_forms(
    text: str, span: Span, like: Lexeme | None, is_plural: bool | None, paradigms: Paradigms
) -> list[str]:
    """How a glossary may list what the text has there, the likeliest first.

    `like` is a synonym, which shows its part of speech and its letter case.
    """
    written = " ".join(text[slice(*span)].split())
    if like and text.isupper() and not like.text.isupper():
        written = written.lower()
    if like and not written[1:2].isupper() and " " not in written:
        first = written[0].upper() if like.text[0].isupper() else written[0].lower()
        is_its_own = not paradigms.capitalises_nouns and text[: span[0]].strip()[-1:].islower()
        written = written if is_its_own else first + written[1:]
    if like and not like.is_noun:
        ending = like.text.removeprefix(stems(like.text, paradigms)[0])
        stem = stems(written, paradigms)[0]
        prefix = paradigms.participle[0]
        stem = stem.removeprefix(prefix) if written.endswith("t") else stem
        return [stem + ending if paradigms.nominal else written]
    if text[span[1] : span[1] + 1].isalpha() and paradigms.linking:
        cuts = (written[:end] for end in (-2, -1, None))
        return [each for each in cuts if rewritten(each, paradigms.linking)[0] == written] or [
            written
        ]
    cells = [paradigms.cells[cell] for cell in NounPhrase(text, span, paradigms).readings()]
    cells = [cell for cell in cells if ("pl" in cell) == bool(is_plural)]
    head = head_of(written, paradigms)
    return [written.replace(head, lemma) for lemma in lemmas(head, cells, paradigms)] or [written]


def head_of(text: str, paradigms: Paradigms) -> str:
    return text.split()[0 if paradigms.is_head_first else -1]


def gender_of(cell: str) -> str:
    return cell.split(".")[0] if "." in cell else ""


def _may_be(form: str, noun: str, cell: str, paradigms: Paradigms) -> bool:
    return fold(form) in map(fold, declined(noun, cell, paradigms))
