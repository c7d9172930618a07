"""Chooses how to open a file that is to be translated, by its name."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from sartor.errors import SartorError
from sartor.formats.corpora.readers import READERS, visible_files
from sartor.formats.corpora.xliff import SUFFIXES as XLIFF_SUFFIXES
from sartor.formats.documents.document import Document, OpenOptions
from sartor.formats.documents.docx import DocxDocument
from sartor.formats.documents.html import HtmlDocument
from sartor.formats.documents.markdown import MarkdownDocument
from sartor.formats.documents.plain import PlainDocument
from sartor.formats.documents.po import PoDocument
from sartor.formats.documents.pptx import PptxDocument
from sartor.formats.documents.resource import ResourceDocument
from sartor.formats.documents.subtitles import SubtitleDocument
from sartor.formats.documents.xcstrings import XcstringsDocument
from sartor.formats.documents.xliff import XliffDocument
from sartor.formats.documents.xlsx import XlsxDocument
from sartor.formats.locales import name_and_language
from sartor.formats.resources.parsers import PARSERS
from sartor.formats.streams import format_suffix
from sartor.text.languages import Language, Languages


class Format(NamedTuple):
    name: str
    suffixes: Collection[str]
    open: Callable[[Path, OpenOptions], Document]
    has_review_marks: bool = False
    is_binary: bool = False
    may_be_empty: bool = True


PLAIN = Format("plain text", [".txt", ".text"], PlainDocument)
FORMATS = [
    PLAIN,
    Format("PO", [".po", ".pot"], PoDocument, has_review_marks=True),
    Format("XLIFF", XLIFF_SUFFIXES, XliffDocument, has_review_marks=True, may_be_empty=False),
    Format("HTML", [".html", ".htm", ".xhtml"], HtmlDocument),
    Format("DOCX", [".docx"], DocxDocument, is_binary=True, may_be_empty=False),
    Format("PPTX", [".pptx"], PptxDocument, is_binary=True, may_be_empty=False),
    Format("XLSX", [".xlsx"], XlsxDocument, is_binary=True, may_be_empty=False),
    Format("Markdown", [".md", ".markdown"], MarkdownDocument),
    Format("SRT", [".srt"], SubtitleDocument),
    Format("WebVTT", [".vtt"], SubtitleDocument),
    Format("string catalogues", [".xcstrings"], XcstringsDocument, has_review_marks=True),
    *(
        Format(parser.name, [s for s in PARSERS if PARSERS[s] == parser], ResourceDocument)
        for parser in dict.fromkeys(PARSERS.values())
    ),
]
OF_FIRST_RELEASE = [e for e in FORMATS if e.name in (PLAIN.name, "PO", "XLIFF", "HTML", "DOCX")]
_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}
# An output may be called `.new` or `.hyp`, but not what other programs would take it for.
_NEVER_WRITTEN = ".7z .bz2 .doc .docm .epub .odt .pdf .rtf .tar .xls .zip .zst".split()


@runtime_checkable
class WithNotices(Protocol):
    notices: list[tuple[str, str]]  # each a place, and what stays untranslated there


def notices_of(document: Document) -> list[tuple[str, str]]:
    return document.notices if isinstance(document, WithNotices) else []


def format_of(path: Path, source: Language | None) -> Format:
    """A name with no ending is plain text, and so is one that ends in the source language.

    Not just any language will do: `.ts` and `.cs` seldom mean Tsonga and Czech.
    """
    suffix, named = format_suffix(path), name_and_language(path)[1]
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if not suffix or (named and named.serves(source or named)):
        return PLAIN
    *most, last = (each.name for each in FORMATS)
    raise SartorError(
        f"{path}: Sartor translates {', '.join(most)} and {last}, not {suffix} files;"
        " if it is plain text, end its name in .txt"
    )


def find_documents(paths: Sequence[Path], source: Language | None) -> tuple[list[Path], list[Path]]:
    """The files that are named or lie in those folders; and the folders' files of other kinds."""
    found, others = list[Path](), list[Path]()
    for path in paths:
        if not path.exists():
            raise SartorError(f"{path}: no such file")
        for file in visible_files(path) if path.is_dir() else [path]:
            is_source = (named := name_and_language(file)[1]) and source and named.serves(source)
            is_known = format_suffix(file) in _BY_SUFFIX or is_source
            (found if file == path or is_known else others).append(file)
    if not found:
        raise SartorError(f"{paths[0]}: no files to translate; they end in {' '.join(_BY_SUFFIX)}")
    return list(dict.fromkeys(found)), others


def open_document(path: Path, options: OpenOptions) -> Document:
    kind = format_of(path, next(iter(options.languages), None))
    if not kind.may_be_empty and is_empty(path):
        raise SartorError(f"{path}: the file is empty")
    return kind.open(path, options)


def refuse_other_languages(path: Path, document: Document, languages: Languages) -> None:
    for named, wanted, word in zip(document.languages, languages, ("from", "into"), strict=True):
        if named and not named.serves(wanted):
            raise SartorError(f"{path}: the file is to be translated {word} {named}, not {wanted}")


def is_empty(path: Path) -> bool:
    return path.is_file() and not path.stat().st_size


def refuse_other_format(output: Path, kind: Format) -> None:
    suffix = format_suffix(output)
    is_taken = suffix in (*_BY_SUFFIX, *READERS, *_NEVER_WRITTEN)
    if is_taken and suffix not in kind.suffixes:
        raise SartorError(
            f"{output}: the translation is {kind.name} like its source, and is not converted;"
            f" end its name in {next(iter(kind.suffixes))}"
            + ", or use `sartor merge`"
            * (kind.name == "XLIFF")
        )
