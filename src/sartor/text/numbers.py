"""Keeps the source's numbers, and their values, in a translation."""

from typing import NamedTuple

import regex
from babel.numbers import get_decimal_symbol, get_group_symbol

from sartor.text.inline.codes import change_prose
from sartor.text.languages import Language, Languages
from sartor.text.magnitudes import has_scale, rescale
from sartor.text.segmentation import Sentence
from sartor.text.words import Span, replace_spans

_SPACE = " \u00a0\u202f\u2009"
_NUMBER = regex.compile(
    rf"""(?<![0-9]|(?<![A-Z])X)
    (?: (?: [0-9]{{1,3}}(?:[{_SPACE}'’][0-9]{{3}})+(?![0-9]) | [0-9]+ ) (?:[.,][0-9]+)*
      | (?<![^\s(])\.[0-9]+ )""",
    regex.VERBOSE,
)
_THOUSANDS = regex.compile(r"(?<=.)(?=(?:...)+$)")
_UNIT = regex.compile(
    r"""\s?(?: [%‰°€$£]
    | (?: [kmcdµμn]?[gmlLs] | [kMGT]?(?:i?B|Hz|Wh?|V|Pa) | Nm | [ht] | p[tx] | bar | psi | rpm | oz
        | lbs? | ft | inch(?:es)? | [mb]illion | per\s?cent | times | seconds | minutes
        | hours | days | years )\b )""",
    regex.VERBOSE,
)
_CURRENCY = regex.compile(r"(?:\p{Sc}|\b(?:EUR|USD|GBP|CHF))\s?$")
_LABELLED = regex.compile(
    r"(?i)(?:\p{L}|§\s?|\b(?:version|release|section|chapter|clause|paragraph|point|part|item|step"
    r"|figure|table|annex|appendix|article|rule|no\.)s?\s)$"
)
_NAMED = regex.compile(r"\b\p{Lu}\w*\.?\s$")
_SIGN = regex.compile(r"(?r)(?<![^\s(=\p{Han}]|[0-9]\s)[-−]$")
_ANY_SIGN = regex.compile(r"(?ri)(?:[-−–‑]|minus|moins|menos|meno|минус|零下|负)\s?$")
_AFTERNOON = regex.compile(r"(?i)\b([0-9]{1,2})(?:[:.][0-9]{2})?\s?p\.?m\b")


class Numbers(NamedTuple):
    """A translation with its numbers spelt right, and the numbers that do not agree."""

    text: str
    missing: list[str]
    added: list[str]


def number_spans(text: str) -> list[Span]:
    return [found.span() for found in _NUMBER.finditer(text)]


def reconcile(
    source: str, translation: str, languages: Languages, *, is_copied: bool = False
) -> Numbers:
    """Respell whatever would read as another value.

    If the numbers were merely copied, their style is no choice, and measures get the target's.
    """
    unclaimed = translation  # claimed numbers are blanked out
    if has_scale(source, languages[0]) or has_scale(translation, languages[1]):
        translation, source_spans, spans = rescale(source, translation, languages)
        source, unclaimed = _blanked(source, source_spans), _blanked(translation, spans)
    edits: list[tuple[Span, str]] = []
    missing = []
    for number in sorted(_NUMBER.finditer(source), key=lambda number: -len(number[0])):
        spellings = _spellings(number, *languages, is_copied)
        if found := _pattern(number[0]).search(unclaimed):
            unclaimed = _blanked(unclaimed, [found.span()])
            is_negative = _SIGN.search(source, endpos=number.start())
            if is_negative and not _ANY_SIGN.search(translation, endpos=found.start()):
                missing.append(f"-{spellings[0]}")
            if regex.sub(f"[{_SPACE}]", " ", found[0]) not in spellings:
                edits.append((found.span(), spellings[0]))
        else:
            missing.append(spellings[0])
    added = _NUMBER.findall(unclaimed)
    # `3 pm` on one side is rightly `15` on the other.
    for text, twelves, twenty_fours in ((source, missing, added), (translation, added, missing)):
        for hour in _AFTERNOON.findall(text):
            if hour in twelves and str(int(hour) + 12) in twenty_fours:
                twelves.remove(hour)
                twenty_fours.remove(str(int(hour) + 12))
    return Numbers(replace_spans(translation, sorted(edits)), missing, added)


def localise(sentence: Sentence, languages: Languages) -> str:
    """The translation of a sentence that has numbers and codes, but no words."""
    return change_prose(sentence.text, sentence.codes, lambda t: reconcile(t, t, languages).text)


def _blanked(text: str, spans: list[Span]) -> str:
    return replace_spans(text, ((span, "#" * (span[1] - span[0])) for span in sorted(spans)))


def _pattern(number: str) -> "regex.Pattern[str]":
    """Finds the same digits, however they are separated."""
    first, *rest = regex.findall("[0-9]+", number)
    separator = f"(?:[.,'’/:{_SPACE}]|, )?"
    thousands = _THOUSANDS.split(first)
    digits = separator.join([f"[.,'’{_SPACE}]?".join(thousands), *rest])
    if number.startswith("."):
        digits = f"(?:0?[.,])?{first}"
    return regex.compile(rf"(?<![0-9]|[0-9][.,]|(?<![A-Z])X){digits}(?![0-9]|[.,][0-9])")


def _spellings(
    number: "regex.Match[str]", source: Language, target: Language, is_copied: bool
) -> list[str]:
    """The ways to write the number in the target language, the safest first."""
    text = "0" * number[0].startswith(".") + number[0]
    decimal, group = get_decimal_symbol(source.locale), get_group_symbol(source.locale)
    quantity = regex.fullmatch(
        rf"(?P<whole>[1-9][0-9]{{0,2}}(?P<grouped>[{group}{_SPACE}'’][0-9]{{3}})+|[0-9]+)"
        rf"(?:[{decimal}](?P<fraction>[0-9]+))?",
        text,
    )
    if not quantity or (quantity["fraction"] and not quantity["grouped"] and _is_label(number)):
        text = number[0]
        return [text, text.replace(",", ", ")]

    decimal, group = get_decimal_symbol(target.locale), get_group_symbol(target.locale)
    thousands = _THOUSANDS.split(regex.sub("[^0-9]", "", quantity["whole"]))
    fraction = decimal + quantity["fraction"] if quantity["fraction"] else ""
    joints = [group, "", " "] if quantity["grouped"] else ["", group, " "]
    spellings = [joint.join(thousands) + fraction for joint in joints]
    # A foreign decimal mark is only a matter of style, unless it could pass for a thousands mark.
    is_copied_measure = is_copied and _UNIT.match(number.string, number.end())
    if not quantity["grouped"] and len(quantity["fraction"] or "") != 3 and not is_copied_measure:
        spellings.append(text)
    return spellings


def _is_label(number: "regex.Match[str]") -> bool:
    """Whether something like `2.10` names a version or a section instead of measuring."""
    before = number.string[max(0, number.start() - 30) : number.start()]
    if "." not in number[0] or _UNIT.match(number.string, number.end()) or _CURRENCY.search(before):
        return False
    # After a mere capital it may be either. The point stays, unless it could pass for thousands.
    is_named = _NAMED.search(before) and not regex.fullmatch(r"0\..*|.*\.[0-9]{3}|\..*", number[0])
    return bool(
        is_named
        or _LABELLED.search(before)
        or regex.match(r"-?\p{Lu}", number.string[number.end() :])
    )
