"""Chooses how to open a file that is to be translated."""

from collections.abc import Callable
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.document import Document, OpenOptions
from sartor.formats.docx_document import DocxDocument
from sartor.formats.html_document import HtmlDocument
from sartor.formats.plain import PlainDocument
from sartor.formats.po_document import PoDocument
from sartor.formats.streams import format_suffix
from sartor.formats.xliff import SUFFIXES as XLIFF_SUFFIXES
from sartor.formats.xliff_document import XliffDocument

KINDS: dict[str, Callable[[Path, OpenOptions], Document]] = {
    **dict.fromkeys([".po", ".pot"], PoDocument),
    **dict.fromkeys(XLIFF_SUFFIXES, XliffDocument),
    **dict.fromkeys([".html", ".htm", ".xhtml"], HtmlDocument),
    ".docx": DocxDocument,
}
# Line by line, these would come back broken. Any other name is taken for plain text.
_NOT_PLAIN = (
    ".csv .doc .json .mo .odt .pdf .pptx .rtf .tbx .tmx .xls .xlsx .xml .yaml .yml .zip".split()
)


def open_document(path: Path, options: OpenOptions) -> Document:
    suffix = format_suffix(path)
    if suffix in _NOT_PLAIN:
        raise SartorError(
            f"{path}: Sartor translates plain text, PO, XLIFF, SDLXLIFF, HTML and DOCX"
        )
    return KINDS.get(suffix, PlainDocument)(path, options)
