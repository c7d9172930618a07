"""Whether a sentence says "not": the one word whose loss a similar match most often hides."""

from collections.abc import Iterator, Sequence
from functools import cache

import regex

from sartor.text.languages import Language
from sartor.text.masking import Pair

# For each language: its plain negations, then other ways to say the same (unknown, fails, only).
_NEGATIONS = {
    "en": (
        r"(?:not|no)(?!\.|:? ?[(\d]| \w+ than| only| exceed)|non(?=-)"
        r"|never|cannot|none|nothing|nobody|neither|\w+n['’]t",
        r"without|nor|only|except|fail\w*|miss\w+|lack\w*|avoid\w*|prevent\w*|refus\w+|wrong|bad|off|too"
        r"|out|free|until|(?:un|non|dis|mis|ex)\w+|(?:in|im|il|ir|de)\w{4,}|\w+less|not?|prohibit\w*|forbid\w*",
    ),
    "de": (
        r"nicht|nichts|kein\w*|nie|niemals|niemand\w*|weder",
        r"nein|ohne|nur|erst|nirgend\w*|nicht\w+|un(?!d\b|ter|ser|s\b)\w+|\w+los\w{0,2}|\w+frei\w*|\w*fehl\w*"
        r"|verbot\w*|untersagt|falsch\w*|außer\w*|ausge\w+|vermeid\w*|kaum|\w*weiger\w*|in\w{5,}",
    ),
    "fr": (
        r"pas|jamais|aucune?|rien",
        r"ne|n(?=['’])|non|sans|ni|nul\w*|seul\w*|uniquement|i[nmlr]\w{4,}|dés\w+|échec|échou\w+|évit\w+|manqu\w+",
    ),
    "es": (
        r"no|nunca|jamás|ningun[oa]|ningún|nada|nadie",
        r"ni|sin|tampoco|s[oó]lo|i[nmlr]\w{4,}|des\w{4,}|fa[l]\w+|error",
    ),
    "it": (
        r"non|nessun\w*|niente",
        r"no|né|mai|senza|nulla|solo|i[nmlr]\w{4,}|dis\w{4,}|manc\w+|errore",
    ),
    "pt": (
        r"não|nunca|jamais|nenhuma?|nada|ninguém",
        r"nem|sem|só|apenas|i[nmlr]\w{4,}|des\w{4,}|fal[ht]\w+|erro",
    ),
    "nl": (
        r"niet|niets|geen|nooit|niemand",
        r"nee|noch|zonder|alleen|on\w{4,}|mis\w{3,}|\w+lo(?:os|ze)",
    ),
    "ro": (
        r"nu|nici\w*|nimic|nimeni",
        r"fără|doar|numai|n(?=-)|ne\w{4,}|i[nm]\w{4,}|eșu\w+|lips\w+",
    ),
    "pl": (r"nie|nigdy|żad\w+", r"nie\w+|bez\w*|brak\w*|ani|nic|nikt|tylko|błąd"),
    "ru": (r"не|нет|нельзя|никогда", r"н[еи]\w*|бе[зс]\w*|только|отсутств\w+|ошибк\w+|запре\w+"),
    "zh": (
        r".*(?:不[能要得会是]|没有|无法|请勿).*",
        r".*[不没沒无無未非否勿别別禁仅僅只缺失错錯].*",
    ),
}


def negation_faults(
    pair: Pair, examples: Sequence[Pair], languages: tuple[Language, Language]
) -> Iterator[str]:
    """None for a language whose negations are not listed."""
    if not all(language.code in _NEGATIONS for language in languages):
        return
    plain, loose = (_negations(pair, languages, loosely=each) for each in (False, True))
    if plain[0] and not plain[1]:
        # What also translates a source with no negation is no sign of one: `only` for `must be`.
        others = (_negations(example, languages, loosely=True) for example in examples)
        idle = {word for here, there in others if not here for word in there}
        if idle.issuperset(loose[1]):
            yield "a negation may be lost"
    if plain[1] and not loose[0]:
        yield "a negation may be added"


def has_as_many_negations(pair: Pair, languages: tuple[Language, Language]) -> bool:
    if not all(language.code in _NEGATIONS for language in languages):
        return True
    here, there = _negations(pair, languages, loosely=False)
    return len(here) == len(there)


def _negations(
    pair: Pair, languages: tuple[Language, Language], *, loosely: bool
) -> list[list[str]]:
    return [
        _pattern(language.code, loosely).findall(text.lower())
        for text, language in zip(pair, languages, strict=True)
    ]


@cache
def _pattern(code: str, loosely: bool) -> "regex.Pattern[str]":
    plain, other = _NEGATIONS[code]
    return regex.compile(
        rf"\b(?:{plain}|{other})\b" if loosely else rf"\b(?:{plain})\b", regex.IGNORECASE
    )
