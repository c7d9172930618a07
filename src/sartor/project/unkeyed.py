"""Updates a document, whose translations are known only by their digests and their order."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from sartor.errors import SartorError
from sartor.formats.documents.document import Document, Target, Unit
from sartor.formats.documents.markup import with_tags_of
from sartor.formats.documents.registry import Format
from sartor.formats.lock import text_digest
from sartor.project.layout import Output
from sartor.project.record import NONE, Lock, Record, by, file_digest
from sartor.project.update import Rules, Update, Written


class _Found(NamedTuple):
    """A translation in the output. With no record, a person has just edited or added it."""

    unit: Unit
    record: Record | None


class UnkeyedUpdate(Update):
    def __init__(
        self,
        kind: Format,
        document: Document,
        output: Output,
        existing: bytes | None,
        lock: Lock,
        rules: Rules,
        *,
        is_source_same: bool,
    ) -> None:
        super().__init__(output, existing, lock, rules)
        self._kind, self._document, self.units = kind, document, document.units(output.language)
        self._sources = {n: text_digest(u.text) for n, u in enumerate(self.units) if u.text.strip()}
        self._by_source = by("source", lock.records)
        self._is_left_alone = is_source_same and not rules.redoes
        self._problem = ""
        if existing is None:
            return
        other = kind.open(output.path, rules.options.for_target())
        self._weigh_all([each for each in other.units(output.language) if each.text.strip()])
        frames = {each.frame for each in lock.files} - {NONE}
        if kind.is_binary:
            self.needs_copy = not self._is_left_alone and file_digest(existing) not in frames
        elif lock.files and self._frame_of(other) not in frames:
            self._problem = self._problem or "it has been edited outside its text"
        if self._problem and not (self._is_left_alone or lock.is_pristine(existing)):
            raise SartorError(
                f"{output.path}: {self._problem}, which an update would undo;"
                " bring it into line with its source, or delete it"
            )

    @property
    def due(self) -> list[int]:
        return [] if self._is_left_alone else super().due

    def finish(self, translated: dict[int, Target]) -> Written:
        targets = self.targets(translated)
        if self._is_left_alone:
            kept = self.records({}, [each.text for each in targets])
            frame = next((each.frame for each in self.lock.files), NONE)
            is_whole = len(self.kept) == len(self._sources)
            return Written(self.existing or b"", kept + self.lock.records * (not is_whole), frame)
        content = self._document.render(self.output.language, targets)
        with self.as_file(content) as path:
            written = self._kind.open(path, self.rules.options.for_target())
        read = [each.text for each in written.units(self.output.language)]
        texts = read if len(read) == len(targets) else [each.text for each in targets]
        # A program that saves a binary file changes all of it, so its frame is the whole.
        frame = file_digest(content) if self._kind.is_binary else self._frame_of(written)
        return Written(content, self.records(translated, texts), frame)

    def _weigh_all(self, units: list[Unit]) -> None:
        """The output's texts are lined up with those that the lock file leads one to expect."""
        numbers, texts = list(self._sources), [text_digest(each.text) for each in units]
        # A source that is repeated may have several translations, of which any will do.
        names = {e.translation: own[0].translation for own in self._by_source.values() for e in own}
        expected = [
            names[own[0].translation] if (own := self._by_source.get(source)) else NONE
            for source in self._sources.values()
        ]
        edits = Indel.opcodes([names.get(each, each) for each in texts], expected)
        placed, gaps = dict[int, _Found](), []
        for is_equal, group in groupby(edits, lambda edit: edit.tag == "equal"):
            first, *_, last = [*group] * 2
            places = range(first.src_start, last.src_end)
            wanted = numbers[first.dest_start : last.dest_end]
            gaps += [] if is_equal else [(places, wanted)]
            for at, number in zip(places, wanted, strict=True) if is_equal else ():
                own = self._by_source[self._sources[number]]
                record = next((each for each in own if each.translation == texts[at]), None)
                placed[number] = _Found(units[at], record)
        spare = {self._sources[n] for _, wanted in gaps for n in wanted}
        spare |= self._by_source.keys() - self._sources.values()
        loose = {e.translation: e for e in self.lock.records if e.source in spare}
        found = [[_Found(units[at], loose.get(texts[at])) for at in places] for places, _ in gaps]
        # What has been moved or copied in the source takes its translation along.
        known = {e.record.source: e for e in chain(placed.values(), *found) if e.record}
        present = set(self._sources.values())
        if any(e.record and e.record.source in present for e in chain(*found)):
            self._problem = "its paragraphs are in another order than its source's"
        for own_found, (_, wanted) in zip(found, gaps, strict=True):
            placed |= self._placed(own_found, wanted)
        for number, source in self._sources.items():
            if each := placed.get(number) or known.get(source):
                self._weigh_found(number, each)
        kept = {record.source for _, record in self.kept.values()}
        self.removed = len(known.keys() - self._sources.values() - kept)

    def _placed(self, found: list[_Found], numbers: list[int]) -> Iterator[tuple[int, _Found]]:
        """People's translations between two that are unchanged, each with its likeliest unit."""
        present = set(self._sources.values())
        found = [each for each in found if not (each.record and each.record.source in present)]
        edited = [each for each in found if not each.record]
        unchanged = [n for n in numbers if self._sources[n] in self._by_source]
        if len(found) == len(numbers) and (len(edited) != len(unchanged) or not edited):
            pairs = list(zip(numbers, found, strict=True))
        elif len(edited) == len(unchanged) or not edited:
            pairs = list(zip(unchanged, edited, strict=False))
            new = [n for n in numbers if n not in unchanged]
            for each in (each for each in found if each.record and each.record.is_persons):
                if not new:
                    self.tell_of_removed(1)
                    continue
                if len(new) > 1:
                    self._problem = f"the edit at {each.unit.place} fits no one place in its source"
                pairs.append((new.pop(), each))
        else:
            self._problem = f"the edit at {edited[0].unit.place} fits no one place in its source"
            return
        yield from ((n, each) for n, each in pairs if not each.record or each.record.is_persons)

    def _weigh_found(self, number: int, found: _Found) -> None:
        unit, source = self.units[number], self._sources[number]
        # An edit is of the translation that its unit had, or else of one whose source has changed.
        last = next(iter(self._by_source.get(source, ())), Record("machine", NONE, NONE))
        record = found.record or last
        if not found.record and self._is_left_alone:  # then it answers the notice of that change
            record = last._replace(source=source)
        self.weigh(number, with_tags_of(found.unit, unit), record)

    def _frame_of(self, document: Document) -> str:
        units = document.units(self.output.language)
        blanks = [Target("x" * bool(each.text.strip()), False, [], True) for each in units]
        frame = document.render(self.output.language, blanks).decode("latin-1")
        if any(each.tags for each in units):  # which a translator may move
            frame = " ".join(sorted(re.findall(r"\w+|\S", frame)))
        return text_digest(frame)
