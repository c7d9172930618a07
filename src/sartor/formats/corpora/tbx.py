"""TBX termbases, of version 2 (MARTIF) and 3."""

from itertools import chain, takewhile
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.corpora.term_status import FORBIDDEN, UNTRANSLATABLE, field_of, status_of
from sartor.formats.corpora.units import (
    ReadOptions,
    Side,
    Skipped,
    TranslationUnit,
    TranslationUnits,
)
from sartor.formats.xml import XML_LANG, Element, local_name, stream_elements
from sartor.text.languages import Language, find_language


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
        others = [
            side
            for side, status in sorted(terms, key=lambda each: each[1] != "preferred")
            if status != FORBIDDEN and side not in sources
        ]
        line = entry.sourceline
        if any(
            status == UNTRANSLATABLE and (side in sources or _is_in(side, options.target))
            for side, status in terms
        ):
            yield from (Skipped(UNTRANSLATABLE, line, TranslationUnit([each])) for each in sources)
            continue
        yield from [TranslationUnit([source, *others]) for source in sources] or [
            TranslationUnit(others)
        ]
        for side, status in terms:
            if status == FORBIDDEN and side not in sources and _is_in(side, options.target):
                for source in sources or [Side(original, "")]:
                    yield Skipped(FORBIDDEN, line, TranslationUnit([source, side]))
    raise SartorError(f"{path}: XML, but not TBX")


def _is_in(side: Side, language: Language | None) -> bool:
    return not side.language or not language or side.language.serves(language)


def _status(term: Element) -> str:
    """By the notes beside it, and those of its language's section and of its entry."""
    beside = (note for sibling in term.itersiblings() for note in sibling.iter("{*}*"))
    above = (
        note
        for parent in takewhile(lambda each: local_name(each) != "body", term.iterancestors())
        for note in parent.iterchildren("{*}descrip")
    )
    notes = chain(beside, above)
    return status_of((field_of(n.get("type") or local_name(n)), n.text or "") for n in notes)
