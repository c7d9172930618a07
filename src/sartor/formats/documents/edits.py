"""Keeps a run from writing over what a person has made of an earlier output."""

from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.documents.document import OpenOptions
from sartor.formats.documents.registry import Format
from sartor.formats.lock import Record, lock_path
from sartor.text.languages import Language


def refuse_if_edited(output: Path, kind: Format, target: Language | None) -> bool:
    """Gives whether the file is an earlier output, which can be replaced at no loss."""
    if kind.has_review_marks or not output.is_file():
        return False
    has_lock, advice = lock_path(output).is_file(), "name another output, or delete it first"
    try:
        document = kind.open(output, OpenOptions((target,) if target else ()))
        slots = [s for s in document.slots(target or Language.parse("en")) if s.text.strip()]
    except SartorError as error:
        if has_lock and output.stat().st_size:
            raise SartorError(f"{error}; it may have been edited, so {advice}") from error
        return False
    provenance = Record().provenance(output, [slot.text for slot in slots])
    if not (has_lock or provenance.is_output):
        return False
    for slot in slots:
        if not provenance.is_untouched(slot.text):
            raise SartorError(f"{output}, {slot.place}: edited since Sartor wrote it; {advice}")
    return True
