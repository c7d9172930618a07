"""A file of keyed strings and its translation, as a source of pairs."""

from collections.abc import Sequence
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.corpora.units import (
    OWN_OUTPUT,
    ReadOptions,
    Side,
    Skipped,
    TranslationUnit,
    TranslationUnits,
)
from sartor.formats.documents.document import OpenOptions
from sartor.formats.documents.resource import ResourceDocument
from sartor.formats.locales import locale_in
from sartor.formats.lock import LockFiles
from sartor.formats.resources.parsers import PARSERS, OtherFormatError
from sartor.formats.streams import format_suffix
from sartor.text.languages import Language


def find_versions(paths: Sequence[Path]) -> list[list[Path]]:
    """Groups the files whose paths differ only in language, or in naming none."""
    files = [path for path in paths if format_suffix(path) in PARSERS and not path.is_dir()]
    groups: dict[Path, list[Path]] = {}
    for path in files:
        groups.setdefault((locale_in(path) or [path])[0], []).append(path)
    for bare, group in groups.items():
        base = Path(*("Base.lproj" if part == ".lproj" else part for part in bare.parts))
        group += groups[base][:1] if base != bare and base in groups else []
    return [group for group in groups.values() if len(group) > 1]


def read(versions: Sequence[Path], record: LockFiles, options: ReadOptions) -> TranslationUnits:
    """The source is the version in that language, or else the one that names none, or English."""
    languages = {p: Language.parse(named[1]) if (named := locale_in(p)) else None for p in versions}
    wanted = options.source or Language.parse("en")
    ranks = {
        p: 2 if not own else 3 * (own == wanted) + own.serves(wanted)
        for p, own in languages.items()
    }
    source = max(versions, key=ranks.__getitem__)
    if not ranks[source]:
        raise SartorError(f"{versions[0]}: none of its versions is the source; give --from")
    try:
        document = ResourceDocument(source, OpenOptions((wanted,), options.encoding))
    except OtherFormatError:
        return
    for path, language in languages.items():
        if path == source or not language:
            continue
        if options.target and not language.serves(options.target):
            yield Skipped("other languages")
            continue
        texts = ResourceDocument(path, OpenOptions((language,), options.encoding)).contents()
        provenance = record.provenance(path, list(texts.values()))
        for unit in (each for each in document.units(language) if not each.is_variant):
            text = texts.get(unit.key, "")
            if not text.strip() or text == unit.text:
                yield Skipped("untranslated")
            elif provenance.is_untouched(text, unit.text):
                yield Skipped(OWN_OUTPUT)
            elif provenance.is_outdated(text, unit.text):
                yield Skipped("its source has changed")
            else:
                sides = [Side(languages[source] or wanted, unit.text), Side(language, text)]
                yield TranslationUnit(sides, unit.context, flags=unit.flags)
