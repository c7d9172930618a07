"""Any document as XLIFF for a reviewer, and that back as the document.

The XLIFF holds the original as its skeleton, so that it is all that has to come back.
"""

import base64
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from sartor.errors import SartorError
from sartor.formats.corpora.xliff import languages_at, segments_of
from sartor.formats.corpora.xliff_inline import is_deletion
from sartor.formats.documents.document import Document, OpenOptions, Target, Unit
from sartor.formats.documents.markup import nests
from sartor.formats.inline import GENERIC
from sartor.formats.lock import text_digest
from sartor.formats.streams import read_bytes, unpacked_name
from sartor.formats.xml import NOT_IN_XML, XML_SPACE, Element, XmlFile, append_text, local_name
from sartor.text.languages import Language, Languages

NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
_DATATYPES = {"markdown-text": "x-markdown", "java-format": "javapropertyresourcebundle"}
_FORM = "base64"


class Reviewed(NamedTuple):
    name: str
    original: bytes
    languages: Languages
    locale: str
    targets: dict[str, Target]  # by their units' ids


def as_xliff(path: Path, document: Document, source: Language, options: OpenOptions) -> bytes:
    """With no translations yet."""
    root = etree.Element(f"{{{NAMESPACE}}}xliff", version="1.2", nsmap={None: NAMESPACE})
    languages = {
        "source-language": str(source),
        "target-language": options.locale.replace("_", "-"),
    }
    file = _add(root, "file", original=unpacked_name(path), datatype="x-sartor", **languages)
    skeleton = _add(_add(_add(file, "header"), "skl"), "internal-file", form=_FORM)
    skeleton.text = base64.b64encode(read_bytes(path)).decode()
    body, sources = _add(file, "body"), []
    for unit_id, unit in filter(all, with_ids(document.units(Language.parse(options.locale)))):
        element = _add(body, "trans-unit", id=unit_id)
        element.set(XML_SPACE, "preserve")
        if unit.context:
            element.set("resname", NOT_IN_XML.sub(" ", unit.context))
        for flag in _DATATYPES.keys() & unit.flags:
            element.set("datatype", _DATATYPES[flag])
        sources.append((_add(element, "source"), unit.text))
        for note in (unit.place, *unit.notes):
            _add(element, "note").text = NOT_IN_XML.sub(" ", note)
    etree.indent(root)
    for element, text in sources:  # only now, or their tags would be indented too
        _write(element, text)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def with_ids(units: list[Unit]) -> Iterator[tuple[str, Unit]]:
    """An id outlasts changes to other units. One that no reviewer needs has none."""
    seen = Counter[str]()
    for unit in units:
        if unit.is_variant or not unit.text.strip():
            yield "", unit
            continue
        seen[name := text_digest(f"{unit.key} {unit.text}")] += 1
        yield f"{name}-{seen[name]}", unit


def read_reviewed(path: Path) -> Reviewed:
    root = XmlFile(read_bytes(path), str(path)).root
    file = root.find("{*}file")
    skeleton = root.find(f"{{*}}file//{{*}}internal-file[@form='{_FORM}']")
    if file is None or skeleton is None or file.get("datatype") != "x-sartor":
        raise SartorError(f"{path}: not an XLIFF file that Sartor has made of a document")
    source, target = languages_at(file)
    try:
        original = base64.b64decode(skeleton.text or "")
    except ValueError:
        raise SartorError(f"{path}: the original in its header is damaged") from None
    if not (source and target):
        raise SartorError(f"{path}: it does not name its languages")
    targets = {}
    for unit in root.iter("{*}trans-unit"):
        segments = segments_of(unit)
        if (
            segments
            and all(each.is_translated for each in segments)
            and (own := unit.find("{*}target")) is not None
        ):
            is_confirmed = all(each.is_reviewed for each in segments)
            targets[unit.get("id", "")] = Target("".join(_read(own)), False, [], is_confirmed)
    locale = file.get("target-language", "")
    return Reviewed(file.get("original", ""), original, (source, target), locale, targets)


def _add(parent: Element, name: str, **attributes: str) -> Element:
    return etree.SubElement(parent, f"{{{NAMESPACE}}}{name}", attributes)


def _write(element: Element, text: str) -> None:
    """An element's id is its tag's name."""
    text = NOT_IN_XML.sub(" ", text)
    pieces, path = GENERIC.split(text), [element]
    for number, piece in enumerate(pieces if nests(pieces[1::2]) else [text]):
        if number % 2 == 0:
            append_text(path[-1], piece)
        elif piece.startswith("</"):
            path.pop()
        else:
            inline = _add(path[-1], piece[1], id=piece.strip("</>"))
            path += [inline] * (piece[1] == "g")


def _read(element: Element) -> Iterator[str]:
    yield element.text or ""
    for each in element:
        kind, name = local_name(each), each.get("id", "")
        yield {"g": f"<{name}>", "x": f"<{name}/>"}.get(kind, "")
        yield from _read(each) if kind and not is_deletion(each) else ()
        yield f"</{name}>" * (kind == "g") + (each.tail or "")
