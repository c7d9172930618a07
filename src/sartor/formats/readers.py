"""Chooses the reader for a file of pairs."""

from collections.abc import Callable
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats import po, table, tmx
from sartor.formats.streams import format_suffix
from sartor.formats.units import ReadOptions, Units

READERS: dict[str, Callable[[Path, ReadOptions], Units]] = {
    ".tmx": tmx.read,
    ".po": po.read,
    ".mo": po.read,
    **dict.fromkeys([".tsv", ".csv", ".tab", ".txt"], table.read),
}


def read_units(path: Path, options: ReadOptions) -> Units:
    if not path.exists():
        raise SartorError(f"{path}: no such file")
    if (reader := READERS.get(format_suffix(path))) is None:
        raise SartorError(f"{path}: not a known kind of file; pairs come from {' '.join(READERS)}")
    return reader(path, options)
