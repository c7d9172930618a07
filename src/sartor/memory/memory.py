"""A translation memory, and the ways to change it: imports, corrections and erasures."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sartor.errors import SartorError
from sartor.formats.corpora.readers import READERS, find_files
from sartor.formats.output import refuse_to_replace
from sartor.formats.streams import format_suffix
from sartor.memory import derived
from sartor.memory.choices import TermChoice
from sartor.memory.criteria import Criteria, refuse_blank
from sartor.memory.database import is_store
from sartor.memory.importing import ImportReport, import_files
from sartor.memory.matches import Match, as_record
from sartor.memory.origins import CORRECTIONS
from sartor.memory.store import Record, Store
from sartor.memory.stored_glossary import erase_entries
from sartor.memory.view import MemoryView, as_paths
from sartor.memory.view import PathName as PathName
from sartor.text.limits import refuse_unfit

Lesson = tuple[str, str, str]  # a source, its translation, and their context
MAX_CORRECTIONS = 50  # new pairs at a time; more are an import


class Memory(MemoryView):
    """`Memory("client.sartor", "old.tmx", source="en", target="de")`; the first has priority.

    The languages may be left out where the files name just one pair. With `origins`, it sees
    only the pairs that came from there. `watch` is shown the pairs of each file as they are read.
    Any number of threads may use it and its views at once.
    """

    @staticmethod
    def create(path: PathName, **options: Any) -> "Memory":
        """Open the store at `path`, making it first if there is none."""
        (path,) = as_paths([path])
        is_taken = path.exists() and (path.is_dir() or path.stat().st_size > 0)
        if not is_store(path) and (is_taken or format_suffix(path) in READERS):
            raise SartorError(f"{path}: not a store; name one first, such as client.sartor")
        Store(path).database.close()
        return Memory(path, **options)

    def opener(self) -> Callable[[], "Memory"]:
        """Opens the same files again, and can be pickled. Pairs that are in no file cannot."""
        if self._held_out or (len(self.stores) > len(self._sources) and len(self)):
            raise SartorError("only a memory whose pairs are in files can be pickled")
        paths = [path.absolute() for path in self.paths]
        options = {k: v for k, v in vars(self._options).items() if k != "takes_drafts"}
        return partial(Memory, *paths, origins=self._origins or (), **options)

    @property
    def own_origin(self) -> str:
        """That its corrections get."""
        return self._origin(None) or CORRECTIONS

    def add(
        self, source: str, target: str, *, context: str = "", origin: str | None = None
    ) -> None:
        """Put a correction into the first store. It counts from the next sentence on."""
        origin = self._origin(origin) or CORRECTIONS
        first, second = map(str, self.languages)
        self.confirm(Record(first, second, source, target, origin, context))

    def learn(
        self, pairs: Sequence[Lesson], corrections: Sequence[Lesson], *, origin: str | None = None
    ) -> None:
        """Many at once. More corrections than a person makes at a sitting choose no terms."""
        if len(corrections) > MAX_CORRECTIONS:
            pairs, corrections = [*pairs, *corrections], []
        own, (first, second) = self._origin(origin) or CORRECTIONS, map(str, self.languages)
        date = time.time_ns() // 1000
        self.stores[0].add(Record(first, second, *each[:2], own, each[2], date) for each in pairs)
        for source, target, context in corrections:
            self.add(source, target, context=context, origin=origin)

    def correct(self, match: Match, target: str) -> None:
        """Replace the translation of that one pair. It keeps its languages, origin and context."""
        old = as_record(match)
        with self._correcting:  # or two opposite corrections would erase each other's pair
            self.confirm(old._replace(target=target))
            if target != old.target:
                if self.files_with(match):
                    self.stores[0].mark_replaced(old)
                self.supersede(match)

    def supersede(self, match: Match) -> None:
        """Takes out a pair that a correction stands for. A model that has learnt it stays."""
        record = as_record(match)
        for models in self.store_models:
            models.supersede(record)
        self._remove(Criteria(self._origins, fingerprints=[record.fingerprint]))

    def confirm(self, record: Record, copy: Store | None = None) -> None:
        """Adds a pair with the term choices that it makes. A file's pair goes into its `copy`."""
        if not record.source.strip() or not record.target.strip():
            raise SartorError("a pair needs text on both sides")
        refuse_unfit(record.source + record.target + record.context)
        # It must be the newest, even beside pairs from a computer whose clock was wrong.
        view = self.between(record.source_language, record.target_language, may_be_empty=True)
        dates = [m.date for m in view.namesakes(record.source, 5) if m.similarity == 1 and m.date]
        date = max([time.time_ns() // 1000, *(int(each.timestamp() * 1e6) + 2 for each in dates)])
        choices = view.choices.made_by(record, date)
        if not (choices or self.is_limited or record.origin == CORRECTIONS):
            choices = view.with_origins([record.origin]).choices.made_by(record, date)
        if copy:
            copy.add([record])
        if choices or not copy:
            self.stores[0].add([] if copy else [record._replace(date=date)], choices)

    def term_choices(self) -> list[TermChoice]:
        """What corrections have taught, the latest first."""
        return self.choices.listed()

    def drop_term_choice(self, source: str) -> bool:
        """Its pairs stay. Says whether there was one for that source term."""
        refuse_unfit(source)
        return self.choices.drop(source)

    def export_term_choices(self, path: PathName) -> int:
        """Write them to a .csv or .tsv glossary, and say how many."""
        refuse_to_replace(Path(path), self.paths)
        return self.choices.export(Path(path))

    def add_files(
        self,
        *paths: PathName,
        origin: str | None = None,
        aligned: bool = False,
        columns: Sequence[str] = (),
        encoding: str | None = None,
    ) -> list[ImportReport]:
        """Put the pairs of files and folders into the first store: all of them, or none.

        With no `origin`, it is the first of the memory's `origins`, or else each file's path.
        """
        origin = self._origin(origin)
        found = find_files(as_paths(paths), are_aligned=aligned)
        files = [file for files in found.values() for file in files]
        own = self._options
        options = replace(
            own, columns=tuple(columns) or own.columns, encoding=encoding or own.encoding
        )
        return import_files(self.stores[0], files, options, origin, self._watch)

    def remove(self, *texts: str, containing: str | None = None) -> int:
        """Erase the pairs that have all these segments, or this phrase, and say how many.

        With neither, a memory that is limited to some origins erases all of theirs.
        """
        refuse_unfit("".join(texts) + (containing or ""))
        refuse_blank("a text to remove", *texts, containing)
        if not (texts or containing or self._origins):
            raise SartorError("say what to remove: a text, a phrase or an origin")
        criteria = replace(
            self._criteria, texts=texts, containing=containing or "", is_thorough=True
        )
        for store in self.stores:
            erase_entries(store, criteria)
        return self._erase(criteria)

    def remove_pair(self, source: str, target: str) -> int:
        """Erase that pair in every context and origin that it has, and say in how many."""
        refuse_unfit(source + target)
        return self._erase(replace(self._criteria, pair=(source, target)))

    def remove_match(self, *matches: Match) -> int:
        """Erase just those pairs, and say how many the stores had."""
        fingerprints = [as_record(match).fingerprint for match in matches]
        return self._erase(Criteria(self._origins, fingerprints=fingerprints))

    def files_with(self, match: Match) -> list[Path]:
        """Those that have the pair and are no stores, so that nothing can be erased from them."""
        criteria = Criteria(fingerprints=[as_record(match).fingerprint])
        return [path for path, copy in self.copies.items() if list(copy.select(criteria))]

    def _origin(self, given: str | None) -> str | None:
        """For new pairs. A memory that is limited to some origins would not see others."""
        refuse_blank("an origin", given)
        return given or (self._origins[0] if self._origins else None)

    def _erase(self, criteria: Criteria) -> int:
        try:
            return self._remove(criteria)
        finally:
            for models in self.store_models:
                models.erase(criteria)

    def _remove(self, criteria: Criteria) -> int:
        gone, (first, *others) = None, self.stores
        try:
            # A removal that could not rewrite the store is finished by repeating it.
            removed = first.remove(criteria, always_rewrites=criteria.is_thorough)
            gone = removed + [holding for store in others for holding in store.remove(criteria)]
        finally:
            self._parts.clear()
            derived.erase(self._sources, gone)
        return sum(holding.pairs for holding in gone)
