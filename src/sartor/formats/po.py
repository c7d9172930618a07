"""Gettext catalogues as a source of pairs: PO and MO."""

import gettext
import re
import struct
from pathlib import Path

import polib

from sartor.errors import SartorError
from sartor.formats.streams import format_suffix, open_bytes, open_text, read_lines
from sartor.formats.units import ReadOptions, Side, Skipped, Unit, Units, parse_date
from sartor.text.languages import Language, find_language

Catalogue = polib.POFile | polib.MOFile


def read(path: Path, options: ReadOptions) -> Units:
    catalogue = (
        load_mo(path) if format_suffix(path) == ".mo" else parse_po(read_po(path, options), path)
    )
    source, target = languages_of(catalogue)
    date = parse_date(catalogue.metadata.get("PO-Revision-Date"))
    counts = plural_counts(catalogue.metadata.get("Plural-Forms", ""))
    # Only one form a number is learnt: that of 1, and that of the usual count above it.
    forms = [next((form for form, found in counts.items() if n in found), n > 1) for n in (1, 5)]
    for entry in catalogue:
        line = getattr(entry, "linenum", None)
        if entry.obsolete or "fuzzy" in getattr(entry, "flags", ()):
            yield Skipped("obsolete" if entry.obsolete else "fuzzy", line)
            continue
        pairs = [(entry.msgid, entry.msgstr)]
        if entry.msgid_plural:
            originals = entry.msgid, entry.msgid_plural
            pairs = [
                (text, entry.msgstr_plural.get(f, ""))
                for text, f in zip(originals, forms, strict=True)
            ]
        for original, translation in pairs:
            yield Unit(
                [Side(source, original), Side(target, translation)], entry.msgctxt or "", date
            )


def languages_of(catalogue: Catalogue) -> tuple[Language | None, Language | None]:
    source, target = (catalogue.metadata.get(key, "") for key in ("X-Source-Language", "Language"))
    return find_language(source), find_language(target)


def plural_counts(header: str) -> dict[int, list[int]]:
    """The small counts that take each form, by a `Plural-Forms` header. Empty if it is unusable."""
    found = re.search(r"nplurals\s*=\s*(\d{1,2})\s*;\s*plural\s*=([^;]+)", header)
    if not found:
        return {}
    try:
        form_of = gettext.c2py(found[2])
        return {
            form: [n for n in range(200) if form_of(n) == form] for form in range(int(found[1]))
        }
    except (ValueError, ZeroDivisionError):
        return {}


def read_po(path: Path, options: ReadOptions) -> str:
    with open_text(path, options.encoding, options.languages, may_declare=True) as stream:
        return "".join(read_lines(stream, str(path)))


def parse_po(text: str, path: Path) -> polib.POFile:
    # polib splits with `str.splitlines`, which would also cut at form feeds and U+2028.
    class Lines(str):
        def splitlines(self, keepends: bool = False) -> list[str]:
            return re.split(r"\r\n|\r|\n", self)

    try:
        return polib.pofile(Lines(text + "\n"), encoding="utf-8")
    except OSError as error:
        raise SartorError(f"{path}: {error}") from error


def load_mo(path: Path) -> polib.MOFile:
    with open_bytes(path) as stream:
        data = stream.read()
    try:
        return polib.mofile(data)  # type: ignore[call-overload, no-any-return]  # it takes bytes too
    except (OSError, struct.error, UnicodeError) as error:
        raise SartorError(f"{path}: not a readable MO file ({error})") from error
