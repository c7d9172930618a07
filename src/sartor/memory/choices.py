"""Term choices: the translations that corrections have put in the place of the memory's usual ones.

A store keeps only where each lies in its pair, so that it holds no word that an erasure could miss.
"""

import codecs
import csv
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sartor.errors import SartorError
from sartor.formats.corpora.units import as_datetime
from sartor.formats.output import write_atomically
from sartor.formats.streams import format_suffix
from sartor.memory.corrections import changes
from sartor.memory.criteria import Criteria
from sartor.memory.glossary import Glossary
from sartor.memory.lexicon import USES
from sartor.memory.store import ChoiceRow, Record, Store
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language
from sartor.text.terms.term import Term

if TYPE_CHECKING:
    from sartor.memory.view import MemoryView

REPEATS = 3  # pairs that are noted for one choice, so that it outlasts an edit of the first


@dataclass(frozen=True)
class TermChoice:
    source: str
    target: str
    replaces: tuple[str, ...]  # the memory's usual translation, and earlier choices
    origin: str
    date: datetime
    pair: tuple[str, str]  # the latest correction that has it


class _Made(NamedTuple):
    """One correction's choice."""

    source: str
    row: ChoiceRow
    store: Store  # that has the pair
    record: Record


class TermChoices:
    """Those of one view of a memory, as of one revision."""

    def __init__(
        self, memory: "MemoryView", stores: Sequence[Store], origins: Sequence[str] | None
    ) -> None:
        self._memory, self._stores, self._lexicon = memory, stores, memory.lexicon
        self._histories: dict[str, list[_Made]] = {}  # by source, the latest last
        rows = sorted((row for store in stores for row in store.choices()), key=lambda r: r.date)
        criteria = Criteria(origins, fingerprints=[row.fingerprint for row in rows])
        pairs = {r.fingerprint: (s, r) for s in stores if rows for r in s.select(criteria)}
        for row in rows:
            if row.fingerprint in pairs and (made := self._read(row, *pairs[row.fingerprint])):
                self._histories.setdefault(made.source, []).append(made)
        is_english = memory.languages[0].code == "en"
        # Their targets are worked out only when they are needed.
        self._sources = Glossary.of(
            Term(source, ("",), is_english, authority="correction") for source in self._histories
        )

    def terms_in(self, text: str, glossary: Glossary) -> list[Term]:
        """The glossary's, and the choices that it does not overrule."""
        terms = []
        for term in glossary.terms_in(text, self._sources):
            if term.authority == "glossary":
                terms.append(term)
            elif avoided := self.replaced(term.source):
                target = self._target(self._histories[term.source][-1])
                terms.append(term._replace(targets=(target,), avoided=avoided))
        return terms

    def listed(self, pair: tuple[str, str] | None = None) -> list[TermChoice]:
        """The latest first. With a `pair`, only those that it has made."""
        latest = sorted((h[-1] for h in self._histories.values()), key=lambda made: -made.row.date)
        return [
            TermChoice(
                made.source,
                self._target(made),
                replaced,
                made.record.origin,
                as_datetime(made.row.date),
                made.record[2:4],
            )
            for made in latest
            if pair in (None, made.record[2:4]) and (replaced := self.replaced(made.source))
        ]

    def replaced(self, source: str) -> tuple[str, ...]:
        """What a choice for it stands in for; nothing, if none is in force."""
        if not (history := self._histories.get(source)):
            return ()
        lexicon = self._lexicon
        # Only pairs from before the first choice tell the usual translation.
        usual = lexicon.usual_before(source, history[0].store, history[0].record.id)
        olds = [*([usual.text] if usual else []), *map(self._target, history)]
        distinct = {lexicon.key(old): old for old in reversed(olds)}
        del distinct[lexicon.key(olds[-1])]
        return tuple(reversed(distinct.values()))

    def uses(self, source: str) -> tuple[str, ...]:
        """The latest translations that chose a term for it."""
        return tuple(made.record.target for made in self._histories.get(source.lower(), [])[-USES:])

    def drop(self, source: str) -> bool:
        history = self._histories.get(self._lexicon.singular(" ".join(source.lower().split())))
        for store in self._stores if history else ():
            store.drop_choices([made.row for made in history or ()])
        return bool(history)

    def export(self, path: Path) -> int:
        """As a glossary for Excel too. Each cell starts with a letter, so none is a formula."""
        if (suffix := format_suffix(path)) not in (".csv", ".tsv"):
            raise SartorError(f"{path}: term choices are written to a .csv or a .tsv file")
        rows = sorted((each.source, each.target) for each in self.listed())
        with write_atomically(path) as stream:
            dialect = "excel" if suffix == ".csv" else "excel-tab"
            writer = csv.writer(codecs.getwriter("utf-8-sig")(stream), dialect)
            writer.writerows([tuple(map(str, self._memory.languages)), *rows])
        return len(rows)

    def made_by(self, record: Record, date: int) -> list[ChoiceRow]:
        """Of a confirmed pair that is not in the memory yet."""

        def chosen(phrase: str) -> str | None:
            return self._target(history[-1]) if (history := self._histories.get(phrase)) else None

        rows = []
        for source, target in changes(Pair(record.source, record.target), self._lexicon, chosen):
            row = ChoiceRow(record.fingerprint, record.source_language, *source, *target, date)
            made = _Made(self._phrase(row, record), row, self._stores[0], record)
            latest = list(map(self._target, self._histories.get(made.source, [])[-REPEATS:]))
            if latest != [self._target(made)] * REPEATS:
                rows.append(row)
        return rows

    def _read(self, row: ChoiceRow, store: Store, record: Record) -> _Made | None:
        source, target = self._memory.languages
        record = record.towards(source, target)
        is_forwards = Language.parse(row.source_language).serves(source)
        if not is_forwards or Language.parse(record.target_language) != target:
            return None
        return _Made(self._phrase(row, record), row, store, record)

    def _phrase(self, row: ChoiceRow, record: Record) -> str:
        return self._lexicon.singular(record.source[row.source_start : row.source_end].lower())

    def _target(self, made: _Made) -> str:
        phrase, row, _, record = made
        is_plural = phrase != record.source[row.source_start : row.source_end].lower()
        number = is_plural if self._memory.languages[0].code == "en" else None
        return self._lexicon.lemma(
            record.target, (row.target_start, row.target_end), phrase, number
        )
