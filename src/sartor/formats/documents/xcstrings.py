"""Adds a language to a string catalogue of Xcode's."""

import json
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from sartor.errors import SartorError
from sartor.formats.corpora.units import (
    UNREVIEWED,
    ReadOptions,
    Side,
    Skipped,
    TranslationUnit,
    TranslationUnits,
)
from sartor.formats.documents.document import OpenOptions, Target, Unit
from sartor.formats.documents.source_text import SourceText
from sartor.formats.plurals import as_form, choose, counts_of, has_several_plurals, plural_source
from sartor.formats.resources.json import parse_plain
from sartor.formats.resources.parsers import tree_of
from sartor.text.languages import Language, find_language

Node = dict[str, Any]
CONFIRMED, DRAFT = "translated", "needs_review"


class _Wanted(NamedTuple):
    """A string that a language should have."""

    key: str
    path: tuple[str, ...]  # within the key's localization
    units: list[Unit]
    existing: Node


class XcstringsDocument:
    def __init__(self, path: Path, options: OpenOptions) -> None:
        self._path, self._options, self._file = path, options, SourceText(path, options)
        root = tree_of(self._file.text, parse_plain, path).root
        try:
            self._catalogue = json.loads(self._file.text)
            self._source = self._catalogue["sourceLanguage"]
            self._entries: dict[str, Node] = dict(self._catalogue["strings"])
            self._names = {
                n: None for e in self._entries.values() for n in e.get("localizations", ())
            }
        except (ValueError, LookupError, TypeError, AttributeError):
            raise SartorError(f"{path}: JSON, but not a string catalogue") from None
        self.languages: tuple[Language | None, Language | None] = (
            find_language(str(self._source)),
            None,
        )
        (strings,) = [each for each in root.children if each.name == "strings"][-1:]
        self._places = {each.name: self._file.place(each.start) for each in strings.children}

    def units(self, language: Language) -> list[Unit]:
        return [unit for each in self._open(language) for unit in each.units]

    def render(self, language: Language, targets: Sequence[Target]) -> bytes:
        remaining, name, is_changed = iter(targets), self._name_of(language), False
        for key, path, units, _ in list(self._open(language)):
            if (target := choose(units, remaining)).is_withheld:
                continue
            node = _child(_child(self._entries[key], "localizations"), name)
            model = self._original(key)
            for step in path:
                node, model = _child(node, step), model.get(step, {})
                for field in sorted(model.keys() & {"argNum", "formatSpecifier"}):
                    _child(node, field, deepcopy(model[field]))
            state = CONFIRMED if target.is_confirmed else DRAFT
            _child(node, "stringUnit").update(state=state, value=target.text)
            is_changed = True
        return self._file.to_bytes(self._as_xcode_writes() if is_changed else self._file.text)

    def pairs(self) -> TranslationUnits:
        for language in filter(
            None, map(find_language, sorted(self._names.keys() - {self._source}))
        ):
            for _, _, (unit, *_), existing in self._wanted(language):
                if existing.get("state") == CONFIRMED or (existing and self._options.redo_fuzzy):
                    sides = [Side(self.languages[0], unit.text), Side(language, unit.draft)]
                    yield TranslationUnit(sides, unit.context)
                elif existing:
                    yield Skipped(UNREVIEWED)

    def _open(self, language: Language) -> Iterator[_Wanted]:
        for each in self._wanted(language):
            is_draft = each.existing.get("state") != CONFIRMED and self._options.redo_fuzzy
            if is_draft or each.existing.get("state", "new") == "new":
                yield each

    def _wanted(self, language: Language) -> Iterator[_Wanted]:
        name = self._name_of(language)
        for key, entry in self._entries.items():
            try:
                is_stale = entry.get("extractionState") == "stale"
                if entry.get("shouldTranslate", True) and not is_stale:
                    yield from self._strings(
                        key, entry.get("localizations", {}).get(name), language
                    )
            except (AttributeError, LookupError, TypeError):
                raise SartorError(
                    f"{self._path}, {self._places[key]}: not as Xcode writes it"
                ) from None

    def _strings(self, key: str, own: Node | None, language: Language) -> Iterator[_Wanted]:
        """A translator may vary a string where the source does not, or the other way round."""
        original, comment = self._original(key), self._entries[key].get("comment")
        if own and own.keys() - original.keys():
            return
        for path, text, numbers in _texts(original, (), language):
            existing = own or {}
            for step in (*path, "stringUnit"):
                existing = existing.get(step, {})
            context = "" if key == text and not path else "/".join([key, *path[1::3], *path[-1:]])
            notes, draft = tuple(filter(None, [comment])), existing.get("value", "")
            unit = Unit(text, self._places[key], context, notes=notes, draft=draft)
            is_one_of_several = path[-1:] != ("one",) and has_several_plurals(language)
            if text.strip():
                units = [unit] if numbers is None else as_form(unit, numbers, is_one_of_several)
                yield _Wanted(key, path, units, existing)

    def _original(self, key: str) -> Node:
        found: Node | None = self._entries[key].get("localizations", {}).get(self._source)
        return found or {"stringUnit": {"value": key}}

    def _name_of(self, language: Language) -> str:
        known = (name for name in self._names if find_language(name) == language)
        return next(known, self._options.locale or str(language))

    def _as_xcode_writes(self) -> str:
        old = self._file.text
        colon = " : " if '"strings" :' in old else ": "
        text = json.dumps(self._catalogue, ensure_ascii=False, indent=2, separators=(",", colon))
        if colon == " : ":
            text = re.sub(r"(?m)^( *)(.* : \{)(\},?)$", r"\1\2\n\n\1\3", text)
        return text + old[len(old.rstrip()) :]


def read(path: Path, options: ReadOptions) -> TranslationUnits:
    return XcstringsDocument(path, OpenOptions((), options.encoding, options.takes_drafts)).pairs()


def _texts(
    node: Node, path: tuple[str, ...], language: Language
) -> Iterator[tuple[tuple[str, ...], str, list[int] | None]]:
    """Each with its path, and a plural form with its counts."""
    if "stringUnit" in node:
        yield path, node["stringUnit"]["value"], None
    for name, inner in node.get("substitutions", {}).items():
        yield from _texts(inner, (*path, "substitutions", name), language)
    for kind, forms in node.get("variations", {}).items():
        counts = counts_of(language) | ({"zero": [0]} if "zero" in forms else {})
        for name in counts if kind == "plural" else forms:
            own = (*path, "variations", kind, name)
            model = forms.get(name) or forms["other"]
            if kind != "plural" or "stringUnit" not in model:
                yield from _texts(model, own, language)
                continue
            text, other = (each["stringUnit"]["value"] for each in (model, forms["other"]))
            yield (
                own,
                plural_source(text, other, counts[name]) if name == "one" else text,
                counts[name],
            )


def _child(parent: Node, name: str, value: Any = None) -> Any:
    """Made if need be, in the order in which Xcode keeps them."""
    if name not in parent:
        items = sorted(
            [*parent.items(), (name, {} if value is None else value)], key=lambda e: e[0]
        )
        parent.clear()
        parent.update(items)
    return parent[name]
