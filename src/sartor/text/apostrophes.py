"""A source's apostrophes are read as plain ones, however they were typed."""

import regex

_QUOTATION_OR_APOSTROPHE = regex.compile(r"(‘[^‘’]*+’)|’")
_INSIDE_WORD = regex.compile(r"(?<=\p{L})’(?=\p{L})")


def with_plain_apostrophes(text: str) -> str:
    """A mark that closes a quotation is none."""
    if "’" not in text:
        return text
    return _QUOTATION_OR_APOSTROPHE.sub(lambda found: found[1] or "'", _INSIDE_WORD.sub("'", text))
