"""How often a sentence says "not": the one word whose loss a similar match most often hides."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import regex

from sartor.text.inline.masking import Pair
from sartor.text.languages import Language, Languages


class _Patterns(NamedTuple):
    clausal: str  # negates a clause
    lexical: str  # surely negates a word, and so must be translated by a negation of its own
    possible: str  # other ways to say the same (unknown, fails, only), which may also mean nothing
    concord: str = "(?!)"  # is part of another negation, if there is one: `no … nada`


_NEGATIONS = {
    "en": _Patterns(
        r"(?:not|no)(?![.-]|:? ?[(\d]| \w+ than| only| exceed)"
        r"|never|cannot|none|nothing|nobody|neither|\w+n['’]t",
        r"non(?=-)|non(?!e|ce)\w{4,}|without|un(?!i|der)\w{2,}(?:ed|able|ible)|unknown|unable"
        r"|invalid|incomplete|incompatible|incorrect|inactive|impossible|illegal",
        r"nor|only|except|fail\w*|miss\w+|lack\w*|avoid\w*|prevent\w*|refus\w+|wrong|bad|off|too"
        r"|out|free|until|(?:un|non|dis|mis|ex)\w+|(?:in|im|il|ir|de)\w{4,}|\w+less|not?"
        r"|prohibit\w*|forbid\w*",
    ),
    "de": _Patterns(
        r"nicht(?!-| nur)|nichts|kein\w*|nie|niemals|niemand\w*|weder",
        r"nicht(?=-)|nicht\w{3,}|ohne|un(?:gültig|bekannt|zulässig|möglich|vollständig)\w*",
        r"nein|nur|erst|nirgend\w*|nicht|un(?!d\b|ter|ser|s\b)\w+|\w+los\w{0,2}|\w+frei\w*"
        r"|\w*fehl\w*|verbot\w*|untersagt|falsch\w*|außer\w*|ausge\w+|vermeid\w*|kaum"
        r"|\w*weiger\w*|in\w{5,}|noch(?<=weder\b.*)",
    ),
    "fr": _Patterns(
        r"pas",
        r"non(?=[- ]\w)|sans|invalides?|inconnue?s?",
        r"(?:ne|n(?=['’]))(?![^,;:]*\b(?:pas|jamais|aucune?|rien)\b)|non|ni|nul\w*|seul\w*"
        r"|uniquement|i[nmlr]\w{4,}|dés\w+|échec|échou\w+|évit\w+|manqu\w+|absen\w+|ignor\w+",
        r"jamais|aucune?|rien",
    ),
    "es": _Patterns(
        r"no",
        r"sin|inválid[oa]s?|desconocid[oa]s?",
        r"ni|tampoco|s[oó]lo|i[nmlr]\w{4,}|des\w{4,}|fal\w+|error",
        r"nunca|jamás|ningun[oa]|ningún|nada|nadie",
    ),
    "it": _Patterns(
        r"non",
        r"senza",
        r"no|né|mai|nulla|solo|i[nmlr]\w{4,}|dis\w{4,}|manc\w+|errore",
        r"nessun\w*|niente",
    ),
    "pt": _Patterns(
        r"não(?!-)",
        r"não(?=-)|sem|inválid[oa]s?|desconhecid[oa]s?",
        r"nem|só|apenas|i[nmlr]\w{4,}|des\w{4,}|fal[ht]\w+|erro",
        r"nunca|jamais|nenhuma?|nada|ninguém",
    ),
    "nl": _Patterns(
        r"niet(?!-)|niets|geen|nooit|niemand",
        r"niet(?=-)|zonder|on(?:geldig|bekend)e?",
        r"nee|noch|alleen|on\w{4,}|mis\w{3,}|\w+lo(?:os|ze)",
    ),
    "ro": _Patterns(
        r"nu",
        r"non(?=-)|fără",
        r"doar|numai|n(?=-)|ne\w{4,}|i[nm]\w{4,}|eșu\w+|lips\w+",
        r"nici\w*|nimic|nimeni",
    ),
    "pl": _Patterns(
        r"nie(?!-)",
        r"nie(?=-)|bez",
        r"nie\w+|bez\w+|brak\w*|ani|nic|nikt|tylko|błąd",
        r"nigdy|żad\w+",
    ),
    "ru": _Patterns(
        r"не(?!-)|нет|нельзя",
        r"не(?=-)|без",
        r"н[еи]\w*|бе[зс]\w*|только|отсутств\w+|ошибк\w+|запре\w+",
        r"никогда",
    ),
    "zh": _Patterns(
        r"不[能要得会是]|没有|无法|请勿",
        r"非(?!常|洲)|无效|未知",
        r"[不没沒無无未非否勿别別禁仅僅只缺失错錯]",
    ),
}


class _Count(NamedTuple):
    clausal: int
    prefixed: int  # the `non-` of `non-empty`
    lexical: int  # with those
    others: list[str]  # all that may negate, but for those counted as clausal


def negation_issues(pair: Pair, examples: Sequence[Pair], languages: Languages) -> Iterator[str]:
    """None for a language whose negations are not listed."""
    if not all(language.code in _NEGATIONS for language in languages):
        return
    source, target = _counts(pair, languages)
    if source.clausal or source.prefixed:
        # What also translates a source with no negation is no sign of one: `only` for `must be`.
        counts = (_counts(example, languages) for example in examples)
        idle = {
            w for here, there in counts if not (here.clausal or here.others) for w in there.others
        }
        found = target.clausal + sum(word not in idle for word in target.others)
        if found < source.clausal + source.lexical:
            yield "a negation may be lost"
    if target.clausal > source.clausal + len(source.others):
        yield "a negation may be added"


def has_as_many_negations(pair: Pair, languages: Languages) -> bool:
    if not all(language.code in _NEGATIONS for language in languages):
        return True
    source, target = _counts(pair, languages)
    return source.clausal + source.prefixed == target.clausal + target.prefixed


def _counts(pair: Pair, languages: Languages) -> Iterator[_Count]:
    for text, language in zip(pair, languages, strict=True):
        found = list(_pattern(language).finditer(text.lower()))
        clausal = [each for each in found if each["clausal"]]
        clausal = clausal or [each for each in found if each["concord"]][:1]
        others = [each[0] for each in found if each not in clausal]
        lexical = [each for each in found if each["lexical"]]
        prefixed = sum(each.string.startswith("-", each.end()) for each in lexical)
        yield _Count(len(clausal), prefixed, len(lexical), others)


@cache
def _pattern(language: Language) -> "regex.Pattern[str]":
    patterns, edge = _NEGATIONS[language.code]._asdict(), r"\b" * language.uses_spaces
    kinds = (
        f"(?P<{kind}>{patterns[kind]})" for kind in ("clausal", "concord", "lexical", "possible")
    )
    return regex.compile(f"{edge}(?:{'|'.join(kinds)}){edge}")
