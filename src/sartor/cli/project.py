"""`sartor translate`, for files that it keeps up to date."""

from argparse import Namespace
from pathlib import Path

from sartor.cli.display import counted, needing_a_look, progress_bar, say
from sartor.cli.opening import open_memory, open_translator
from sartor.errors import SartorError
from sartor.file_job import FileJob
from sartor.formats.documents.document import OpenOptions
from sartor.formats.locales import locale_in
from sartor.memory.memory import Memory
from sartor.project.layout import IN_PLACE, Layout
from sartor.project.project import Project, described
from sartor.project.update import Rules
from sartor.text.languages import Language

FAILED, WARNED = 1, 3


def run(arguments: Namespace, files: list[tuple[list[Path], str]]) -> int:
    """Each of the `files` is some paths, with the template of their outputs."""
    layouts = [Layout(paths, template or IN_PLACE) for paths, template in files]
    source, locales = _languages(arguments, files[0][0][0])
    options = OpenOptions((source,), arguments.encoding, arguments.redo_fuzzy, joins_lines=True)
    rules = Rules(options, arguments.redo, arguments.accept_outdated)
    inputs = list(filter(None, [arguments.protect, *arguments.glossary]))
    inputs += [each for each in arguments.memory if not each.is_dir()]
    project = Project(layouts, locales, source, rules, inputs)
    if arguments.dry_run:
        _show_plan(project)
    else:
        _carry_out(project, arguments, source)
    summary = project.summary
    for line in (*summary.warnings, *summary.remarks, *(f"sartor: {e}" for e in summary.failures)):
        say(line)
    if not arguments.dry_run:
        parts = [
            f"{counted(summary.translated, 'segment')} translated",
            *[f"{summary.removed:,} removed"] * bool(summary.removed),
            *[f"{summary.withheld:,} left untranslated"] * bool(summary.withheld),
            counted(len(summary.warnings), "warning"),
        ]
        look = needing_a_look(summary.unsure)
        failed = f", {len(summary.failures):,} failed" * bool(summary.failures)
        written = f"{summary.written:,} of {counted(summary.files, 'file')} written{failed}"
        say(f"{written}: {', '.join(parts)}; {look}")
    return FAILED if summary.failures else WARNED if arguments.strict and summary.warnings else 0


def _carry_out(project: Project, arguments: Namespace, source: Language) -> None:
    def memory_for(language: Language) -> Memory:
        own = Namespace(**vars(arguments) | {"source": source, "target": language})
        return open_memory(own).between(source, language, may_be_empty=True)

    with progress_bar("Translating", project.due) as bar:
        project.run(
            memory_for,
            lambda memory: open_translator(arguments, memory, may_be_empty=True),
            min_confidence=arguments.min_confidence,
            advance=bar.update,
        )


def _show_plan(project: Project) -> None:
    for output, update in project.updates.items():
        due = sum(not update.units[number].is_variant for number in update.due)
        if due or update.removed or not update.existing:
            removed = f", remove {update.removed:,}" * bool(update.removed)
            print(f"{output.path}: would translate {counted(due, 'segment')}{removed}")
        project.summary.warnings += described(output, update.notices)
    for path in project.orphans:
        print(f"{path}: would be removed, as its source has gone")
    say("Nothing is written in a dry run")


def _languages(arguments: Namespace, first: Path) -> tuple[Language, list[str]]:
    """What is not given is taken from the first file, its path, or the memory."""
    source, target = arguments.source, arguments.target
    if not (source and target) and first.is_file():
        named = FileJob(first, source=source, encoding=arguments.encoding).languages
        source, target = source or named[0], target or named[1]
    if not source and (found := locale_in(first / "_" if first.is_dir() else first)):
        source = found[1]
    if not (source and target):
        one = str(target).split(",")[0] if target else None
        known = open_memory(
            Namespace(**vars(arguments) | {"source": source, "target": one})
        ).languages
        source, target = known[0], target or known[1]
    locales = list(dict.fromkeys(each.strip() for each in str(target).split(",") if each.strip()))
    if Language.parse(source) in map(Language.parse, locales):
        raise SartorError(
            f"{source} is both the source language and a target; give --from and --to"
        )
    return Language.parse(source), locales
