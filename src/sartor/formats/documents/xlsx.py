"""Translates an Excel file: each sheet's cells by rows, then its notes, drawings and messages."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from lxml import etree

from sartor.formats.documents import xlsx_print
from sartor.formats.documents.document import Limit, OpenOptions, Target, Unit
from sartor.formats.documents.office_document import (
    Label,
    Occurrences,
    OfficeDocument,
    Text,
    withhold,
)
from sartor.formats.documents.office_drawings import Drawings, chart_values, source_cell
from sartor.formats.documents.xlsx_compared import Compared
from sartor.formats.documents.xlsx_strings import read_string
from sartor.formats.documents.xlsx_workbook import Area, Sheet, Table, Workbook
from sartor.formats.inline import GENERIC
from sartor.formats.xml import child, local_name

_CELL, _HEADER = Limit(32_767), Limit(255)
# The attributes that hold text, with what a place calls them, and the most that Excel takes.
_MESSAGES = {
    "promptTitle": ("prompt's title", 32),
    "prompt": ("prompt", 255),
    "errorTitle": ("error's title", 32),
    "error": ("error message", 255),
    "tooltip": ("link's tip", 255),
}
_BEFORE_CALCULATION = ("{*}sheets", "{*}functionGroups", "{*}externalReferences", "{*}definedNames")


class XlsxDocument(OfficeDocument):
    def __init__(self, path: Path, options: OpenOptions) -> None:
        super().__init__(path)
        self._workbook = Workbook(self._package)
        self._compared = Compared(self._workbook)
        self._drawings = Drawings(self._package, self._occurrences, has_cells=True)
        self._numbers: dict[str, dict[tuple[int, int], int]] = {}  # of each sheet's cells' units
        for sheet in self._workbook.sheets:
            self._read_cells(sheet)
            self._read_notes(sheet)
            for part in self._package.related_parts(sheet.part, "drawing"):
                self._drawings.read(part, sheet.name)
            self._read_messages(sheet)
            for kind, what in ("threadedComment", "comments"), ("oleObject", "embedded objects"):
                if self._package.related_parts(sheet.part, kind):
                    self.notices.append((sheet.name, f"{what} are not translated"))

    def _add(self, text: Text, part: str, place: str, *limits: Limit) -> None:
        if text.has_words:
            self._occurrences.append(Occurrences.of(text, part, place, limits))

    def _read_cells(self, sheet: Sheet) -> None:
        numbers = self._numbers[sheet.part] = {}
        headers = {position for table in sheet.tables for position in _headers(table)}
        kept: dict[str, list[tuple[int, int]]] = {}
        for position in sorted(sheet.cells):
            if not (text := sheet.cells[position].text) or not text.has_words:
                continue
            if reason := self._compared.reason(sheet, position):
                kept.setdefault(reason, []).append(position)
            else:
                numbers[position] = len(self._occurrences)
                limits = [_HEADER] if position in headers else []
                self._add(text, sheet.part, sheet.place(*position), *limits)
        for reason, (first, *others) in kept.items():
            more = f", like {len(others):,} more on this sheet" if others else ""
            self.notices.append((sheet.place(*first), f"not translated{more}: {reason}"))

    def _read_notes(self, sheet: Sheet) -> None:
        for part in self._package.related_parts(sheet.part, "comments"):
            root = self._package.root(part)
            # A threaded comment has a note as its stand-in for older versions.
            authors = enumerate(root.iterfind("{*}authors/{*}author"))
            threads = {str(n) for n, author in authors if (author.text or "").startswith("tc=")}
            notes = root.findall("{*}commentList/{*}comment")
            for note in sorted(notes, key=lambda each: Area.parse(each.get("ref", "")) or ()):
                text = child(note, "text")
                if text is not None and note.get("authorId") not in threads:
                    self._add(read_string(text), part, f"{sheet.name}!{note.get('ref')}, note")

    def _read_messages(self, sheet: Sheet) -> None:
        for element in sheet.root.iter("{*}dataValidation", "{*}hyperlink"):
            cells = element.get("sqref") or element.get("ref") or element.findtext("{*}sqref", "")
            for attribute, (name, size) in _MESSAGES.items():
                place = f"{sheet.name}!{cells.partition(' ')[0]}, {name}"
                self._add(
                    Label(element, attribute, is_escaped=True), sheet.part, place, Limit(size)
                )
        for element in sheet.root.iterfind("{*}headerFooter/*"):
            name = re.sub("(?=[A-Z])", " ", local_name(element)).lower().removeprefix("odd ")
            found = (section for section in xlsx_print.sections(element) if section.has_words)
            for number, section in enumerate(found, 1):
                self._add(section, sheet.part, f"{sheet.name}, {name} {number}")

    def _rewrite(self, targets: Sequence[Target]) -> set[str]:
        for each, target in zip(self._occurrences, targets, strict=True):
            for limit in each.unit.limits or [_CELL] if target.text != each.unit.text else ():
                if excess := limit.excess(_untagged(each.unit, target)):
                    withhold(target, each.unit.text, excess)
        changed: set[str] = set()
        translations: dict[str, str] = {}  # of the cells, without tags
        for sheet in self._workbook.sheets:
            changed.update(t.part for t in sheet.tables if self._rename_columns(sheet, t, targets))
            for position, number in self._numbers[sheet.part].items():
                unit, target = self._occurrences[number].unit, targets[number]
                if (text := _untagged(unit, target)) != (value := sheet.cells[position].value):
                    translations.setdefault(value, text)
                    if reason := self._compared.reason_for_text(text):
                        target.warnings.append(f"results may change: {reason} of the translation")
        changed |= super()._rewrite(targets)
        if self._workbook.strings.apply_changes():
            changed.add(self._workbook.strings_part)
        return changed | set(self._renew_copies(translations) if translations else ())

    def _rename_columns(self, sheet: Sheet, table: Table, targets: Sequence[Target]) -> bool:
        """Excel takes a table for damaged unless it has its cells' texts, and no name twice."""
        numbers, is_changed = self._numbers[sheet.part], False

        def cell_at(position: tuple[int, int]) -> tuple[Unit, Target] | None:
            if (number := numbers.get(position)) is None:
                return None
            unit, target = self._occurrences[number].unit, targets[number]
            return None if target.text == unit.text else (unit, target)

        names = [Label(column, "name", is_escaped=True) for column in table.columns]
        headers = [(n, cell_at(p)) for n, p in zip(names, _headers(table), strict=False)]
        for _, cell in headers:
            if cell and not _untagged(*cell).strip():
                withhold(cell[1], cell[0].text, "a table's column needs a name")
        taken = {n.text.casefold() for n, cell in headers if not cell or cell[1].is_withheld}
        for name, cell in headers:
            if cell and not cell[1].is_withheld:
                name.write(_distinct(*cell, taken))
                is_changed = True
        for number, column in enumerate(table.columns, table.area.left):
            has_label = table.root.get("totalsRowCount") == "1" and column.get("totalsRowLabel")
            if has_label and (cell := cell_at((table.area.bottom, number))):
                Label(column, "totalsRowLabel", is_escaped=True).write(_untagged(*cell))
                is_changed = True
        return is_changed

    def _renew_copies(self, translations: dict[str, str]) -> Iterator[str]:
        """Formulas, charts and linked text boxes store what they last read from cells."""
        is_stale = False
        for sheet in self._workbook.sheets:
            for result in sheet.results:
                is_stale |= result.has_words and not self._compared.reason_for_text(result.text)
                if result.text in translations:
                    result.write(translations[result.text])
                    yield sheet.part
        for part in self._drawings.parts:
            root = self._package.root(part)
            fields = root.iterfind(".//{*}fld/{*}t")
            for element in *filter(source_cell, chart_values(root)), *fields:
                if (label := Label(element, is_escaped=True)).text in translations:
                    label.write(translations[label.text])
                    yield part
        if is_stale:
            self._calculate_on_opening()
            yield self._workbook.part

    def _calculate_on_opening(self) -> None:
        """Or Excel would go on showing what `="Dear "&A1` gave before."""
        root = self._workbook.root
        if (settings := child(root, "calcPr")) is None:
            settings = etree.Element(etree.QName(etree.QName(root).namespace, "calcPr"))
            list(root.iterchildren(*_BEFORE_CALCULATION))[-1].addnext(settings)
        settings.set("fullCalcOnLoad", "1")


def _headers(table: Table) -> list[tuple[int, int]]:
    columns = range(len(table.columns) if table.has_header else 0)
    return [(table.area.top, table.area.left + offset) for offset in columns]


def _untagged(unit: Unit, target: Target) -> str:
    return GENERIC.sub("", target.text) if unit.tags else target.text


def _distinct(unit: Unit, target: Target, taken: set[str]) -> str:
    """A column's name, with a number if need be, as Excel would give it."""
    if (name := _untagged(unit, target)).casefold() in taken:
        target.text += next(str(n) for n in count(2) if f"{name}{n}".casefold() not in taken)
        target.warnings.append("numbered, as another column of the table has the same name")
        name = _untagged(unit, target)
    taken.add(name.casefold())
    return name
