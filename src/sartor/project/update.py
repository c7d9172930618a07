"""What a run has to do to one output. Each kind of document finds that out in its own way."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sartor.formats.documents.document import OpenOptions, Target, Unit
from sartor.formats.lock import LockFiles, text_digest
from sartor.formats.streams import unpacked_name
from sartor.formats.temporary import on_disk
from sartor.project.layout import Output
from sartor.project.record import EDITED, NONE, OUTDATED, UNKNOWN, Lock, Record

SOURCE_CHANGED = "the source has changed, and a person's translation stays"


@dataclass(frozen=True)
class Rules:
    options: OpenOptions = field(default_factory=OpenOptions)
    redoes: bool = False  # Sartor's own translations
    accepts_outdated: bool = False
    written: LockFiles = field(default_factory=LockFiles)


class PersonsPair(NamedTuple):
    """A translation by a person, which the run learns from."""

    source: str
    target: str
    context: str
    is_edit: bool  # of Sartor's, and so a choice of terms


class Written(NamedTuple):
    content: bytes
    records: list[Record]
    frame: str = NONE


class Update(ABC):
    def __init__(self, output: Output, existing: bytes | None, lock: Lock, rules: Rules) -> None:
        self.output, self.existing, self.lock, self.rules = output, existing, lock, rules
        self.units: list[Unit] = []
        self.kept: dict[int, tuple[str, Record]] = {}  # by unit
        self.redone: dict[int, tuple[str, Record]] = {}  # which stay if the new one is too unsure
        self.persons_pairs: list[PersonsPair] = []
        self.notices: list[tuple[str, str]] = []  # each with a place in the source
        self.removed = self.outdated = 0
        self.needs_copy = False  # as a person may have changed more than can be carried over

    @property
    def due(self) -> list[int]:
        """The units to translate. A variant goes with the unit before it."""
        return [
            number
            for number, unit in enumerate(self.units)
            if number - unit.is_variant not in self.kept and unit.text.strip()
        ]

    @abstractmethod
    def finish(self, translated: dict[int, Target]) -> Written: ...

    def targets(self, translated: dict[int, Target]) -> list[Target]:
        """For all units."""
        return [
            translated.get(number)
            or Target(self.kept.get(number - unit.is_variant, [unit.text])[0], True, [], True)
            for number, unit in enumerate(self.units)
        ]

    def records(self, translated: dict[int, Target], texts: Sequence[str]) -> list[Record]:
        """`texts` are the units' translations as they are read from the output."""
        records = []
        for number, (unit, text) in enumerate(zip(self.units, texts, strict=True)):
            if number in self.kept:
                key = text_digest(unit.key) if unit.key else NONE
                records.append(
                    self.kept[number][1]._replace(translation=text_digest(text), key=key)
                )
            elif number in translated and not unit.is_variant:
                author = "memory" if translated[number].is_from_memory else "machine"
                record = Record.of(author, text, unit.text, unit.key)
                # What is withheld stays due.
                records.append(
                    record._replace(source=NONE) if translated[number].is_withheld else record
                )
        return records

    def weigh(self, number: int, text: str, record: Record | None) -> None:
        """Keeps a unit's translation, unless it is Sartor's and due. `record` is its last."""
        unit = self.units[number]
        now = Record.of("person", text, unit.text)
        if record is None:
            is_own = self.rules.written.has_made(text, unit.text)
            record = now._replace(mark=UNKNOWN if is_own else NONE)
        elif record.translation != now.translation:
            # An edit answers a notice that the source has changed.
            source = now.source if record.mark == OUTDATED else record.source
            record = now._replace(source=source, mark=EDITED)
        elif not record.is_persons and (self.rules.redoes or record.source != now.source):
            if record.source == now.source:
                self.redone[number] = text, record
            return
        if record.source != now.source and not self.rules.accepts_outdated:
            record, self.outdated = record._replace(mark=OUTDATED), self.outdated + 1
            self.notices.append((unit.place, SOURCE_CHANGED))
        elif record.is_persons:
            record = record._replace(
                source=now.source, mark=NONE if record.mark == OUTDATED else record.mark
            )
            if record.mark != UNKNOWN and text != unit.text:
                self.persons_pairs.append(
                    PersonsPair(unit.text, text, unit.context, record.mark == EDITED)
                )
        self.kept[number] = text, record

    def tell_of_removed(self, count: int) -> None:
        if count:
            noun = "translation" if count == 1 else "translations"
            self.notices.append(
                ("", f"{count:,} {noun} by a person removed, as the source has gone")
            )

    def as_file(self, content: bytes) -> AbstractContextManager[Path]:
        """Of the output's kind, unpacked."""
        return on_disk(unpacked_name(self.output.path), content)
