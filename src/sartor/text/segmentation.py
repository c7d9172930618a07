"""Cuts a segment into sentences short enough for a model, and what lies between them."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import regex
import sentencex

from sartor.text.inline.codes import Code, Kind, closers, find_codes, replace_codes
from sartor.text.inline.escapes import Escapes, escapes_of
from sartor.text.inline.syntaxes import SAFE, Syntaxes
from sartor.text.languages import Language
from sartor.text.words import replace_spans, size

MAX_SENTENCE_SIZE = 500  # about 80 words; models begin to drop clauses not far above

_TAG = "\0"
_WALL = regex.compile(r"[\n\r\t\v\f\x85\u2028\u2029]+| {3,}")
_BEFORE_CAPITAL = regex.compile(r" +(?=\p{Lu})")
_GAP = regex.compile(r"(?<=(?:\.\.\.|…)\s+)\W?\p{Lu}{2}")  # `SELECT ... INTO`, or before a code
_PAUSES = [
    regex.compile(p) for p in (r"[.!?]\S?\s|[。！？]", r"[;:]\s|[；：]", r",\s|[，、]", r"\s")
]


class Sentence(NamedTuple):
    text: str
    codes: list[Code]  # a tag's partner may lie in another sentence
    escapes: Escapes = ()  # how its translation has to spell some characters

    @staticmethod
    def whole(text: str, syntaxes: Syntaxes = SAFE) -> "Sentence":
        codes = find_codes(text, syntaxes)
        return Sentence(text, codes, escapes_of(text, codes, syntaxes))

    @property
    def prose(self) -> str:
        """With its escapes read, and a space for each other code."""
        return replace_codes(self.text, ((code, code.character or " ") for code in self.codes))

    @property
    def has_words(self) -> bool:
        return bool(regex.search(r"\p{L}", self.prose))

    def with_text_of(self, replacements: Mapping[Code, str], *, as_prose: bool) -> "Sentence":
        """With other text in place of some codes."""
        codes, shift = [], 0
        for code in self.codes:
            text = replacements.get(code, code.text)
            if not (as_prose and code in replacements):
                codes.append(code._replace(text=text, start=code.start + shift))
            shift += len(text) - len(code.text)
        changes = ((code, replacements[code]) for code in self.codes if code in replacements)
        return Sentence(replace_codes(self.text, changes), codes, self.escapes)

    def part(self, start: int, end: int) -> "Sentence":
        first, stop = (
            bisect_left(self.codes, at, key=lambda code: code.start) for at in (start, end)
        )
        codes = [code._replace(start=code.start - start) for code in self.codes[first:stop]]
        return Sentence(self.text[start:end], codes, self.escapes)

    def trimmed(self) -> tuple[str, "Sentence", str]:
        """Take off what needs no model to find its place: space, emoji and tags at the edges."""
        text, codes = self.text, self.codes
        closer_of = closers(codes)
        opener_of = {closer: opener for opener, closer in closer_of.items()}
        start, end, first, last = 0, len(text), 0, len(codes) - 1

        def is_loose(index: int) -> bool:
            code = codes[index]
            if code.is_paired:
                partner = closer_of.get(index, opener_of.get(index, -1))
                opener, closer = sorted([index, partner])
                return not first <= partner <= last or codes[opener].end == codes[closer].start
            return code.kind is Kind.BREAK or code.role in ("edge", "separator")

        while start < end:
            leads = first <= last and codes[first].start == start
            trails = first <= last and codes[last].end == end
            if text[start].isspace():
                start += 1
            elif text[end - 1].isspace():
                end -= 1
            elif leads and (is_loose(first) or (trails and closer_of.get(first) == last)):
                start, first = codes[first].end, first + 1
            elif trails and is_loose(last):
                end, last = codes[last].start, last - 1
            else:
                break
        return text[:start], self.part(start, end), text[end:]


def split(
    segment: str, language: Language, syntaxes: Syntaxes = SAFE
) -> tuple[list[str], list[Sentence]]:
    """What lies before, between and after the sentences, and the sentences."""
    whole = Sentence.whole(segment, syntaxes)
    if any(code.kind is Kind.BREAK and code.text.startswith("</") for code in whole.codes):
        whole = Sentence.whole(_unwrap_html(whole), syntaxes)
    between: list[list[str]] = [[]]
    sentences = []
    for start, end in pairwise(_cuts(whole, language)):
        before, sentence, after = whole.part(start, end).trimmed()
        between[-1].append(before)
        if sentence.text:
            sentences.append(sentence)
            between.append([])
        between[-1].append(after)
    return ["".join(texts) for texts in between], sentences


def join(between: list[str], sentences: list[str], source: Language, target: Language) -> str:
    """Undo `split`, with spaces between sentences if and only if the target language has them."""
    gaps = list(between)
    for index in range(1, len(sentences)):
        if target.uses_spaces and not source.uses_spaces and not gaps[index]:
            gaps[index] = " "
        elif gaps[index] == " " and sentences[index - 1].endswith(("。", "！", "？")):
            gaps[index] = ""
    # A model ends a sentence whose colons were taken off, as reStructuredText's are.
    texts = [
        text.rstrip(".:\xa0 ") if gap.startswith("::") else text
        for text, gap in zip(sentences, gaps[1:], strict=True)
    ]
    return "".join(gap + text for gap, text in zip(gaps, [*texts, ""], strict=True))


def count_sentences(text: str, language: Language) -> int:
    return len(sentencex.segment(language.code, text))


def _unwrap_html(html: Sentence) -> str:
    """In HTML, a line break inside a run of text is a space."""
    outline = _outline(html, wall="|")
    breaks = regex.finditer(r"(?<=[^\s|])(?:\s*\n\s*+|[ \t]{2,}+|\t)(?=[^|])", outline)
    return replace_spans(html.text, ((found.span(), " ") for found in breaks))


def _outline(segment: Sentence, wall: str) -> str:
    """The segment at its own length, with nothing in its codes that looks like a sentence's end."""

    def blank(code: Code) -> str:
        if code.kind is Kind.BREAK or code.role == "separator":
            return wall * len(code.text)
        if code.is_paired:
            return _TAG * len(code.text)
        return code.text if code.role == "edge" else (code.character or "X") * len(code.text)

    return replace_codes(segment.text, ((code, blank(code)) for code in segment.codes))


def _cuts(segment: Sentence, language: Language) -> list[int]:
    outline = _outline(segment, wall="\n")
    walls = {at for wall in _WALL.finditer(outline) for at in wall.span()}
    gaps = (_BEFORE_CAPITAL.match(outline, c.end) for c in segment.codes if c.role == "edge")
    walls |= {0, len(outline), *(gap.end() for gap in gaps if gap)}
    outline = outline.replace(_TAG, " ")
    cuts = set(walls)
    for start, end in pairwise(sorted(walls)):
        cuts.update(start + at for at in _sentence_starts(outline[start:end], language))
    for start, end in pairwise(sorted(cuts)):
        cuts.update(cuts_for_length(outline, start, end, MAX_SENTENCE_SIZE))

    # A cut never falls inside a code, and opening tags go with the sentence that follows them.
    for code in reversed(segment.codes):
        inside = cuts.intersection(range(code.start + 1, code.end + (code.kind is Kind.OPEN)))
        if inside:
            cuts -= inside - {len(outline)}
            cuts.add(code.start if code.kind is Kind.OPEN else code.end)
    return sorted(cuts)


def _sentence_starts(text: str, language: Language) -> Iterator[int]:
    for boundary in sentencex.get_sentence_boundaries(language.code, text)[1:]:
        at = boundary["start_index"]
        is_decimal = text[at - 1] == "．" and text[at : at + 1].isdigit()
        is_apart = text[at - 1].isspace() or not (text[at - 1].isascii() or is_decimal)
        if is_apart and not _GAP.match(text, at):
            yield at


def cuts_for_length(outline: str, start: int, end: int, limit: int) -> Iterator[int]:
    """Halve the text at its strongest pause near the middle, until every piece fits `limit`."""
    if size(outline[start:end].strip()) <= limit:
        return
    middle, margin = (start + end) // 2, (end - start) // 5
    pauses = (
        [p.end() for p in pause.finditer(outline, start + margin, end - margin)]
        for pause in _PAUSES
    )
    cut = min(next(filter(None, pauses), [middle]), key=lambda at: abs(at - middle))
    yield from cuts_for_length(outline, start, cut, limit)
    yield cut
    yield from cuts_for_length(outline, cut, end, limit)
