"""Fills documents in without a translator."""

import re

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


def without_confidence(content):
    """An XLIFF file's bytes, in any encoding, less the attributes that ITS adds."""
    wide = "utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "latin-1"
    text = re.sub(r' its:(version|mtConfidence|annotatorsRef)="[^"]*"', "", content.decode(wide))
    return (text if " its:" in text else re.sub(r' xmlns:its="[^"]*"', "", text)).encode(wide)
