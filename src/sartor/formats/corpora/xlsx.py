"""Excel workbooks: each sheet is a table."""

import warnings
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.archives import open_archive
from sartor.formats.corpora.columns import NoTableError
from sartor.formats.corpora.table import units_of
from sartor.formats.corpora.units import ReadOptions, Skipped, TranslationUnits


def read(path: Path, options: ReadOptions) -> TranslationUnits:
    import openpyxl  # slow to import, and seldom needed

    with open_archive(path) as archive:
        assert archive.fp
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
                workbook = openpyxl.load_workbook(archive.fp, read_only=True, data_only=True)
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                sheet.reset_dimensions()  # many programs state them wrongly
                cells = (
                    [_text(value) for value in row] for row in sheet.iter_rows(values_only=True)
                )
                try:
                    yield from units_of(
                        enumerate(cells, 1), f"{path}, sheet {sheet.title}", options
                    )
                except NoTableError:
                    if len(sheets) == 1:
                        raise
                    yield Skipped(f"the sheet {sheet.title}, of one column")
        except (SyntaxError, ValueError, TypeError, IndexError, OSError) as error:
            raise SartorError(f"{path}: not a readable workbook ({error})") from error


def _text(value: object) -> str:
    return "" if value is None else str(value).replace("_x000D_", "")
