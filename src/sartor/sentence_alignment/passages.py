"""Cuts a document's units into sentences, and makes the text of a pair from some of those."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from sartor.formats.corpora.tmx import markup_of
from sartor.formats.corpora.units import Side
from sartor.formats.documents.document import Unit
from sartor.formats.inline import GENERIC, Inline, Role, Run, generic_names, with_names
from sartor.text.inline.codes import closers, replace_codes
from sartor.text.inline.syntaxes import Syntaxes, select
from sartor.text.languages import Language, Languages
from sartor.text.segmentation import Sentence, split
from sartor.text.wrapping import unwrap

LONG_PARAGRAPH = 2000  # characters

_ROLES: dict[str, Role] = {"g": "open", "/": "close", "x": "alone"}
_ELEMENT = re.compile(r"<[\w:]*|")
_STOP = regex.compile(r"(?r)[\p{Sentence_Terminal}…]\W*$")


class Passage(NamedTuple):
    """A stretch of one unit."""

    unit: int
    whole: Sentence
    start: int
    end: int
    natives: dict[str, str]  # what the unit's numbered tags stand for

    @staticmethod
    def of(unit: Unit, number: int = 0) -> "Passage":
        """All of it."""
        natives = dict(zip(GENERIC.findall(unit.text), unit.tags, strict=False))
        whole = Sentence.whole(unit.text, select(unit.flags))
        return Passage(number, whole, 0, len(unit.text), natives)

    @property
    def text(self) -> str:
        """To align by. A tag's number means nothing in another file, but a link's address does."""
        own = self.whole.text[self.start : self.end]
        return GENERIC.sub(lambda tag: self.natives.get(tag[0], ""), own)


def sentences_of(unit: Unit, number: int, language: Language) -> list[Passage]:
    syntaxes = select(unit.flags)
    text = unit.text if unit.is_prose else unwrap(unit.text, syntaxes)[0]
    between, sentences = split(text, language, syntaxes)
    if len(text) > LONG_PARAGRAPH:  # where a stray quotation mark can hide many stops
        between, sentences = _split_again(between, sentences, language, syntaxes)
    pieces, spans, end = list[str](), list[list[int]](), 0
    for gap, sentence in zip(between, sentences, strict=False):
        start = end + len(gap)
        end = start + len(sentence.text)
        # `split` also cuts a sentence that is too long for a model.
        if spans and gap in ("", " ") and not _STOP.match(pieces[-1][-20:]):
            start = spans.pop()[0]
        pieces += gap, sentence.text
        spans.append([start, end])
    whole = Passage.of(unit._replace(text="".join(pieces) + between[-1]), number)
    return [whole._replace(start=start, end=end) for start, end in spans]


def _split_again(
    between: list[str], sentences: list[Sentence], language: Language, syntaxes: Syntaxes
) -> tuple[list[str], list[Sentence]]:
    gaps, parts = between[:1], []
    for sentence, after in zip(sentences, between[1:], strict=True):
        own_gaps, own_parts = split(sentence.text, language, syntaxes)
        gaps[-1:] = gaps[-1] + own_gaps[0], *own_gaps[1:]
        gaps[-1] += after
        parts += own_parts
    return gaps, parts


def sides_of(passages: Sequence[Sequence[Passage]], languages: Languages) -> list[Side]:
    """Of a pair. They keep the numbered tags that both have, numbered anew."""
    runs = [_keyed(list(_run(*each))) for each in zip(passages, languages, strict=True)]
    shared = set.intersection(*({p[:2] for p in run if isinstance(p, Inline)} for run in runs))
    runs = [
        [p if isinstance(p, str) or p[:2] in shared else " " * (p.role == "alone") for p in run]
        for run in runs
    ]
    names = generic_names(runs)
    texts = (with_names(run, names).strip() for run in runs)
    return list(map(Side, languages, texts, markup_of(runs) if shared else ("", "")))


def _run(passages: Sequence[Passage], language: Language) -> Iterator[str | Inline]:
    """Without the tags whose partners lie in other sentences."""
    for index, (unit, group) in enumerate(groupby(passages, lambda each: each.unit)):
        own = list(group)
        text, codes, _ = own[0].whole.part(own[0].start, own[-1].end)
        paired = {at for ends in closers(codes).items() for at in ends}
        loose = ((code, "") for at, code in enumerate(codes) if code.is_paired and at not in paired)
        yield " " * (index > 0 and language.uses_spaces)
        for at, piece in enumerate(GENERIC.split(replace_codes(text, loose))):
            if at % 2 == 0:
                yield piece
            else:
                key, native = f"{unit} {piece.strip('</>')}", own[0].natives.get(piece, "")
                yield Inline(_ROLES[piece[1]], key, native)


def _keyed(run: Run) -> Run:
    """Each file numbers its own tags, so they correspond by element, attributes and then order."""
    keys, seen = {}, Counter[str]()
    starts = (part for part in run if isinstance(part, Inline) and part.role != "close")
    for tag in sorted(starts, key=lambda each: each.native):
        likeness = f"{tag.role} {_ELEMENT.findall(tag.native)[0]}"
        seen[likeness] += 1
        keys[tag.key] = f"{likeness} {seen[likeness]}"
    return [p if isinstance(p, str) else p._replace(key=keys.get(p.key, p.key)) for p in run]
