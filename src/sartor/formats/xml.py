"""Reads XML without following anything that points outside the file."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from lxml import etree

from sartor.errors import SartorError
from sartor.formats.streams import open_bytes
from sartor.formats.text_files import NAME_ENCODING

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
MAX_DEPTH = 100
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

# Trados embeds whole documents as text, hence `huge_tree`. libxml2 bounds entities regardless.
_SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "load_dtd": False,
    "huge_tree": True,
}
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]"
    r"|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]));",
    re.IGNORECASE,
)
_TOO_DEEP = etree.XPath("/".join(["*"] * MAX_DEPTH))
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


def child(element: Element, name: str) -> Element | None:
    return next(element.iterchildren(f"{{*}}{name}"), None)


def descendants(element: Element, names: Iterable[str]) -> Iterator[Element]:
    """Those of these names, in any namespace. The element itself counts too."""
    return element.iter(*(f"{{*}}{name}" for name in names))


def inherited(element: Element, attribute: str) -> str | None:
    return next(
        filter(None, (each.get(attribute) for each in (element, *element.iterancestors()))), None
    )


def append_text(element: Element, text: str) -> None:
    if len(element):
        element[-1].tail = (element[-1].tail or "") + text
    else:
        element.text = (element.text or "") + text


def parse_fragment(text: str) -> Element:
    """Without namespaces, so that it fits into a document that has none."""
    fragment: Element = etree.fromstring(text, etree.XMLParser(**_SAFE))
    for element in fragment.iter("{*}*"):
        element.tag = local_name(element)
    etree.cleanup_namespaces(fragment)
    return fragment


def _refuse_deep(element: Element, name: str) -> None:
    """The readers recurse, and no real file comes near the limit."""
    for deep in _TOO_DEEP(element):
        raise SartorError(f"{name}, line {deep.sourceline}: nested over {MAX_DEPTH} levels deep")


class XmlFile:
    """A whole file, to be written back with its declaration, encoding and line ends."""

    def __init__(self, data: bytes, name: str, encoding: str | None = None) -> None:
        try:
            self.root = etree.fromstring(
                data, etree.XMLParser(encoding=encoding, strip_cdata=False, **_SAFE)
            )
        except (etree.XMLSyntaxError, LookupError) as error:
            raise _syntax_error(name, error) from error
        _refuse_deep(self.root, name)
        self._encoding = (
            _UTF_16.get(data[:2]) or encoding or self.root.getroottree().docinfo.encoding or "utf-8"
        )
        head, tail = (part.decode(self._encoding, "ignore") for part in (data[:1000], data[-8:]))
        self._prolog = "".join(re.findall(r"^\ufeff?(?:<\?xml\s[^>]*>)?\s*", head))
        self._end = tail[len(tail.rstrip()) :]
        self._newline = "\r\n" if "\r\n" in head else "\n"

    def to_bytes(self) -> bytes:
        body = etree.tostring(self.root.getroottree(), encoding="unicode").replace(
            "\n", self._newline
        )
        return (self._prolog + body + self._end).encode(self._encoding, "xmlcharrefreplace")


def is_damaged(text: str) -> bool:
    """Whether `stream_elements` found a control character here."""
    return _DAMAGED in text or _DAMAGED_REFERENCE in text


def stream_elements(path: Path, names: list[str], encoding: str | None) -> Iterator[Element]:
    """Each element of these names once it is complete. It is dropped when the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    try:
        parser = etree.XMLPullParser(tag=tags, encoding=encoding, remove_comments=True, **_SAFE)
        with open_bytes(path) as stream:
            for chunk in _without_controls(stream):
                parser.feed(chunk)
                for _, element in parser.read_events():
                    _refuse_deep(element, str(path))
                    yield element
                    element.clear()
                    parent, previous = element.getparent(), element.getprevious()
                    if parent is not None and previous is not None and previous.tag == element.tag:
                        parent.remove(previous)
        parser.close()
    except (etree.XMLSyntaxError, UnicodeError, LookupError) as error:
        raise _syntax_error(str(path), error) from error


def _syntax_error(name: str, error: Exception) -> SartorError:
    cause = re.sub(r", line \d+, column \d+.*", "", " ".join(str(error).split()))
    problem = f"{name}, line {getattr(error, 'lineno', 1) or 1}: broken XML: {cause}"
    return SartorError(problem, NAME_ENCODING if "encoding" in cause.lower() else None)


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
