"""Writes records to TMX or TSV."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sartor.errors import SartorError
from sartor.formats import table, tmx
from sartor.formats.output import write_atomically
from sartor.formats.units import Side, Unit
from sartor.formats.xml import NOT_IN_XML
from sartor.memory.store import Record
from sartor.text.languages import Language


class Exported(NamedTuple):
    written: int
    left_out: int  # for a control character, which XML cannot hold


def export(records: Iterable[Record], languages: Sequence[Language], path: Path) -> Exported:
    suffix = path.suffix.lower()
    if suffix not in (".tmx", ".tsv"):
        raise SartorError(f"{path}: the name must end in .tmx or .tsv")
    written = left_out = 0

    def units() -> Iterator[Unit]:
        nonlocal written, left_out
        for record in records:
            if suffix == ".tmx" and NOT_IN_XML.search(
                record.source + record.target + record.context
            ):
                left_out += 1
                continue
            written += 1
            source = Side(
                Language.parse(record.source_language), record.source, record.source_markup
            )
            target = Side(
                Language.parse(record.target_language), record.target, record.target_markup
            )
            yield Unit([source, target], record.context, record.date, record.origin)

    with write_atomically(path) as stream:
        if suffix == ".tmx":
            tmx.write(units(), stream)
        else:
            table.write(units(), languages, stream)
    return Exported(written, left_out)
