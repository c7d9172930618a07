"""Writes records to TMX or TSV."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sartor.errors import SartorError
from sartor.formats.corpora import table, tmx
from sartor.formats.corpora.units import Side, TranslationUnit
from sartor.formats.output import write_atomically
from sartor.formats.xml import NOT_IN_XML
from sartor.memory.criteria import Criteria
from sartor.memory.origins import exported_origin
from sartor.memory.store import Store
from sartor.text.languages import Language


class Exported(NamedTuple):
    written: int
    left_out: int  # for a control character, which XML cannot hold


def export(
    stores: Sequence[Store], criteria: Criteria, path: Path, *, full_paths: bool
) -> Exported:
    suffix = path.suffix.lower()
    if suffix not in (".tmx", ".tsv"):
        raise SartorError(f"{path}: the name must end in .tmx or .tsv")
    written = left_out = 0
    shown = cache(str if full_paths else exported_origin)

    def units() -> Generator[TranslationUnit, None, None]:
        nonlocal written, left_out
        for each in (record for store in stores for record in store.select(criteria)):
            if suffix == ".tmx" and NOT_IN_XML.search(each.source + each.target + each.context):
                left_out += 1
                continue
            written += 1
            source = Side(Language.parse(each.source_language), each.source, each.source_markup)
            target = Side(Language.parse(each.target_language), each.target, each.target_markup)
            yield TranslationUnit([source, target], each.context, each.date, shown(each.origin))

    # Unless they are closed, a failed write would leave the store locked.
    with write_atomically(path) as stream, closing(units()) as found:
        if suffix == ".tmx":
            tmx.write(found, stream)
        else:
            names = (name for s in stores for held in s.holdings(criteria) for name in held[:2])
            table.write(found, list(map(Language.parse, dict.fromkeys(names))), stream)
    return Exported(written, left_out)
