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
    from sartor.memory.memory import Memory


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
    target: str
    row: ChoiceRow
    store: Store  # that has the pair
    record: Record


class TermChoices:
    """Those of one view of a memory, as of one revision."""

    def __init__(
        self, memory: "Memory", stores: Sequence[Store], origins: Sequence[str] | None
    ) -> None:
        self._memory, self._stores, self._lexicon = memory, stores, memory.lexicon
        self._histories: dict[str, list[_Made]] = {}  # by source, the latest last
        rows = sorted((row for store in stores for row in store.choices()), key=lambda r: r.date)
        criteria = Criteria(origins, fingerprints=[row.fingerprint for row in rows])
        pairs = {r.fingerprint: (s, r) for s in stores if rows for r in s.select(criteria)}
        for row in rows:
            if row.fingerprint in pairs and (made := self._read(row, *pairs[row.fingerprint])):
                self._histories.setdefault(made.source.lower(), []).append(made)
        latest = (history[-1] for history in self._histories.values())
        is_english = memory.languages[0].code == "en"
        self.glossary = Glossary.of(
            Term(each.source, (each.target,), is_english, authority="correction") for each in latest
        )

    def listed(self, pair: tuple[str, str] | None = None) -> list[TermChoice]:
        """The latest first. With a `pair`, only those that it has made."""
        latest = sorted((h[-1] for h in self._histories.values()), key=lambda made: -made.row.date)
        return [
            TermChoice(
                source,
                target,
                self.replaced_by(source),
                record.origin,
                as_datetime(row.date),
                (record.source, record.target),
            )
            for source, target, row, _, record in latest
            if pair in (None, (record.source, record.target))
        ]

    def replaced_by(self, source: str) -> tuple[str, ...]:
        """Only pairs from before the first choice tell the usual translation."""
        history, lexicon = self._histories[source.lower()], self._lexicon
        usual = lexicon.usual_before(source.lower(), history[0].store, history[0].record.id)
        olds = [usual.text] if usual else []
        olds += (made.target for made in history)
        distinct = {lexicon.key(old): old for old in reversed(olds)}
        del distinct[lexicon.key(history[-1].target)]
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
        """As a glossary that Excel opens too. Says how many it has."""
        if (suffix := format_suffix(path)) not in (".csv", ".tsv"):
            raise SartorError(f"{path}: term choices are written to a .csv or a .tsv file")
        rows = sorted((each.source, each.target) for each in self.listed())
        with write_atomically(path) as stream:
            dialect = "excel" if suffix == ".csv" else "excel-tab"
            writer = csv.writer(codecs.getwriter("utf-8-sig")(stream), dialect)
            writer.writerows(
                [tuple(map(str, self._memory.languages)), *rows]
            )  # each starts with a letter
        return len(rows)

    def made_by(self, record: Record, date: int) -> list[ChoiceRow]:
        """Of a confirmed pair that is not in the memory yet."""
        found = changes(Pair(record.source, record.target), self._lexicon, list(self.glossary))
        return [
            ChoiceRow(record.fingerprint, record.source_language, *source, *target, date)
            for source, target in found
        ]

    def _read(self, row: ChoiceRow, store: Store, record: Record) -> _Made | None:
        source, target = self._memory.languages
        record = record.towards(source, target)
        is_forwards = Language.parse(row.source_language).serves(source)
        if not is_forwards or Language.parse(record.target_language) != target:
            return None
        written = record.source[row.source_start : row.source_end]
        phrase = self._lexicon.singular(" ".join(written.lower().split()))
        span = row.target_start, row.target_end
        is_plural = phrase != written.lower() if source.code == "en" else None
        lemma = self._lexicon.lemma(record.target, span, phrase, is_plural)
        return _Made(phrase, lemma, row, store, record)
