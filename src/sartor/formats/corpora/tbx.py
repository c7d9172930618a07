"""TBX termbases, of version 2 (MARTIF) and 3."""

from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.corpora.units import (
    ReadOptions,
    Side,
    Skipped,
    TranslationUnit,
    TranslationUnits,
)
from sartor.formats.xml import XML_LANG, Element, local_name, stream_elements
from sartor.text.languages import Language, find_language

_NOT_TO_USE = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def read(path: Path, options: ReadOptions) -> TranslationUnits:
    """One unit for each source term of an entry. Its other sides are in order of preference."""
    for entry in stream_elements(
        path, ["termEntry", "conceptEntry", "martif", "tbx"], options.encoding
    ):
        if local_name(entry) in ("martif", "tbx"):
            return
        terms = [
            (Side(language, " ".join("".join(map(str, term.itertext())).split())), _status(term))
            for section in entry.iterchildren("{*}langSet", "{*}langSec")
            if (language := find_language(section.get(XML_LANG) or section.get("lang") or ""))
            for term in section.iter("{*}term")
        ]
        original = options.source or next((side.language for side, _ in terms), None)
        sources = [side for side, _ in terms if _is_in(side, original)]
        usable = [
            side
            for side, status in sorted(terms, key=lambda t: t[1] != "preferred")
            if status != "deprecated"
        ]
        others = [side for side in usable if side not in sources]
        yield from [TranslationUnit([source, *others]) for source in sources] or [
            TranslationUnit(others)
        ]
        for side, status in terms:
            if status == "deprecated" and side not in sources and _is_in(side, options.target):
                yield from [Skipped("deprecated target", entry.sourceline)] * len(sources)
    raise SartorError(f"{path}: XML, but not TBX")


def _is_in(side: Side, language: Language | None) -> bool:
    return not side.language or not language or side.language.serves(language)


def _status(term: Element) -> str:
    notes = " ".join(
        (note.text or "").lower()
        for sibling in term.itersiblings()
        for note in sibling.iter()
        if "status" in (note.get("type") or local_name(note)).lower()
        or note.get("type") == "normativeAuthorization"
    )
    if any(word in notes for word in _NOT_TO_USE):
        return "deprecated"
    return "preferred" if "preferred" in notes else "admitted"
