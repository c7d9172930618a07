"""Brings all of a project's outputs up to date."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from sartor.errors import SartorError
from sartor.file_job import as_segment, as_target, is_unsure
from sartor.formats.documents.document import Target
from sartor.formats.lock import LockEntry, Recorder, lock_path, recording
from sartor.formats.output import explain_write_errors, refuse_to_replace, write_atomically
from sartor.formats.resources.parsers import OtherFormatError
from sartor.memory.memory import Memory
from sartor.pipeline.result_cache import result_cache_beside
from sartor.pipeline.values import Translation
from sartor.project.layout import Layout, Output
from sartor.project.planning import State, UnknownOutputError, content_of
from sartor.project.record import NONE, FileRecord, Lock, file_digest, folder_digest
from sartor.project.update import PersonsPair, Rules, Update
from sartor.text.languages import Language
from sartor.translator import Translator


@dataclass
class Summary:
    files: int = 0  # outputs in all
    written: int = 0
    translated: int = 0  # segments
    removed: int = 0
    withheld: int = 0
    unsure: int = 0
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


class Project:
    """Making one reads the files and changes none."""

    def __init__(
        self,
        layouts: Sequence[Layout],
        locales: Sequence[str],
        source: Language,
        rules: Rules,
        inputs: Sequence[Path] = (),
    ) -> None:
        outputs = [each for layout in layouts for each in layout.outputs(locales, source)]
        _refuse_clashes(outputs)
        self._source, self._rules, self.summary = source, rules, Summary(len(outputs))
        self._states: dict[Output, State] = {}
        self.updates: dict[Output, Update] = {}
        for output in outputs:
            with self._apart(output):
                refuse_to_replace(output.path, inputs)
                self._plan(output)
        self.orphans = [path for each in layouts for path in self._orphans(each, outputs)]

    @property
    def due(self) -> int:
        return sum(len(each.due) for each in self.updates.values())

    def run(
        self,
        open_memory: Callable[[Language], Memory],
        open_translator: Callable[[Memory], Translator],
        *,
        min_confidence: float = 0.0,
        advance: Callable[[], object] = lambda: None,
    ) -> Summary:
        """The sentences of all of a language's files share batches. Each is written when done."""
        with recording(None) as recorder:
            for locale in dict.fromkeys(each.locale for each in self.updates):
                updates = self._updates_for(locale)
                with self._translating(updates, open_memory, open_translator) as results:
                    for update in updates:
                        own = (
                            as_target(each, min_confidence) for each in _watched(results, advance)
                        )
                        translated = dict(
                            zip(update.due, islice(own, len(update.due)), strict=True)
                        )
                        with self._apart(update.output):
                            self._write(update, translated, recorder)
        for path in self.orphans:
            with explain_write_errors(path):
                path.unlink()
                lock_path(path).unlink()
            self.summary.remarks.append(f"{path}: removed, as its source has gone")
        return self.summary

    def _plan(self, output: Output) -> None:
        state = self._states[output] = State(output)
        if self._rules.redoes or self._rules.options.redo_fuzzy or not state.is_current:
            update = state.plan(self._source, self._rules)
            if update.units or state.existing or not output.folder:
                self.updates[output] = update

    def _updates_for(self, locale: str) -> list[Update]:
        """Several languages may share a file, which the last has changed."""
        for output in [each for each in self.updates if each.locale == locale and each.is_in_place]:
            del self.updates[output]
            with self._apart(output):
                self._plan(output)
        return [update for output, update in self.updates.items() if output.locale == locale]

    @contextmanager
    def _translating(
        self,
        updates: list[Update],
        open_memory: Callable[[Language], Memory],
        open_translator: Callable[[Memory], Translator],
    ) -> Iterator[Iterator[Translation]]:
        segments = [as_segment(each.units[number]) for each in updates for number in each.due]
        if not segments:
            yield iter(())
            return
        first = updates[0].output
        memory = _taught(open_memory(first.language), list(self._persons_pairs(first.locale)))
        # Beside an output that stays the same however far a run has come.
        beside = next(each.path for each in self._states if each.locale == first.locale)
        _make_folder_for(beside)
        with result_cache_beside(beside.with_name(f".{beside.name}")) as cache:
            yield open_translator(memory).translate_all(segments, cache)

    def _persons_pairs(self, locale: str) -> Iterator[PersonsPair]:
        for output, state in self._states.items():
            if output.locale == locale and output in self.updates:
                yield from self.updates[output].persons_pairs
            elif output.locale == locale and not state.lock.is_pristine(state.existing or b""):
                with suppress(SartorError):
                    yield from state.plan(self._source, self._rules).persons_pairs

    def _write(self, update: Update, translated: dict[int, Target], recorder: Recorder) -> None:
        output, summary = update.output, self.summary
        withheld = [number for number, each in translated.items() if each.is_withheld]
        for number in update.redone.keys() & withheld:
            update.kept[number] = update.redone[number]
            del translated[number]
        content, records, frame = update.finish(translated)
        if content_of(output.path) != update.existing:
            raise SartorError(f"{output.path}: it was changed during the run, and is left as it is")
        # While a translation is outdated, each run is to say so.
        source = self._states[output].source_digest + "!" * bool(update.outdated)
        source = NONE if withheld else source
        is_own = not update.existing or update.lock.is_pristine(update.existing)
        folder = folder_digest(output.folder, output.path, output.template)
        author = "machine" if is_own else "person"
        file = FileRecord(file_digest(content), source, folder, frame, author)
        lock = Lock(records, [] if output.is_in_place else [file])
        if content != update.existing:
            units = update.units
            recorder.add(
                LockEntry("machine", e.text, units[n].text)
                for n, e in translated.items()
                if not e.is_from_memory
            )
            _make_folder_for(output.path)
            if update.needs_copy:
                _copy_aside(update)
            # Whichever of the two outputs a crash leaves, the lock file knows it.
            files = [*update.lock.files, file._replace(source=NONE)]
            Lock(update.lock.records + records, files).write(output.path)
            with write_atomically(output.path) as stream:
                stream.write(content)
            summary.written += 1
        lock.write(output.path)
        written = {
            n: e for n, e in translated.items() if not (e.is_withheld or update.units[n].is_variant)
        }
        summary.translated += len(written)
        summary.withheld += len(withheld)
        summary.removed += update.removed
        summary.unsure += sum(map(is_unsure, written.values()))
        found = ((update.units[n].place, each) for n, e in written.items() for each in e.warnings)
        summary.warnings += described(output, [*found, *update.notices])

    def _orphans(self, layout: Layout, outputs: Sequence[Output]) -> Iterator[Path]:
        """Outputs whose source has left its folder. One that a person has touched stays."""
        wanted = {each.path.absolute() for each in outputs}
        for locale in dict.fromkeys(each.locale for each in outputs):
            for path in sorted(
                {each for each in layout.earlier_outputs(locale) if each.absolute() not in wanted}
            ):
                lock = Lock.beside(path)
                folders = {folder_digest(each, path, layout.template) for each in layout.paths}
                if not any(each.folder in folders for each in lock.files):
                    continue
                if lock.is_pristine(content_of(path) or b""):
                    yield path
                else:
                    self.summary.warnings.append(
                        f"{path}: its source has gone, and a person's work stays"
                    )

    @contextmanager
    def _apart(self, output: Output) -> Iterator[None]:
        """One bad file stops no other."""
        try:
            yield
        except (SartorError, OSError) as error:
            is_foreign = isinstance(error, OtherFormatError) and output.folder
            is_remark = is_foreign or isinstance(error, UnknownOutputError)
            listed = self.summary.remarks if is_remark else self.summary.failures
            listed += [str(error)] * (str(error) not in listed)


def described(output: Output, warnings: Iterable[tuple[str, str]]) -> list[str]:
    """A warning with no place in the source is about the output."""
    return [
        f"{output.source}, {place} ({output.locale}): {each}" if place else f"{output.path}: {each}"
        for place, each in dict.fromkeys(warnings)
    ]


def _taught(memory: Memory, pairs: list[PersonsPair]) -> Memory:
    """For this run alone."""
    if pairs:
        memory = memory.with_scratch()
        edits = [each[:3] for each in pairs if each.is_edit]
        written = [each[:3] for each in pairs if not each.is_edit]
        memory.learn(written, [], origin=None if memory.is_limited else "project")
        memory.learn([], edits)
    return memory


def _watched(
    results: Iterator[Translation], advance: Callable[[], object]
) -> Iterator[Translation]:
    for each in results:
        advance()
        yield each


def _copy_aside(update: Update) -> None:
    path = update.output.path
    copy = path.with_stem(f"{path.stem}.edited-{file_digest(update.existing or b'')[:6]}")
    with explain_write_errors(copy):
        shutil.copy2(path, copy)
    update.notices.append(("", f"only its text is carried over; it was saved as {copy.name}"))


def _make_folder_for(path: Path) -> None:
    with explain_write_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)


def _refuse_clashes(outputs: Sequence[Output]) -> None:
    seen: dict[Path, Output] = {}
    sources = {each.source.absolute() for each in outputs}
    for output in outputs:
        other = seen.setdefault(output.path.absolute(), output)
        if other != output and not (output.is_in_place and other.is_in_place):
            lacking = "{path}" if other.locale == output.locale else "{lang}"
            raise SartorError(
                f"{output.path}: two translations would go there; put {lacking} into -o"
            )
        if output.path.absolute() in sources and not output.is_in_place:
            raise SartorError(f"{output.path}: the output would replace an input")
