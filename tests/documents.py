"""Fills documents in without a translator."""

from sartor.formats.documents.document import Filling, OpenOptions
from sartor.formats.documents.registry import open_document
from sartor.text.languages import Language

GERMAN = Language.parse("de")


def rendered(path, translate, encoding=None):
    document = open_document(path, OpenOptions(encoding=encoding))
    fillings = [Filling(translate(slot.text), False, []) for slot in document.slots(GERMAN)]
    return document.render(GERMAN, fillings)


def into_itself(path, encoding=None):
    return rendered(path, str, encoding)
