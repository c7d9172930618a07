"""Numbers with a word of scale, whose digits may have to change: `5万` is `50,000`."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import regex
from babel import Locale
from babel.numbers import NumberFormatError, format_compact_decimal, format_decimal, parse_decimal

from sartor.text.languages import Language, Languages
from sartor.text.words import Span, replace_spans

_MYRIAD = 10_000
_CHINESE_FACTORS = {"十": 10, "百": 100, "千": 1000}  # as in `百万`


class _Amount(NamedTuple):
    span: Span
    digits: str
    scale: int
    value: Decimal


class Rescaled(NamedTuple):
    translation: str
    source_spans: list[Span]  # of the amounts that are now known to agree
    spans: list[Span]


def rescale(source: str, translation: str, languages: Languages) -> Rescaled:
    """Rewrites an amount that has kept its digits, but not its value."""
    settled: list[Span] = []
    counts_otherwise = len({_MYRIAD in _scales(each).values() for each in languages}) > 1
    amounts = list(_amounts(source, languages[0]))
    for amount in (each for each in amounts if each.scale > 1):
        written = list(_amounts(translation, languages[1]))
        if any(each.value == amount.value for each in written):
            continue
        # With no word of scale that we know, it may have an abbreviation instead.
        for each in written:
            is_claimed = any(other.value == each.value for other in amounts)
            may_be_scaled = each.scale > 1 or counts_otherwise
            if each.digits == amount.digits and may_be_scaled and not is_claimed:
                spelling = _spell(amount.value, languages[1])
                translation = replace_spans(translation, [(each.span, spelling)])
                break
    spans, written = [], list(_amounts(translation, languages[1]))
    for amount in amounts:
        for each in written:
            if each.value == amount.value and each.scale != amount.scale:
                settled.append(amount.span)
                spans.append(each.span)
                written.remove(each)
                break
    return Rescaled(translation, settled, spans)


def has_scale(text: str, language: Language) -> bool:
    return any(found[2] for found in _pattern(language).finditer(text))


def _amounts(text: str, language: Language) -> Iterator[_Amount]:
    for found in _pattern(language).finditer(text):
        scale = _scales(language).get((found[2] or "").casefold(), 1)
        with suppress(NumberFormatError):
            value = parse_decimal(regex.sub(r"\s", "", found[1]), language.locale) * scale
            yield _Amount(found.span(), regex.sub("[^0-9]", "", found[1]), scale, value)


def _spell(value: Decimal, language: Language) -> str:
    is_large = value >= (_MYRIAD if _MYRIAD in _scales(language).values() else 10**6)
    if not is_large:
        return format_decimal(value, locale=language.locale)
    return format_compact_decimal(
        value, format_type="long", locale=language.locale, fraction_digits=15
    )


@cache
def _scales(language: Language) -> dict[str, int]:
    """From Unicode's locale data, where a million is `0 million` or `000万`."""
    scales = {}
    for forms in Locale.parse(language.locale).compact_decimal_formats.get("long", {}).values():
        for size, form in forms.items():
            if found := regex.fullmatch(r"(0+)\s?([\p{L}\p{M}][\p{L}\p{M} ]*)", form.pattern):
                scales[found[2].casefold()] = int(size) // 10 ** (len(found[1]) - 1)
    if "万" in scales or "萬" in scales:
        scales |= {
            f + word: n * size for f, n in _CHINESE_FACTORS.items() for word, size in scales.items()
        }
    return scales


@cache
def _pattern(language: Language) -> "regex.Pattern[str]":
    number = r"(?<![0-9A-Z])([0-9]{1,15}(?:(?:[.,]|\s(?=[0-9]{3}\b))[0-9]{1,9}){0,5})(?![0-9])"
    ending = r"\b" if language.uses_spaces and language.code != "ko" else ""
    words = list(_scales(language)) or ["\0"]
    return regex.compile(rf"{number}(?:\s?(?i:(\L<words>)){ending})?", words=words)
