"""Finds a word or phrase in any of its forms, and makes those forms."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import regex

from sartor.text.terms.paradigms import Paradigms, Rules
from sartor.text.words import Span, is_unspaced, words

MIN_STEM = 4  # letters; a shorter one would be found in too many words
SHORT_TERM = 5

_GUESSED_ENDING = r"(?<=.{4})(?:[aeiouyаеиоуыэюяй]{1,2}|[sь]|um|us)$"
_LEMMA_ENDINGS = ("", *"a e o y z l m al um ón ão".split())  # that plurals lose
_LETTERS = r"[\p{L}\p{M}]"


class Occurrence(NamedTuple):
    span: Span  # with its ending
    word: Span  # which is more in a compound


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = unicodedata.normalize("NFD", chr(code)) if code < 0x500 else chr(code)
        self[code] = "'" if letter == "’" else letter[0].lower()[0]
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """At its own length, without case and accents, since `Haus` becomes `Häuser`."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)


def is_noun(word: str, paradigms: Paradigms) -> bool:
    """Whether its spelling says so."""
    return paradigms.capitalises_nouns and word[:1].isupper()


def may_be_verb(word: str, paradigms: Paradigms) -> bool:
    """Or a German adjective. An ending of one letter says too little."""
    if paradigms.capitalises_nouns:
        return not is_noun(word, paradigms)
    return word.endswith(tuple(each for each in paradigms.verbal.split() if each[1:]))


def endings_of(word: str, paradigms: Paradigms) -> list[str]:
    """Those that it may take, the longest first."""
    nominal, verbal = (paradigms.nominal or "").split(), paradigms.verbal.split()
    is_verb = may_be_verb(word, paradigms)
    is_only_verb = is_verb and paradigms.capitalises_nouns
    endings = nominal * (not is_only_verb) + verbal * is_verb
    return sorted(dict.fromkeys(endings), key=len, reverse=True)


def stems(word: str, paradigms: Paradigms) -> list[str]:
    """The word less each ending that it may have, the shortest first."""
    if paradigms.nominal is None:
        return [regex.sub(_GUESSED_ENDING, "", word)]
    cut = (word.removesuffix(ending) for ending in endings_of(word, paradigms))
    return [*(stem for stem in cut if MIN_STEM <= len(stem) < len(word)), word]


def occurrences(
    phrase: str, text: str, paradigms: Paradigms, is_word: Callable[[str], bool] | None = None
) -> list[Occurrence]:
    """In a translation: with any ending, and in compounds where the language has them.

    A short term is in many a word by chance, as `Rolle` in `Kontrolle`. So a compound's other part
    must be long, or be known to `is_word`. Without that, four letters will do.
    """

    def is_part(part: str) -> bool:
        is_short = 0 < len(part) < 5 and len(phrase) <= SHORT_TERM
        return not is_short or (is_word(part) if is_word else len(part) >= MIN_STEM)

    found = [
        Occurrence(each.span("form"), each.span())
        for each in _pattern(phrase, paradigms).finditer(fold(text))
    ]
    return [
        Occurrence(span, word)
        for span, word in found
        if (text[word[0]].isupper() or not is_noun(phrase, paradigms))
        and is_part(text[word[0] : span[0]])
        and is_part(text[span[1] : word[1]])
    ]


@lru_cache(4096)
def _pattern(phrase: str, paradigms: Paradigms) -> "regex.Pattern[str]":
    own = [word for word in words(phrase) if word != "-"]
    if is_unspaced(phrase) or not own:
        return regex.compile(f"(?P<form>{regex.escape(fold(phrase))})")
    form = r"[\s-]*".join(_inflected(word, paradigms) for word in own)
    if not paradigms.linking or (paradigms.capitalises_nouns and not is_noun(own[-1], paradigms)):
        prefix = f"(?:{paradigms.participle[0]})?"
        return regex.compile(rf"(?<!{_LETTERS})(?P<form>{prefix}{form})(?!{_LETTERS})")
    linked = "|".join(regex.escape(fold(each)) for each in rewritten(phrase, paradigms.linking))
    either = rf"(?P<form>{form})(?!{_LETTERS})|(?P<form>{linked}){_LETTERS}{{3,}}"
    return regex.compile(rf"(?<!{_LETTERS})(?:{_LETTERS}{{2,}}?)??(?:{either})")


def _inflected(word: str, paradigms: Paradigms) -> str:
    if len(word) < 3 or not word.isalpha():
        return regex.escape(fold(word))
    if is_noun(word, paradigms):  # its forms are known, and `Spalt` is none of `Spalte`
        nouns = [word, *[word[:-1], word[:-2]] * word.endswith("en")]
        forms = {f for n in nouns for c in paradigms.cells for f in declined(n, c, paradigms)}
        return f"(?:{'|'.join(sorted(map(fold, forms | {word + 's', word + 'en'})))})"
    stem = "|".join(map(fold, reversed(stems(word, paradigms))))
    if paradigms.nominal is None:
        return f"(?:{stem}){_LETTERS}{{0,4}}"
    return f"(?:{stem})(?:{'|'.join(map(fold, endings_of(word, paradigms)))})?"


def rewritten(word: str, rules: Rules) -> list[str]:
    for pattern, replacements in rules:
        if found := regex.search(pattern, word):
            forms = (word[: found.start()] + found.expand(each) for each in replacements.split("|"))
            return [unicodedata.normalize("NFC", form) for form in forms]
    return [word]


@lru_cache(1 << 14)
def declined(noun: str, cell: str, paradigms: Paradigms) -> list[str]:
    """What one word may be in that cell, the likeliest first."""
    forms = [noun]
    for rules in _rules_for(cell, paradigms):
        forms = [each for form in forms for each in rewritten(form, rules)]
    return list(dict.fromkeys(forms))


@cache
def _rules_for(cell: str, paradigms: Paradigms) -> list[Rules]:
    return [rules for cells, rules in paradigms.inflections if regex.search(cells, cell)]


def lemmas(form: str, cells: Sequence[str], paradigms: Paradigms) -> list[str]:
    """The nouns that have this form in one of the cells, the likeliest first."""
    plain = {form, form[0] + fold(form[1:])} if paradigms.capitalises_nouns else {form}
    costs: dict[str, tuple[float, int]] = {}
    for stem, cut, ending in product(plain, range(4), _LEMMA_ENDINGS):
        lemma = stem[: len(stem) - cut] + ending
        for cell in cells if len(lemma) > 2 else ():
            if form in (forms := declined(lemma, cell, paradigms)):
                cost: float = forms.index(form)
                cost += 2 * (not cell.startswith(likely_gender(lemma, paradigms)))
                cost += (lemma == form) == ("pl" in cell)
                cost += ("dat" in cell) / 4  # its `n` would fit too many
                costs[lemma] = min(costs.get(lemma, (9, 0)), (cost + bool(ending) / 2, len(lemma)))
    return sorted(costs, key=lambda lemma: (costs[lemma], lemma))


def likely_gender(noun: str, paradigms: Paradigms) -> str:
    """That which its ending suggests."""
    return next((gender for ending, gender in paradigms.genders if regex.search(ending, noun)), "")
