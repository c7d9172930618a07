"""From the paths that a user gives to the files of pairs among them, each with its reader."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sartor.errors import SartorError
from sartor.formats.corpora import aligned, po, table, tbx, tmx, xliff, xlsx
from sartor.formats.corpora.columns import NoTableError
from sartor.formats.corpora.units import ReadOptions, Skipped, TranslationUnits
from sartor.formats.lock import LockFiles
from sartor.formats.streams import format_suffix

READERS: dict[str, Callable[[Path, ReadOptions], TranslationUnits]] = {
    ".tmx": tmx.read,
    **dict.fromkeys(xliff.SUFFIXES, xliff.read),
    **dict.fromkeys([".po", ".mo"], po.read),
    **dict.fromkeys([".tsv", ".csv", ".tab", ".txt"], table.read),
    ".xlsx": xlsx.read,
    ".tbx": tbx.read,
}


class PairFile(NamedTuple):
    path: Path
    read: Callable[[ReadOptions], TranslationUnits]
    is_in_folder: bool = False  # then it may be for other languages without that being a mistake
    partner: Path | None = None  # the other of two line-aligned files

    @property
    def paths(self) -> list[Path]:
        return [self.path, self.partner] if self.partner else [self.path]


def find_files(paths: Sequence[Path], *, are_aligned: bool = False) -> dict[Path, list[PairFile]]:
    """For each path, its files. Of two line-aligned files, the first stands for both."""
    for path in paths:
        if not path.exists():
            raise SartorError(f"{path}: no such file")
    record = LockFiles()
    if are_aligned:
        if len(paths) != 2:
            raise SartorError("--aligned takes two files, the source and then the target")
        return {paths[0]: [_file(paths[0], {paths[0]: paths[1]}, record)]}
    partners = find_partners(paths)
    return {
        path: list(_files_in(path, record)) if path.is_dir() else [_file(path, partners, record)]
        for path in paths
        if path not in partners.values()
    }


def read_units(path: Path, options: ReadOptions) -> TranslationUnits:
    return chain.from_iterable(file.read(options) for file in find_files([path])[path])


def _file(path: Path, partners: dict[Path, Path], record: LockFiles) -> PairFile:
    if path in partners:
        read = partial(aligned.read, path, partners[path], record)
        return PairFile(path, read, partner=partners[path])
    if format_suffix(path) not in READERS:
        raise SartorError(f"{path}: not a known kind of file; pairs come from {' '.join(READERS)}")
    return PairFile(path, partial(READERS[format_suffix(path)], path))


def visible_files(folder: Path) -> list[Path]:
    """Leaves out hidden files, and those by which Office marks a file as open."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    )


def _files_in(folder: Path, record: LockFiles) -> Iterator[PairFile]:
    paths = visible_files(folder)
    partners = find_partners(paths)
    readable = [
        path
        for path in paths
        if path not in partners.values() and (path in partners or format_suffix(path) in READERS)
    ]
    if not readable:
        raise SartorError(f"{folder}: no files of pairs; they end in {' '.join(READERS)}")
    for path in readable:
        file = _file(path, partners, record)
        yield file._replace(read=partial(_unless_prose, file), is_in_folder=True)


def _unless_prose(file: PairFile, options: ReadOptions) -> TranslationUnits:
    """A folder may hold a README.txt."""
    try:
        yield from file.read(options)
    except NoTableError:
        yield Skipped("not a table")


def find_partners(paths: Sequence[Path]) -> dict[Path, Path]:
    """Pairs up text files that differ only in language: `corpus.en` and `corpus.de`."""
    groups: dict[Path, list[Path]] = {}
    for path in paths:
        name, language = aligned.name_and_language(path)
        if (
            language
            and not path.is_dir()
            and (format_suffix(path) == ".txt" or format_suffix(path) not in READERS)
        ):
            groups.setdefault(name, []).append(path)
    return {group[0]: group[1] for group in groups.values() if len(group) == 2}
