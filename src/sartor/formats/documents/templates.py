"""Gives a bilingual file the units that its template has now, and keeps the work on the rest."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sartor.formats.corpora.po import parse_po
from sartor.formats.corpora.xliff import SUFFIXES as XLIFF_SUFFIXES
from sartor.formats.corpora.xliff import UNITS, XliffSegment, segments_of
from sartor.formats.documents.document import OpenOptions
from sartor.formats.documents.source_text import SourceText
from sartor.formats.resources.json import parse_plain
from sartor.formats.resources.parsers import tree_of
from sartor.formats.resources.tree import Member, merged, separator_at
from sartor.formats.resources.xml_spans import Node, parse_nodes
from sartor.formats.streams import format_suffix, read_bytes
from sartor.formats.text_files import read_text
from sartor.formats.xml import XmlFile, descendants

_HOLDERS = "xliff", "file", "body", "group"
_UNIT = "\0"  # starts the name of a unit in a key


class Synchronized(NamedTuple):
    content: bytes
    removed: int
    outdated: list[str]  # the places of people's translations whose source has changed
    orphaned: int = 0  # people's translations that have lost their source, and stay


def synchronized(path: Path, template: Path, is_own: Callable[[str], bool]) -> Synchronized:
    """`is_own` tells Sartor's translations."""
    if format_suffix(path) in XLIFF_SUFFIXES:
        return _xliff(path, template, is_own)
    return (
        _catalogue(path, template)
        if format_suffix(path) == ".xcstrings"
        else _po(path, template, is_own)
    )


def _po(path: Path, template: Path, is_own: Callable[[str], bool]) -> Synchronized:
    """As `msgmerge` does: a person's entry whose source has gone becomes obsolete."""
    own, wanted = (parse_po(read_text(p, None, (), may_declare=True), p) for p in (path, template))
    before, now = (
        {(e.msgctxt, e.msgid, e.msgid_plural) for e in each if not e.obsolete}
        for each in (own, wanted)
    )
    if before == now:
        return Synchronized(read_bytes(path), 0, [])
    changed = [e for e in own if not e.obsolete and (e.msgctxt, e.msgid, e.msgid_plural) not in now]
    own.merge(wanted)
    orphaned, outdated = 0, []
    for entry in changed:
        texts = list(filter(None, [entry.msgstr, *entry.msgstr_plural.values()]))
        is_persons = bool(texts) and not (entry.fuzzy and all(map(is_own, texts)))
        orphaned += is_persons and bool(entry.obsolete)
        if entry.obsolete and not is_persons:
            own.remove(entry)
        elif is_persons and not entry.obsolete:  # its plural has changed
            entry.flags += ["fuzzy"] * (not entry.fuzzy)
            outdated.append(f"“{entry.msgid[:40]}”")
    own.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    return Synchronized(str(own).encode(), len(before - now), outdated, orphaned)


def _catalogue(path: Path, template: Path) -> Synchronized:
    own, wanted = (SourceText(each, OpenOptions()) for each in (path, template))
    old, new = tree_of(own.text, parse_plain, path), tree_of(wanted.text, parse_plain, template)
    source = next((new.content(leaf) for key, leaf in new.leaves() if key == "sourceLanguage"), "")
    text = merged(old, new, lambda key: f".localizations.{source}." in key, lambda _: False)
    return Synchronized(own.to_bytes(text), 0, [])


def _xliff(path: Path, template: Path, is_own: Callable[[str], bool]) -> Synchronized:
    def is_persons(segment: XliffSegment) -> bool:
        text = segment.translation.text if segment.translation else ""
        return segment.is_translated and (segment.is_reviewed or not is_own(text))

    before, now = _segments_in(path), _segments_in(template)
    changed = {
        name for name in before.keys() & now.keys() if _sources(before[name]) != _sources(now[name])
    }
    outdated = {name for name in changed if any(map(is_persons, before[name]))}
    gone = before.keys() - now.keys()
    orphans = {name for name in gone if any(map(is_persons, before[name]))}
    own, wanted = (SourceText(each, OpenOptions(), may_declare=True) for each in (path, template))
    old, new = tree_of(own.text, _parse, path), tree_of(wanted.text, _parse, template)
    text = merged(
        old,
        new,
        lambda key: key.partition(_UNIT)[2] in changed - outdated or key.endswith(".header"),
        lambda key: _UNIT in key and key.partition(_UNIT)[2] not in orphans,
    )
    places = [f"line {now[name][0].source.sourceline}" for name in sorted(outdated)]
    return Synchronized(own.to_bytes(text), len(gone - orphans), places, len(orphans))


def _segments_in(path: Path) -> dict[str, list[XliffSegment]]:
    """By their unit's id."""
    found: dict[str, list[XliffSegment]] = {}
    for unit in descendants(XmlFile(read_bytes(path), str(path)).root, UNITS):
        found.setdefault(unit.get("id", ""), []).extend(segments_of(unit))
    return found


def _sources(segments: list[XliffSegment]) -> list[str]:
    return [each.original.text for each in segments]


def _parse(text: str) -> Member:
    def member(node: Node) -> Member:
        named = (node.attributes.get(each, "") for each in ("id", "original"))
        name = _UNIT + next(named) if node.tag in UNITS else node.tag + "".join(named)
        own = Member(name, node.start, node.end)
        for each in node.children if node.tag in _HOLDERS else ():
            own.children.append(member(each))
            own.separator = separator_at(text, each.start)
        return own

    return Member("", 0, len(text), [member(parse_nodes(text))])
