"""From the paths that a user gives to the files of pairs among them, each with its reader."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sartor.errors import SartorError
from sartor.formats.corpora import aligned, keyed, po, table, tbx, tmx, xliff, xlsx
from sartor.formats.corpora.columns import NoTableError
from sartor.formats.corpora.units import ReadOptions, Skipped, TranslationUnits
from sartor.formats.documents import xcstrings
from sartor.formats.locales import name_and_language
from sartor.formats.lock import LockFiles
from sartor.formats.resources.parsers import PARSERS
from sartor.formats.streams import format_suffix

MODELS_SUFFIX = ".models"  # of the folder beside a store
READERS: dict[str, Callable[[Path, ReadOptions], TranslationUnits]] = {
    ".tmx": tmx.read,
    **dict.fromkeys(xliff.SUFFIXES, xliff.read),
    **dict.fromkeys([".po", ".mo"], po.read),
    **dict.fromkeys([".tsv", ".csv", ".tab", ".txt"], table.read),
    ".xlsx": xlsx.read,
    ".tbx": tbx.read,
    ".xcstrings": xcstrings.read,
}


class PairFile(NamedTuple):
    path: Path
    read: Callable[[ReadOptions], TranslationUnits]
    is_in_folder: bool = False  # then it may be for other languages without that being a mistake
    partners: Sequence[Path] = ()  # the other of two line-aligned files, or other languages' files

    @property
    def paths(self) -> list[Path]:
        return [self.path, *self.partners]


def find_files(paths: Sequence[Path], *, are_aligned: bool = False) -> dict[Path, list[PairFile]]:
    """For each path, its files. Of files that make pairs together, the first stands for all."""
    for path in paths:
        if not path.exists():
            raise SartorError(f"{path}: no such file")
    record = LockFiles()
    if are_aligned:
        if len(paths) != 2:
            raise SartorError("--aligned takes two files, the source and then the target")
        return {paths[0]: [_file(paths[0], {paths[0]: [paths[1]]}, record)]}
    partners = find_partners(paths)
    others = set(chain(*partners.values()))
    return {
        path: list(_files_in(path, record)) if path.is_dir() else [_file(path, partners, record)]
        for path in paths
        if path not in others
    }


def read_units(path: Path, options: ReadOptions) -> TranslationUnits:
    return chain.from_iterable(file.read(options) for file in find_files([path])[path])


def _file(path: Path, partners: dict[Path, list[Path]], record: LockFiles) -> PairFile:
    if format_suffix(path) in PARSERS:
        if path not in partners:
            raise SartorError(f"{path}: name it with its translation, as in en.json and de.json")
        read = partial(keyed.read, [path, *partners[path]], record)
        return PairFile(path, read, partners=partners[path])
    if path in partners:
        read = partial(aligned.read, path, partners[path][0], record)
        return PairFile(path, read, partners=partners[path])
    if format_suffix(path) not in READERS:
        raise SartorError(f"{path}: not a known kind of file; pairs come from {' '.join(READERS)}")
    return PairFile(path, partial(READERS[format_suffix(path)], path))


def visible_files(folder: Path) -> list[Path]:
    """Leaves out hidden files, those by which Office marks a file as open, and stores' models."""
    paths = list(folder.rglob("*"))
    models = {p for p in paths if p.suffix == MODELS_SUFFIX and p.with_suffix("").is_file()}
    return sorted(
        path
        for path in paths
        if path.is_file()
        and not any(map(path.is_relative_to, models))
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    )


def _files_in(folder: Path, record: LockFiles) -> Iterator[PairFile]:
    paths = visible_files(folder)
    partners = find_partners(paths)
    others = set(chain(*partners.values()))
    readable = [
        path
        for path in paths
        if path not in others and (path in partners or format_suffix(path) in READERS)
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


def find_partners(paths: Sequence[Path]) -> dict[Path, list[Path]]:
    """Of files that differ only in language, as `corpus.en` and `corpus.de` do, the first's."""
    groups: dict[Path, list[Path]] = {}
    for path in paths:
        name, language = name_and_language(path)
        if (
            language
            and not path.is_dir()
            and (format_suffix(path) == ".txt" or format_suffix(path) not in READERS)
        ):
            groups.setdefault(name, []).append(path)
    found = [*(each for each in groups.values() if len(each) == 2), *keyed.find_versions(paths)]
    return {first: rest for first, *rest in found}
