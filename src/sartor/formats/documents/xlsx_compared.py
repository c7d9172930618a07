"""Finds the cells that stay untranslated, because a workbook's results depend on their text."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from sartor.formats.documents.xlsx_formulas import (
    Edge,
    Formula,
    Reference,
    is_pattern,
    structured_references,
)
from sartor.formats.documents.xlsx_workbook import LAST_COLUMN, LAST_ROW, Area, Sheet, Workbook
from sartor.formats.documents.xstring import unescape
from sartor.formats.xml import Element, descendants, local_name

_FORMULAS = "f formula formula1 formula2 calculatedColumnFormula totalsRowFormula".split()
_BY_FORMULA, _BY_LIST = "a formula depends on the text", "a validation list has the text"
_BY_FILTER, _BY_PIVOT = "a filter tests the text", "a pivot table has the text"
_BY_NAME = "a formula, query or slicer names the table's column"


class Compared:
    """A text that is compared in one cell stays in all, as a formula may copy it from there."""

    def __init__(self, workbook: Workbook) -> None:
        self._package = workbook.package
        self._sheets = {_key(sheet.name): sheet for sheet in workbook.sheets}
        self._tables = {_key(t.name): (s, t) for s in workbook.sheets for t in s.tables}
        self._texts: dict[str, str] = {}  # each with the reason
        self._columns: set[tuple[str, str]] = set()  # each with its table, if that is known
        self._areas: dict[tuple[str, Area], str] = {}  # yet to be read, each with the reason
        self._shared: dict[tuple[str, str], Element] = {}  # formulas, by sheet and number
        self._names: defaultdict[str, list[Formula]] = defaultdict(list)
        self._followed: set[tuple[str, str, Edge]] = set()
        self._read_names(workbook)
        for sheet in workbook.sheets:
            for root in sheet.root, *(table.root for table in sheet.tables):
                self._read_formulas(sheet, root)
                self._read_filters(sheet, root)
            self._read_pivot_tables(sheet)
        for part in self._package.related_parts(workbook.part, "slicerCache"):
            self._columns.add(("", _key(unescape(self._package.root(part).get("sourceName", "")))))
        self._keep_joined()
        self._read_areas()
        self._headers = dict.fromkeys(self._named_headers(), _BY_NAME)

    def reason_for_text(self, text: str) -> str | None:
        return self._texts.get(_key(text)) if text.strip() else None

    def reason(self, sheet: Sheet, position: tuple[int, int]) -> str | None:
        named = self._headers.get((sheet.part, position))
        return named or self.reason_for_text(sheet.cells[position].value)

    def _keep(self, text: str, reason: str) -> None:
        self._texts.setdefault(_key(text), reason)

    def _keep_area(self, sheet: Sheet, area: Area, reason: str, edge: Edge = "") -> None:
        area = area._replace(right=area.left) if edge == "left" else area
        area = area._replace(bottom=area.top) if edge == "top" else area
        self._areas.setdefault((_key(sheet.name), area), reason)

    def _parse(self, text: str) -> Formula:
        formula = Formula(text := unescape(text))
        for table, columns in structured_references(text):
            self._columns.update((_key(table), _key(column)) for column in columns)
        for string in formula.strings:
            self._keep(string, _BY_FORMULA)
            self._keep(string.lstrip("<>="), _BY_FORMULA)  # as a criterion
        return formula

    def _read_names(self, workbook: Workbook) -> None:
        for element in workbook.root.iter("{*}definedName"):
            self._names[_key(element.get("name", ""))].append(self._parse(element.text or ""))
        compared = (r for each in self._names.values() for f in each for r in f.compared)
        for reference in compared if workbook.sheets else ():
            self._follow(workbook.sheets[0], reference, _BY_FORMULA, LAST_ROW, LAST_COLUMN)

    def _read_formulas(self, sheet: Sheet, root: Element) -> None:
        for element in descendants(root, _FORMULAS):
            if not element.text:
                continue
            if number := element.get("si"):
                self._shared[sheet.part, number] = element
            rule = next(element.iterancestors("{*}dataValidation", "{*}cfRule"), element)
            if is_list := rule.get("type") == "list":
                for item in unescape(element.text).strip('"').replace('""', '"').split(","):
                    self._keep(item, _BY_LIST)
            formula = self._parse(element.text)
            compared = formula.compared + [Reference(r) for r in formula.references if is_list]
            if rule.get("operator") in ("equal", "notEqual") and rule.get("type") == "cellIs":
                compared += map(Reference, formula.references)
            reach = _reach(element) if compared else (0, 0)
            for reference in compared:
                self._follow(sheet, reference, _BY_LIST if is_list else _BY_FORMULA, *reach)

    def _follow(self, home: Sheet, start: Reference, reason: str, down: int, across: int) -> None:
        """Through names, which may be defined by other names."""
        waiting = [(start.text, down, across)]
        while waiting:
            text, down, across = waiting.pop()
            owner, _, local = text.rpartition("!") if "[" not in text else ("", "", text)
            owner = _key(re.sub(r"^'|'$|'(?=')", "", owner))
            sheet, key = self._sheets.get(owner) if owner else home, _key(local)
            if key in self._names or "[" in key or key in self._tables:
                if (seen := (home.part, key, start.edge)) not in self._followed:
                    self._followed.add(seen)
                    references = (r for each in self._names.get(key, ()) for r in each.references)
                    waiting += ((each, LAST_ROW, LAST_COLUMN) for each in references)
                    for found in self._table_areas(home, local):
                        self._keep_area(*found, reason, start.edge)
            elif sheet and (area := Area.parse(local, down, across)):
                self._keep_area(sheet, area, reason, start.edge)

    def _table_areas(self, home: Sheet, reference: str) -> Iterator[tuple[Sheet, Area]]:
        name, columns = next(structured_references(reference), (reference, []))
        named = [self._tables[_key(name)]] if _key(name) in self._tables else []
        for sheet, table in named if name else [(home, each) for each in home.tables]:
            area, wanted = table.area, set(map(_key, columns))
            if "#headers" in reference.lower() and "#data" not in reference.lower():
                area = area._replace(bottom=area.top)
            elif not re.search("#all|#headers", reference.lower()):
                area = area._replace(top=area.top + table.has_header)
            numbered = enumerate(table.columns, area.left)
            found = [number for number, column in numbered if _column_key(column) in wanted]
            if found or not wanted:
                yield sheet, area._replace(left=found[0], right=found[-1]) if found else area

    def _read_filters(self, sheet: Sheet, root: Element) -> None:
        for element in root.iter("{*}filter", "{*}customFilter"):
            self._keep(value := unescape(element.get("val", "")), _BY_FILTER)
            if local_name(element) == "customFilter" and is_pattern(value):
                above = {k: v for each in element.iterancestors() for k, v in each.items()}
                area, offset = Area.parse(above.get("ref", "")), above.get("colId", "")
                if area and re.fullmatch("[0-9]{1,5}", offset):
                    body = area._replace(top=area.top + 1, left=area.left + int(offset))
                    self._keep_area(sheet, body, _BY_FILTER, "left")

    def _read_pivot_tables(self, sheet: Sheet) -> None:
        """Their fields and items are known by name, and their cells are written on a refresh."""
        for part in self._package.related_parts(sheet.part, "pivotTable"):
            for location in self._package.root(part).iterfind("{*}location"):
                if area := Area.parse(location.get("ref", "")):
                    self._keep_area(sheet, area, _BY_PIVOT)
            for cache in self._package.related_parts(part, "pivotCacheDefinition"):
                for each in self._package.root(cache).iter("{*}cacheField", "{*}s"):
                    self._keep(unescape(each.get("name") or each.get("v", "")), _BY_PIVOT)

    def _keep_joined(self) -> None:
        """A text that is compared may be put together from cells, none of which has it."""
        for sheet in self._sheets.values():
            for position, (value, _, formula) in sheet.cells.items():
                if formula is None or not value or not (reason := self.reason_for_text(value)):
                    continue
                master = self._shared.get((sheet.part, formula.get("si", "")), formula)
                if re.search("&|CONCAT|TEXTJOIN", master.text or ""):
                    self._keep_area(sheet, Area(*position, *position), reason)

    def _read_areas(self) -> None:
        """A cell is visited once, though each row's formula may search all the rows above it."""
        unvisited: dict[str, dict[int, list[int]]] = {name: {} for name in self._sheets}
        for name, sheet in self._sheets.items() if self._areas else ():
            for row, column in sorted(sheet.cells):
                unvisited[name].setdefault(column, []).append(row)
        columns = {name: sorted(found) for name, found in unvisited.items()}
        while self._areas:
            (name, area), reason = self._areas.popitem()
            for column in columns[name][_between(columns[name], area.left, area.right)]:
                rows = unvisited[name][column]
                for row in rows[(within := _between(rows, area.top, area.bottom))]:
                    self._keep_cell(self._sheets[name], (row, column), reason)
                del rows[within]

    def _keep_cell(self, sheet: Sheet, position: tuple[int, int], reason: str) -> None:
        """And, if it has a formula, the cells that its text is made from."""
        value, _, formula = sheet.cells[position]
        self._keep(value, reason)
        if formula is not None and (number := formula.get("si")):
            formula = self._shared.pop((sheet.part, number), None)
        if formula is not None:
            for reference in Formula(unescape(formula.text or "")).references:
                self._follow(sheet, Reference(reference), reason, *_reach(formula))

    def _named_headers(self) -> Iterator[tuple[str, tuple[int, int]]]:
        for name, (sheet, table) in self._tables.items():
            is_linked = table.root.get("tableType", "worksheet") != "worksheet"
            for number, column in enumerate(table.columns, table.area.left):
                key = _column_key(column)
                if table.has_header and (is_linked or {(name, key), ("", key)} & self._columns):
                    yield sheet.part, (table.area.top, number)


def _reach(formula: Element) -> tuple[int, int]:
    """How far down and across a formula is filled, if it is shared, a rule's or a table's."""
    for each in formula, *formula.iterancestors():
        cells = each.get("sqref") or each.get("ref")
        if local_name(each) == "c":
            break
        areas = list(
            filter(None, map(Area.parse, (cells or each.findtext("{*}sqref", "")).split()))
        )
        if areas and each.get("t") != "array":
            tops, lefts, bottoms, rights = zip(*areas, strict=True)
            return max(bottoms) - min(tops), max(rights) - min(lefts)
    return 0, 0


def _between(numbers: list[int], first: int, last: int) -> slice:
    return slice(bisect_left(numbers, first), bisect_right(numbers, last))


def _column_key(column: Element) -> str:
    return _key(unescape(column.get("name", "")))


def _key(text: str) -> str:
    """Excel ignores case, and formulas often trim."""
    return " ".join(text.split()).casefold()
