"""Finds quotations by where their marks stand, since one language's opener is another's closer."""

from dataclasses import dataclass

import regex

from sartor.text.languages import Language
from sartor.text.words import UNSPACED, Span

_CLOSERS = {
    '"': '"”“',
    "'": "'’",
    "“": '”"',
    "”": "”“",
    "„": '“”"',
    "‘": "’'",
    "’": "’",
    "‚": "‘’'",
    "«": "»",
    "»": "«»",
    "‹": "›",
    "›": "‹",
    "「": "」",
    "『": "』",
}
ANGLES = "«»‹›"
INCHES = regex.compile(r'[0-9]"')
_STOPS = ".,;"
_MARK = regex.compile(f"[{''.join(_CLOSERS)}」』]")
_LETTER = rf"[\w--[{UNSPACED}]]"
_OPENS = regex.compile(
    rf"""(?<!{_LETTER}|[.,;?!)\]])(?:['‘’‚»›](?=\S)|["“”„«‹「『]\p{{Zs}}?)""", regex.VERSION1
)
# After a space, a mark that leans on what follows opens.
_CLOSES = regex.compile(rf"(?<=\s).(?![^\s.,;:?!)\]»”])|(?<=\S).(?!{_LETTER})", regex.VERSION1)
_SENTENCE_END = regex.compile(r"(?r)[.!?…,;:][\s»›]*$")

# Outer and inner marks, after CLDR's delimiters, which Babel leaves out. Others have “” and ‘’.
_USUAL = {
    name: marks
    for marks, names in {
        "„“‚‘": "cs de et hr is lb mk sk sl",
        "„“„“": "bg lt",
        "„”«»": "pl ro",
        "„”»«": "hu",
        "„”‘’": "bs",
        "„”’’": "sr",
        "„“«»": "ka",
        "«»“”": "br ca el eu fr it kk mg oc pt",
        "«»„“": "be ky ru uk",
        "«»‹›": "am de-CH fa rm",
        "«»‘’": "nb nn no",
        "«»«»": "ht hy",
        "””’’": "fi he sv yi",
        "”“’‘": "ar ur",
        "‘’‘’": "nl",
        "“”‘’": "pt-BR",
        "「」『』": "ja zh-Hant",
    }.items()
    for name in names.split()
}


@dataclass
class Quotation:
    """A mark's span takes in the space on its inner side. A mark may be in another segment."""

    opener: Span | None
    closer: Span | None
    is_nested: bool


def find_quotations(text: str) -> list[Quotation]:
    """In the order of their first marks. Not the apostrophe of `users'`, nor `Next »`'s arrow."""
    found: list[Quotation] = []
    unclosed: list[tuple[str, Quotation]] = []
    for mark in _MARK.finditer(text):
        at, closer = mark.start(), None
        if _CLOSES.match(text, at):
            closer = at - text[at - 1].isspace(), at + 1
            # An apostrophe that seemed to open, as in `'90s`, must not hide the real opener.
            while len(unclosed) > 1 and unclosed[-1][0] in "'’" and mark[0] not in "'’":
                unclosed.pop()
        if closer and unclosed and mark[0] in _CLOSERS[unclosed[-1][0]]:
            quotation = unclosed.pop()[1]
            if quotation.opener and quotation.opener[1] > closer[0]:  # only a space is quoted
                quotation.opener, closer = (quotation.opener[0], at - 1), (at, at + 1)
            quotation.closer = closer
        elif (opener := _OPENS.match(text, at)) and not (closer and _ends(text, at)):
            found.append(Quotation(opener.span(), None, bool(unclosed)))
            unclosed.append((mark[0], found[-1]))
        elif closer:
            found.append(Quotation(None, closer, bool(unclosed)))
    return [each for each in found if _is_quotation(each, text)]


def usual_marks(language: Language, *, is_nested: bool) -> tuple[str, str]:
    names = (f"{language.code}-{language.region}", f"{language.code}-{language.script}")
    marks = next((_USUAL[name] for name in (*names, language.code) if name in _USUAL), "“”‘’")
    opener, closer = marks[2 * is_nested], marks[2 * is_nested + 1]
    space = "\u00a0" * (language.code == "fr" and opener == "«")
    return opener + space, space + closer


def with_unpaired_marks(source: str, translation: str) -> str:
    """Where a quotation runs on into another sentence, a model drops its one mark, or pairs it."""
    for wanted in () if INCHES.search(source) else find_quotations(source):
        if not wanted.closer and _is_first(wanted.opener):
            found = find_quotations(translation)
            if not (found and _is_first(found[0].opener)):
                translation = '"' + translation
            elif len(found) == len(find_quotations(source)):
                translation = _without(found[0].closer, translation)
        elif not wanted.opener and _is_last(wanted.closer, source):
            found = find_quotations(translation)
            if not (found and _is_last(found[-1].closer, translation)):
                rest = source[len(source.rstrip(_STOPS)) :]
                translation = f'{translation.removesuffix(rest)}"{rest}'
            elif len(found) == len(find_quotations(source)):
                translation = _without(found[-1].opener, translation)
    return translation


def _is_first(mark: Span | None) -> bool:
    return mark is not None and mark[0] == 0


def _is_last(mark: Span | None, text: str) -> bool:
    return mark is not None and mark[1] == len(text.rstrip(_STOPS))


def _without(mark: Span | None, text: str) -> str:
    return text[: mark[0]] + text[mark[1] :] if mark else text


def _ends(text: str, at: int) -> bool:
    """Whether a mark that could go either way is a closer, as in `the end ".`"""
    return text[at] == "”" or not text[at + 1 :].strip(" .,;:?!)")


def _is_quotation(found: Quotation, text: str) -> bool:
    if found.opener and found.closer:
        return True
    start, end = found.opener or found.closer or (0, 0)
    mark = text[start:end].strip()
    if mark in "'’":
        return bool(found.closer) and text[start - 1] in ".!?"
    if mark in ANGLES and end - start > 1:
        is_at_edge = found.opener or not text[end:].strip(" .,;")
        return bool(is_at_edge and _SENTENCE_END.search(text))
    return True
