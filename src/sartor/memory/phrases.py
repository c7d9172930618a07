"""Finds a phrase as a reader would: whatever its case, typography, escapes and formatting."""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

import regex

from sartor.formats.xml import parse_fragment
from sartor.text.inline import accelerators

_ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")
_PLAIN = {
    **dict.fromkeys("‘’‚‛ʼ´′", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("İı", "i"),  # whose case depends on the language
}
_TYPOGRAPHIC = regex.compile(rf"[{''.join(_PLAIN)}\p{{Default_Ignorable_Code_Point}}]")

# Told by shape and not by syntax, since erasing must also reach into syntaxes that are unknown.
_MARKS = "*`&~\\>}"
_FORMATTING = rf"""(?x:
    <[^<>]*+> | \[[^\[\]]*+\] | \{{[^{{}}]*+\}}     # whatever is in brackets
  | \{{\d+> | <\d+\}} | [bic]< | \\[a-z]++\{{        # the ends of a pair that has text inside
  | %(?:\d+\$)?s | \\f?[a-z] | __ | [{re.escape(_MARKS)}]
)"""
_MAX_CODES = 16  # in a row, which keeps the search linear
_IN_WORD = f"{_FORMATTING}{{0,{_MAX_CODES}}}"
_SPACE = rf"(?:\s++|{_FORMATTING}){{1,{_MAX_CODES}}}"


def folded(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(lambda found: html.unescape(f"&{found[1]}"), text)
    if text.isascii():
        return text.lower()
    text = _TYPOGRAPHIC.sub(lambda found: _PLAIN.get(found[0], ""), text)
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def is_in_text(phrase: str, text: str) -> bool:
    search = _pattern(phrase).search
    return bool(
        search(folded(text)) or ("_" in text and search(folded(accelerators.remove(text)[0])))
    )


def is_in_markup(phrase: str, markup: str) -> bool:
    """In what a TMX segment's elements hold, but not in their names or numbers."""
    segment = parse_fragment(markup)
    values = [str(value) for element in segment.iter("{*}*") for value in element.values()]
    texts = ["".join(map(str, segment.itertext())), *(v for v in values if not v.isdecimal())]
    return any(is_in_text(phrase, text) for text in texts)


@lru_cache(maxsize=1)
def _pattern(phrase: str) -> re.Pattern[str]:
    """Formatting may stand between any two characters, and an apostrophe may be doubled."""
    parts = []
    for this, following in pairwise(re.sub(r"\s+", " ", folded(phrase)) + " "):
        parts.append({" ": _SPACE, "'": "''?"}.get(this) or re.escape(this))
        if not {this, following} & {" ", *_MARKS}:
            parts.append(_IN_WORD)
    return re.compile("".join(parts))
