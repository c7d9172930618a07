"""The parts of an Office file, to be written back with only those changed that were."""

import io
import posixpath
import zipfile
from urllib.parse import unquote

from sartor.errors import SartorError
from sartor.formats.archives import unzipped
from sartor.formats.xml import Element, XmlFile

_TYPES = "[Content_Types].xml"


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self.name = data, name
        with unzipped(data, name) as archive:
            self._members = archive.infolist()
            self.parts = {member.filename: archive.read(member) for member in self._members}
        self._parsed: dict[str, XmlFile] = {}
        self._is_changed = False
        if _TYPES not in self.parts:
            raise SartorError(f"{name}: a zip archive, but no Office file")
        self.types = {
            part.get("PartName", "").lstrip("/"): part.get("ContentType", "")
            for part in self.root(_TYPES)
        }

    def root(self, part: str) -> Element:
        if part not in self._parsed:
            self._parsed[part] = XmlFile(self.parts[part], f"{self.name}, {part}")
        root: Element = self._parsed[part].root
        return root

    def related(self, part: str, reference: Element) -> str | None:
        """The part that an element points to, unless that lies outside the file."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        key = next((value for name, value in reference.items() if name.endswith("}id")), None)
        for each in self.root(listing) if listing in self.parts else ():
            path = posixpath.join("/", folder, unquote(each.get("Target", "")))
            if each.get("Id") == key and (found := posixpath.normpath(path)[1:]) in self.parts:
                return found
        return None

    def save(self, part: str, data: bytes | None = None) -> None:
        """Without `data`, the part as its root now stands."""
        self.parts[part], self._is_changed = data or self._parsed[part].to_bytes(), True

    def to_bytes(self) -> bytes:
        if not self._is_changed:
            return self._data
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as archive:
            for member in self._members:
                archive.writestr(member, self.parts[member.filename])
        return written.getvalue()
