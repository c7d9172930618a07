"""Tags in the middle of a number or formula: without them, `10<sup>6</sup>` would read 106."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from sartor.text.inline.codes import Code, Kind
from sartor.text.inline.projection import Tag
from sartor.text.segmentation import Sentence

_HOST_BEFORE = regex.compile(r"(?r)(?:[\p{Latin}\p{Greek}\p{Cyrillic}\d]|(?<=\d)[.,](?=\d))*$")
_HOST_AFTER = regex.compile(r"[A-Za-z0-9]*(?<![A-Za-z]{4})(?![A-Za-z0-9_@:])|")
_DIGIT_SEAM = regex.compile(r"\d\S|\w\d")
_NUMBER_BEFORE = regex.compile(r"(?r)(?<![\w.,])[0-9]+$")
_NUMBER = regex.compile(
    r"(?<![\w.,])(?P<digits>[0-9]++)(?![.,]\d)(?P<point>\.(?!$))?(?P<ending>\p{Latin}{1,4}\b|)"
)
_ORDINAL_ENDING = regex.compile(r"(?i:st|nd|rd|th)|è?re|er|e|ème")  # of English and French


class Ordinal(NamedTuple):
    """As in `3<sup>rd</sup>`. A translation has another ending to raise, or none."""

    number: str
    opener: str
    closer: str


def take_ordinals(sentence: Sentence) -> tuple[Sentence, list[Ordinal]]:
    """The sentence with `3rd` for each."""
    text, ordinals = sentence.text, []
    tags: dict[Code, str] = {}
    for opener, closer in pairwise(sentence.codes):
        if (
            (opener.kind, closer.kind) == (Kind.OPEN, Kind.CLOSE)
            and _ORDINAL_ENDING.fullmatch(text, opener.end, closer.start)
            and (number := _NUMBER_BEFORE.search(text, 0, opener.start))
        ):
            ordinals.append(Ordinal(number[0], opener.text, closer.text))
            tags |= {opener: "", closer: ""}
    return sentence.with_text_of(tags, as_prose=True) if tags else sentence, ordinals


def restore_ordinals(pieces: list[str | Tag], ordinals: Sequence[Ordinal]) -> list[str | Tag]:
    """Around the number's new ending. With none, only a document's own tags stay, and empty."""
    numbers = [
        (index, found)
        for index, piece in enumerate(pieces)
        if ordinals and isinstance(piece, str)
        for found in _NUMBER.finditer(piece)
    ]
    numbers.sort(key=lambda each: (not each[1]["ending"], not each[1]["point"]))
    places = []
    for ordinal in ordinals:
        index, span = len(pieces), (0, 0)
        if own := next((each for each in numbers if each[1]["digits"] == ordinal.number), None):
            numbers.remove(own)
            index, span = own[0], own[1].span("ending")
        if span[0] < span[1] or ordinal.opener.lower() != "<sup>":
            places.append((index, span, ordinal))
    pieces = [*pieces, ""]
    for index, (start, end), (_, opener, closer) in sorted(places, reverse=True):
        text = str(pieces[index])
        tags = Tag(opener, True, start), Tag(closer, False, end)
        pieces[index : index + 1] = text[:start], tags[0], text[start:end], tags[1], text[end:]
    return pieces


def fold_superscripts(sentence: Sentence) -> Sentence:
    """Make each one a single code, together with the number or symbol that it is attached to.

    After a real word it marks a footnote, and just its content joins the opening tag.
    """
    text = sentence.text
    codes: list[Code] = []
    for code in sentence.codes:
        codes.append(code)
        if len(codes) < 2 or (codes[-2].kind, code.kind) != (Kind.OPEN, Kind.CLOSE):
            continue
        opener, floor = codes[-2], codes[-3].end if len(codes) > 2 else 0
        before = _HOST_BEFORE.search(text, floor, opener.start)
        after = _HOST_AFTER.match(text, code.end)
        assert before and after  # both can be empty
        inside = text[opener.end : code.start]
        seams = text[opener.start - 1 : opener.start] + inside[:1], inside[-1:] + after[0][:1]
        if not (regex.fullmatch(r"\S{1,4}", inside) and any(map(_DIGIT_SEAM.fullmatch, seams))):
            continue
        if regex.fullmatch(r"\p{L}{4,}", before[0]) and not after[0]:
            codes[-2] = opener._replace(text=opener.text + inside)
        else:
            codes[-2:] = [Code(text[before.start() : after.end()], Kind.LITERAL, before.start())]
    return sentence._replace(codes=codes)
