"""Translates a Word file's paragraphs: body, tables, text boxes, headers, footers and notes."""

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.archives import open_archive
from sartor.formats.document import Filling, OpenOptions, Slot
from sartor.formats.docx_paragraph import Paragraph
from sartor.formats.xml import XmlFile
from sartor.text.languages import Language

_WITH_TEXT = re.compile(
    r".*(?:word.*\.main|wordprocessingml\.(?:header|footer|footnotes|endnotes))\+xml"
)


class DocxDocument:
    languages: tuple[Language | None, Language | None] = (None, None)

    def __init__(self, path: Path, options: OpenOptions) -> None:
        with open_archive(path) as archive:
            self._members = [(member, archive.read(member)) for member in archive.infolist()]
            types = XmlFile(archive.read("[Content_Types].xml"), str(path)).root
        names = {
            part.get("PartName", "").lstrip("/")
            for part in types
            if _WITH_TEXT.fullmatch(part.get("ContentType", ""))
        }
        self._parts = {
            member.filename: XmlFile(data, f"{path}, {member.filename}")
            for member, data in self._members
            if member.filename in names or member.filename == "word/document.xml"
        }
        if not self._parts:
            raise SartorError(f"{path}: an Office file, but not Word's")
        self._paragraphs = []
        for name, part in self._parts.items():
            namespace = part.root.tag.rpartition("}")[0] if isinstance(part.root.tag, str) else ""
            for number, element in enumerate(list(part.root.iter(f"{namespace}}}p")), 1):
                if (paragraph := Paragraph(element)).has_words:
                    self._paragraphs.append((paragraph, f"{Path(name).stem}, paragraph {number}"))

    def slots(self, target: Language) -> list[Slot]:
        return [
            Slot(paragraph.markup.text, place, is_prose=True)
            for paragraph, place in self._paragraphs
        ]

    def render(self, target: Language, fillings: Sequence[Filling]) -> bytes:
        for (paragraph, _), filling in zip(self._paragraphs, fillings, strict=True):
            if filling.text != paragraph.markup.text:
                paragraph.rewrite(filling)
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as archive:
            for member, data in self._members:
                part = self._parts.get(member.filename)
                archive.writestr(member, part.to_bytes() if part else data)
        return written.getvalue()
