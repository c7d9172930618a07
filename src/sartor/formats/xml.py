"""Reads XML without following anything that points outside the file."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from lxml import etree

from sartor.errors import SartorError
from sartor.formats.streams import open_bytes

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

# With `huge_tree` off, libxml2 refuses nesting past 256 levels and text nodes past 10 MB.
SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "load_dtd": False,
    "huge_tree": False,
}

_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]"
    r"|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]));",
    re.IGNORECASE,
)
_DAMAGED = "\ufdd0"  # legal in XML, and reserved by Unicode for a program's own use
_DAMAGED_REFERENCE = "&#xFDD0;"
_UTF_16 = {
    codecs.BOM_UTF16_LE: "utf-16-le",
    b"<\0": "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"\0<": "utf-16-be",
}


def local_name(element: Element) -> str:
    """The tag without its namespace. Empty for comments and the like."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def children(element: Element, name: str) -> list[Element]:
    return list(element.iterchildren(f"{{*}}{name}"))


def is_damaged(text: str) -> bool:
    """Whether `stream_elements` found a control character here."""
    return _DAMAGED in text or _DAMAGED_REFERENCE in text


def stream_elements(path: Path, names: list[str], encoding: str | None) -> Iterator[Element]:
    """Each element of these names once it is complete. It is dropped when the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    parser = etree.XMLPullParser(tag=tags, encoding=encoding, remove_comments=True, **SAFE)
    try:
        with open_bytes(path) as stream:
            for chunk in _without_controls(stream):
                parser.feed(chunk)
                for _, element in parser.read_events():
                    yield element
                    element.clear()
                    parent, previous = element.getparent(), element.getprevious()
                    if parent is not None and previous is not None and previous.tag == element.tag:
                        parent.remove(previous)
        parser.close()
    except (etree.XMLSyntaxError, UnicodeError) as error:
        raise syntax_error(str(path), error) from error


def syntax_error(name: str, error: Exception) -> SartorError:
    cause = re.sub(r", line \d+, column \d+.*", "", " ".join(str(error).split()))
    hint = "; name the encoding with --encoding" if "encoding" in cause.lower() else ""
    return SartorError(
        f"{name}, line {getattr(error, 'lineno', 1) or 1}: broken XML: {cause}{hint}"
    )


def _without_controls(stream: BinaryIO) -> Iterator[bytes]:
    """Tools write control characters that XML forbids. Marked instead, they cost only one unit."""
    # Latin-1 passes every byte through, so the parser still decides what the encoding is.
    view = _UTF_16.get(stream.read(2), "latin-1")
    stream.seek(0)
    text = io.TextIOWrapper(stream, view, newline="")
    held = ""
    while chunk := text.read(1 << 16):
        chunk = held + chunk
        cut = chunk.rfind("&", -12)  # a reference may go on in the next chunk
        chunk, held = (chunk, "") if cut < 0 else (chunk[:cut], chunk[cut:])
        yield _CONTROL.sub(_DAMAGED_REFERENCE, chunk).encode(view)
    yield held.encode(view)
