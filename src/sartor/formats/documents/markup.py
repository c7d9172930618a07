"""Takes a segment with inline elements to a plain string, and its translation back."""

from collections.abc import Iterable, Iterator

from sartor.formats.documents.document import Target, Unit
from sartor.formats.inline import GENERIC, Inline, Run, generic_names, with_names
from sartor.formats.xml import NOT_IN_XML


class Markup:
    def __init__(self, run: Run) -> None:
        names = generic_names([run])
        self._inlines = {name: inline for inline, name in names.items()}
        self.text = with_names(run, names)
        self.tags = tuple(part.native for part in run if isinstance(part, Inline))

    def read(self, target: Target) -> list[str | Inline]:
        """The translation, with each inline element once, and pairs nested no worse than before."""
        pieces = GENERIC.split(NOT_IN_XML.sub(" ", target.text))
        original = GENERIC.findall(self.text)
        if sorted(pieces[1::2]) != sorted(original) or (
            nests(original) and not nests(pieces[1::2])
        ):
            target.warnings.append("the translation's tags do not fit; place them anew")
            pieces = list(_mended(pieces, original))
        return [self._inlines.get(piece, piece) for piece in pieces if piece]


def with_tags_of(translation: Unit, source: Unit) -> str:
    """A translated file numbers its tags in its own order. This gives them the source's names."""
    names = [GENERIC.findall(each.text) for each in (translation, source)]
    if len(names[0]) != len(translation.tags) or len(names[1]) != len(source.tags):
        return translation.text
    own, wanted = (
        [(name, tag) for name, tag in zip(side, unit.tags, strict=True) if name[1] != "/"]
        for side, unit in zip(names, (translation, source), strict=True)
    )
    renamed: dict[str, str] = {}
    for must_be_same in (True, False):  # a link may have a new address
        for name, tag in own:
            fitting = (
                e for e in wanted if e[0][1] == name[1] and (e[1] == tag or not must_be_same)
            )
            if name not in renamed and (found := next(fitting, None)):
                wanted.remove(found)
                renamed |= {name: found[0], name.replace("<", "</"): found[0].replace("<", "</")}
    return GENERIC.sub(lambda tag: renamed.get(tag[0], ""), translation.text)


def _mended(pieces: list[str], tags: list[str]) -> Iterator[str]:
    """Tags stay where they can. A pair that is left open, and tags that lack, go to the end."""
    unused, closers = dict.fromkeys(tags), list[str]()
    keeps_places = nests(tags)
    for number, piece in enumerate(pieces):
        if number % 2 == 0:
            yield piece
        elif piece in closers:
            while piece in closers:
                yield closers.pop()
        elif keeps_places and piece in unused and not piece.startswith("</"):
            del unused[piece]
            if (closer := piece.replace("<", "</")) in unused:
                closers.append(closer)
                del unused[closer]
            yield piece
    yield from [*reversed(closers), *unused]


def nests(names: Iterable[str]) -> bool:
    unclosed = []
    for name in names:
        if name.startswith("<g"):
            unclosed.append(name)
        elif name.startswith("</") and (not unclosed or unclosed.pop() != name.replace("/", "")):
            return False
    return not unclosed
