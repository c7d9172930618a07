"""Takes a segment with inline elements to a plain string, and its translation back."""

import re
from collections.abc import Iterable

from sartor.formats.documents.document import Target
from sartor.formats.inline import Inline, Run, generic_names
from sartor.formats.xml import NOT_IN_XML

_GENERIC = re.compile(r"(</?g\d+>|<x\d+/>)")


class Markup:
    def __init__(self, run: Run) -> None:
        names = generic_names([run])
        self._inlines = {name: inline for inline, name in names.items()}
        self.text = "".join(part if isinstance(part, str) else names[part] for part in run)

    def read(self, target: Target) -> list[str | Inline]:
        """The translation, with each inline element once, and pairs nested no worse than before."""
        pieces = _GENERIC.split(NOT_IN_XML.sub(" ", target.text))
        original = _GENERIC.findall(self.text)
        if sorted(pieces[1::2]) != sorted(original) or (
            _nests(original) and not _nests(pieces[1::2])
        ):
            # Only a stored translation can be like this: the translator's own are checked.
            target.warnings.append("the tags of the stored translation do not fit; place them anew")
            pieces = [*pieces[::2], *original]
        return [self._inlines.get(piece, piece) for piece in pieces if piece]


def _nests(names: Iterable[str]) -> bool:
    unclosed = []
    for name in names:
        if name.startswith("<g"):
            unclosed.append(name)
        elif name.startswith("</") and (not unclosed or unclosed.pop() != name.replace("/", "")):
            return False
    return not unclosed
