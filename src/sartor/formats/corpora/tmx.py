"""TMX 1.1 to 1.4."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from sartor.errors import SartorError
from sartor.formats.corpora.units import (
    ReadOptions,
    Side,
    Skipped,
    TranslationUnit,
    TranslationUnits,
    as_datetime,
    parse_date,
)
from sartor.formats.corpora.xliff_inline import is_deletion
from sartor.formats.inline import Inline, Run, generic_names, spell
from sartor.formats.xml import (
    XML_LANG,
    Element,
    append_text,
    children,
    is_damaged,
    local_name,
    parse_fragment,
    stream_elements,
)
from sartor.text.languages import Language, find_language

CONTEXT, ORIGIN = "x-context", "x-sartor-origin"  # types of `prop`

_ATTRIBUTES = {  # of the standard's inline elements
    "bpt": {"i", "x", "type"},
    "ept": {"i"},
    "it": {"pos", "x", "type"},
    "ph": {"x", "assoc", "type"},
    "hi": {"x", "type"},
    "ut": {"x"},
}
_FROM_XLIFF = {"g": "hi", "pc": "hi", "bx": "bpt", "sc": "bpt", "ex": "ept", "ec": "ept"}


def read(path: Path, options: ReadOptions) -> TranslationUnits:
    original = None
    for element in stream_elements(path, ["header", "tu", "tmx"], options.encoding):
        if local_name(element) == "header":
            original = element.get("srclang")
        elif local_name(element) == "tu":
            yield _unit(element, find_language(element.get("srclang") or original or ""))
        else:
            return
    raise SartorError(f"{path}: XML, but not TMX")


def write(units: Iterable[TranslationUnit], stream: BinaryIO) -> None:
    header = {"creationtool": "Sartor", "creationtoolversion": version("sartor"), "o-tmf": "Sartor"}
    header |= {"segtype": "sentence", "adminlang": "en", "srclang": "*all*", "datatype": "unknown"}
    with etree.xmlfile(stream, encoding="utf-8") as file:
        file.write_declaration()
        with file.element("tmx", version="1.4"):
            file.write("\n", etree.Element("header", header), "\n")
            with file.element("body"):
                for unit in units:
                    file.write("\n", _element(unit))


def markup_of(runs: Sequence[Run]) -> list[str]:
    """The sides of a unit from another format, as TMX segments. Empty where they are plain."""
    names, segments = generic_names(runs), []
    for run in runs:
        segment = etree.Element("seg")
        for part in run:
            if isinstance(part, str):
                append_text(segment, part)
                continue
            number = names[part].strip("</gx>")
            name = "ph" if names[part].startswith("<x") else "bpt" if part.role == "open" else "ept"
            attributes = {"ph": ["x"], "bpt": ["i", "x"], "ept": ["i"]}[name]
            etree.SubElement(segment, name, dict.fromkeys(attributes, number)).text = part.native
        segments.append(_markup(segment))
    return segments


def _element(unit: TranslationUnit) -> Element:
    element = etree.Element("tu", srclang=str(unit.sides[0].language))
    if unit.date is not None:
        element.set("changedate", f"{as_datetime(unit.date):%Y%m%dT%H%M%SZ}")
    for kind, value in ((CONTEXT, unit.context), (ORIGIN, unit.origin)):
        if value:
            etree.SubElement(element, "prop", type=kind).text = value
    for language, text, markup in unit.sides:
        variant = etree.SubElement(element, "tuv", {XML_LANG: str(language)})
        if markup:
            variant.append(parse_fragment(markup))
        else:
            etree.SubElement(variant, "seg").text = text
    _standardise(element.findall("tuv/seg"))  # a store may hold another tool's markup as it came
    return element


def _unit(element: Element, original: Language | None) -> TranslationUnit | Skipped:
    variants = [
        (language, segment, variant)
        for variant in children(element, "tuv")
        if (language := find_language(variant.get(XML_LANG) or variant.get("lang") or ""))
        for segment in children(variant, "seg")[:1]
    ]
    if original:
        variants.sort(key=lambda variant: not variant[0].serves(original))
    _standardise([segment for _, segment, _ in variants])
    texts = spell([list(_run(segment, {}, Counter())) for _, segment, _ in variants])
    if any(map(is_damaged, texts)):
        return Skipped("control character", element.sourceline)
    sides = [
        Side(language, text, _markup(segment))
        for (language, segment, _), text in zip(variants, texts, strict=True)
    ]
    dated = [element, *(variant for _, _, variant in variants)]
    dates = [parse_date(each.get("changedate") or each.get("creationdate")) for each in dated]
    properties = {
        (prop.get("type") or "").lower(): prop.text or "" for prop in children(element, "prop")
    }
    date = max((date for date in dates if date is not None), default=None)
    context, origin = properties.get(CONTEXT, ""), properties.get(ORIGIN, "")
    return TranslationUnit(sides, context, date, origin, element.sourceline)


def _standardise(segments: list[Element]) -> None:
    """Tools write XLIFF's inline elements too, or their own. Each becomes its like in TMX."""
    numbers: dict[str, str] = {}  # for the ids by which those correspond

    def convert(parent: Element) -> None:
        for element in parent.iterchildren("{*}*"):
            if is_deletion(element):
                element.tag = "deleted"
                continue
            name = local_name(element)
            if name not in _ATTRIBUTES:
                name = _FROM_XLIFF.get(name, "hi" if element.text or len(element) else "ph")
            given = dict(element.items())
            if key := given.get("startRef") or given.get("rid") or given.get("id"):
                number = numbers.setdefault(key, str(len(numbers) + 1))
                given = {"i": number, "x": number} | given
            element.tag = name
            element.attrib.clear()
            element.attrib.update({k: v for k, v in given.items() if k in _ATTRIBUTES[name]})
            if name == "hi":
                convert(element)

    for segment in filter(len, segments):
        convert(segment)
        etree.strip_elements(segment, "deleted", with_tail=False)


def _run(
    parent: Element, openers: dict[str | None, str], seen: Counter[str]
) -> Iterator[str | Inline]:
    """Codes correspond across languages by their `x` attribute, or else by content and order."""
    yield parent.text or ""
    for child in parent:
        name, native = local_name(child), "".join(map(str, child.itertext()))
        likeness = name if name == "hi" else f"{name} {native}"
        seen[likeness] += not child.get("x")
        key = f"{name}={child.get('x')}" if child.get("x") else f"{likeness} {seen[likeness]}"
        if name == "hi":
            yield from [Inline("open", key), *_run(child, openers, seen), Inline("close", key)]
        elif name == "bpt":
            openers[child.get("i")] = key
            yield Inline("open", key, native)
        elif name == "ept" and child.get("i") in openers:
            yield Inline("close", openers.pop(child.get("i")), native)
        elif name:
            yield Inline("alone", key, native)
        yield child.tail or ""


def _markup(segment: Element) -> str:
    return etree.tostring(segment, encoding="unicode", with_tail=False) if len(segment) else ""
