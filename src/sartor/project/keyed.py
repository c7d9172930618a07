"""Updates a file whose translations are found by their keys."""

from collections.abc import Iterator

from sartor.errors import SartorError
from sartor.formats.documents.document import KeyedDocument, Target
from sartor.formats.lock import text_digest
from sartor.project.layout import Output
from sartor.project.record import NONE, Lock, Record, by
from sartor.project.update import Rules, Update, Written


class KeyedUpdate(Update):
    def __init__(
        self,
        document: KeyedDocument,
        output: Output,
        existing: bytes | None,
        lock: Lock,
        rules: Rules,
    ) -> None:
        super().__init__(output, existing, lock, rules)
        self._document, self.units = document, document.units(output.language)
        self._texts = document.translations_in(output.path) if existing else {}
        self._by_key = by("key", lock.records)
        self._keyless = by("translation", self._by_key.get(NONE, ()))
        self._sources = {
            each.key: text_digest(each.text) for each in self.units if not each.is_variant
        }
        self._constants = {k: v for k, v in document.contents().items() if k not in self._sources}
        self._gone = {
            key: record
            for key in self._texts.keys() - self._sources.keys() - self._constants.keys()
            if (record := self._record(key))
        }
        self._weigh_all()
        self.removed = len(self._gone)
        kept = {text for text, _ in self.kept.values()}
        lost = (key for key in self._gone if self._is_persons(key) and self._texts[key] not in kept)
        self.tell_of_removed(len(list(lost)))

    def finish(self, translated: dict[int, Target]) -> Written:
        stay = {
            self.units[n].key
            for n, (text, _) in self.kept.items()
            if text == self._texts.get(self.units[n].key)
        }
        renewed = self._sources.keys() - stay
        renewed |= {
            key for key in self._constants if self._record(key) and not self._is_persons(key)
        }
        content, texts = self._document.merge(
            self.output.language,
            self.targets(translated),
            renewed.__contains__,
            self._gone.__contains__,
        )
        for key in self._texts.keys() - renewed - self._gone.keys():
            if texts.get(key) != self._texts[key] and not self.lock.is_pristine(
                self.existing or b""
            ):
                raise SartorError(
                    f"{self.output.path}: its “{key}” does not fit the source, and would be lost;"
                    " mend or delete it"
                )
        if lacking := self._sources.keys() - texts.keys():
            raise SartorError(
                f"{self.output.path}: it has a string where “{min(lacking)}” belongs; delete that"
            )
        records = self.records(translated, [texts.get(each.key, "") for each in self.units])
        copies = ((key, text) for key, text in self._constants.items() if texts.get(key) == text)
        return Written(content, records + [Record.of("machine", t, t, key) for key, t in copies])

    def _weigh_all(self) -> None:
        moved, present = dict(self._moved()), set(self._sources.values())
        for number, unit in enumerate(self.units):
            if unit.is_variant:
                continue
            text, record = self._texts.get(unit.key, ""), self._record(unit.key)
            is_free = not text.strip() or (record and not self._is_persons(unit.key))
            has_moved_on = (
                record and record.source != self._sources[unit.key] and record.source in present
            )
            is_current = record and record.source == self._sources[unit.key]
            if (is_free or has_moved_on) and not is_current and self._sources[unit.key] in moved:
                text, record = moved[self._sources[unit.key]]
            if text.strip():
                self.weigh(number, text, record)

    def _moved(self) -> Iterator[tuple[str, tuple[str, Record]]]:
        """By their source, the translations whose key is renamed, or has shifted in a list."""
        for key, text in self._texts.items():
            if (record := self._record(key)) and record.source != self._sources.get(key):
                yield record.source, (text, record)

    def _record(self, key: str) -> Record | None:
        """A merge may have left several."""
        translation, source = text_digest(self._texts.get(key, "")), self._sources.get(key)
        own = self._by_key.get(text_digest(key)) or self._keyless.get(translation, [])
        return max(
            own, key=lambda e: (e.translation == translation, e.source == source), default=None
        )

    def _is_persons(self, key: str) -> bool:
        record = self._record(key)
        return (
            not record
            or record.is_persons
            or record.translation != text_digest(self._texts.get(key, ""))
        )
