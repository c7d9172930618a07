"""Tags in the middle of a number or formula: without them, `10<sup>6</sup>` would read 106."""

import regex

from sartor.text.codes import Code, Kind
from sartor.text.sentences import Sentence

_HOST_BEFORE = regex.compile(r"(?r)(?:[\p{Latin}\p{Greek}\p{Cyrillic}\d]|(?<=\d)[.,](?=\d))*$")
_HOST_AFTER = regex.compile(r"[A-Za-z0-9]*(?<![A-Za-z]{4})(?![A-Za-z0-9_@:])|")
_DIGIT_SEAM = regex.compile(r"\d\S|\w\d")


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
        before, after = (
            _HOST_BEFORE.search(text, floor, opener.start),
            _HOST_AFTER.match(text, code.end),
        )
        assert before and after  # both can be empty
        inside = text[opener.end : code.start]
        seams = text[opener.start - 1 : opener.start] + inside[:1], inside[-1:] + after[0][:1]
        if not (regex.fullmatch(r"\S{1,4}", inside) and any(map(_DIGIT_SEAM.fullmatch, seams))):
            continue
        if regex.fullmatch(r"\p{L}{4,}", before[0]) and not after[0]:
            codes[-2] = opener._replace(text=opener.text + inside)
        else:
            codes[-2:] = [Code(text[before.start() : after.end()], Kind.LITERAL, before.start())]
    return Sentence(text, codes)
