"""Updates a file that holds its sources too, and marks what awaits review."""

from dataclasses import replace

from sartor.formats.corpora.units import ReadOptions
from sartor.formats.documents.document import Target, Unit
from sartor.formats.documents.registry import Format
from sartor.formats.documents.templates import synchronized
from sartor.formats.lock import text_digest
from sartor.formats.plurals import form_of
from sartor.memory.importing import ImportReport, OtherLanguagesError, read_with_units
from sartor.project.layout import Output
from sartor.project.record import Lock, Record, by
from sartor.project.update import SOURCE_CHANGED, PersonsPair, Rules, Update, Written


class BilingualUpdate(Update):
    """`template` is the source, as a file of the output's format."""

    def __init__(
        self,
        kind: Format,
        template: bytes,
        output: Output,
        existing: bytes | None,
        lock: Lock,
        rules: Rules,
    ) -> None:
        super().__init__(output, existing, lock, rules)
        self._kind = kind
        self._own = {each.translation for each in lock.records if not each.is_persons}
        content = template
        if existing and not output.is_in_place:
            with self.as_file(template) as path:
                content, self.removed, outdated, orphaned = synchronized(
                    output.path, path, self._is_own
                )
            outdated = [] if rules.accepts_outdated else outdated
            self.outdated = len(outdated)
            self.notices += ((place, SOURCE_CHANGED) for place in outdated)
            stay = f"translations by a person whose source has changed or gone stay: {orphaned:,}"
            self.notices += [("", stay)] * bool(orphaned)
        with self.as_file(content) as path:
            self._document = kind.open(path, replace(rules.options, redo_fuzzy=True))
        self.units = self._document.units(output.language)
        made = {(each.translation, each.source) for each in lock.records}
        is_due = [self._is_due(unit, made) for unit in self.units]
        # The forms of a plural are written together.
        places = {
            u.place for u, due in zip(self.units, is_due, strict=True) if due and form_of(u.context)
        }
        for number, unit in enumerate(self.units):
            if (
                unit.draft
                and not is_due[number]
                and not (unit.place in places and self._is_own(unit.draft))
            ):
                self.kept[number] = unit.draft, Record.of("person", unit.draft, unit.text)
        if existing:
            self._read_confirmed()

    def _read_confirmed(self) -> None:
        path, earlier = self.output.path, by("source", self.lock.records)
        options = ReadOptions(self.rules.options.languages[0], self.output.language)
        try:
            for _, pair in read_with_units(path, options, ImportReport(str(path))):
                is_edit = text_digest(pair.source) in earlier and not self._is_own(pair.target)
                self.persons_pairs.append(
                    PersonsPair(pair.source, pair.target, pair.context, is_edit)
                )
        except OtherLanguagesError:
            pass  # a catalogue that has only other languages so far

    def finish(self, translated: dict[int, Target]) -> Written:
        targets = [
            translated.get(number) or Target(unit.text, False, [], is_withheld=True)
            for number, unit in enumerate(self.units)
        ]
        content = self._document.render(self.output.language, targets)
        # A plural form may have been written as its variant came out.
        with self.as_file(content) as path:
            written = self._kind.open(path, replace(self.rules.options, redo_fuzzy=True))
        due = {(self.units[n].text, self.units[n].context) for n in translated}
        records = [
            Record.of("machine", each.draft, each.text)
            for each in written.units(self.output.language)
            if each.draft and (each.text, each.context) in due and not each.is_variant
        ]
        return Written(content, self.lock.records + records)

    def _is_due(self, unit: Unit, made: set[tuple[str, str]]) -> bool:
        if unit.is_variant or not unit.draft or self.rules.options.redo_fuzzy:
            return not unit.is_variant
        is_current = (text_digest(unit.draft), text_digest(unit.text)) in made
        return self._is_own(unit.draft) and (self.rules.redoes or not is_current)

    def _is_own(self, translation: str) -> bool:
        return text_digest(translation) in self._own
