"""Office's escaped strings (ST_Xstring), in which `_x000D_` is a carriage return."""

import re

from sartor.formats.text_files import with_surrogates_joined
from sartor.formats.xml import NOT_IN_XML

_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
# An underscore also needs it where the escape of the next character would complete a sequence.
_IN_TEXT = re.compile(rf"{NOT_IN_XML.pattern}|\r|_(?=x[0-9A-Fa-f]{{4}}[_\x00-\x1f])")


def unescape(text: str) -> str:
    if "_x" not in text:
        return text
    return with_surrogates_joined(_ESCAPED.sub(lambda match: chr(int(match[1], 16)), text))


def escape(text: str) -> str:
    return _IN_TEXT.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def escape_attribute(text: str) -> str:
    """Only here does Office allow, and require, that line feeds and tabs be escaped."""
    return escape(text).replace("\n", "_x000a_").replace("\t", "_x0009_")
