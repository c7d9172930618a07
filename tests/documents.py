"""Fills documents in without a translator."""

from sartor.formats.documents.document import OpenOptions, Target
from sartor.formats.documents.registry import open_document
from sartor.text.languages import Language

GERMAN = Language.parse("de")


def rendered(path, translate, encoding=None):
    document = open_document(path, OpenOptions(encoding=encoding))
    targets = [Target(translate(unit.text), False, []) for unit in document.units(GERMAN)]
    return document.render(GERMAN, targets)


def into_itself(path, encoding=None):
    return rendered(path, str, encoding)
