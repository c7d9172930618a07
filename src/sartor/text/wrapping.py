"""Prose that is wrapped over several lines: finds it, joins it, and wraps its translation."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from sartor.text.inline.codes import Kind, fill_codes, find_codes
from sartor.text.inline.syntaxes import SAFE, Syntaxes
from sartor.text.words import UNSPACED, is_unspaced

FULL, ROUGHLY_FULL = 0.85, 0.6  # of the longest line, with the next word added
NARROWEST, NARROW, WIDE, WIDEST = 15, 30, 55, 100  # columns
HANGING = 4  # columns by which a table's cell may indent its later lines

_CODE = "\ufffc"
_MARGIN = regex.compile(r"[ \t]*+(?:(?:#+|//[/!]?|>+) +)?")
_ITEM = regex.compile(r"(?:[-–—*+•·]|\(?(?:\d{1,2}|[a-z])[.)]|\S{1,3} [-–=])\s+")
_OPTION = regex.compile(r"--?\w[\w-]*(?:[,=\[]|$)")
_GAP = regex.compile(r"(?<=[^\s.!?]) {2,}+|(?<=\S) *+\t\s*+| {3,}+")  # between a table's cells
_LABEL = regex.compile(r"[\w ]{1,20}:\s")
_END = regex.compile(r"""(?r)[.!?:;…。！？：；]["'”’»)\]」）*_]{0,3}$""")
_LEADS_ON = regex.compile(r"(?r)(?:,|(?<!\S)\p{Ll}{1,3})$")  # an article, or a preposition
_BREAK = regex.compile(
    rf"(?<=[^\s«]) +(?=[^\s:;?!»])(?![-–—*+#>] )|(?<=[{UNSPACED}，。、])(?=[{UNSPACED}])"
)


class Layout(NamedTuple):
    """How one paragraph was wrapped."""

    width: int
    line_break: str  # with the margin that follows it
    lines: int | None  # their number, where that has to stay


class _Line(NamedTuple):
    raw: str
    margin: str
    text: str  # with its codes blotted out

    @staticmethod
    def of(raw: str, outline: str) -> "_Line":
        margin = regex.match(_MARGIN, raw)
        assert margin  # it can be empty
        return _Line(raw, margin[0], outline[margin.end() :].rstrip())

    @property
    def width(self) -> int:
        return _columns(self.raw.rstrip())

    @property
    def starts_small(self) -> bool:
        return bool(regex.match(r"""[("'“‘]?\p{Ll}""", self.text))

    @property
    def last_cell(self) -> int:
        """The column at which its last cell starts, or the text of its item."""
        body = self.raw[len(self.margin) :].rstrip()
        starts = (each.end() for each in (_ITEM.match(body), *_GAP.finditer(body)) if each)
        return _columns(self.margin + body[: max(starts, default=0)])


def unwrap(text: str, syntaxes: Syntaxes = SAFE) -> tuple[str, list[Layout | None]]:
    """The text with each paragraph on one line, and a layout for each line if any was wrapped."""
    if "\n" not in text.strip() or any(c.kind is Kind.BREAK for c in find_codes(text, syntaxes)):
        return text, []
    lines = _lines(text, syntaxes)
    groups = [group for block in _blocks(lines) for group in _paragraphs(block)]
    if len(groups) == len(lines):
        return text, []
    width = max(line.width for group in groups if len(group) > 1 for line in group)
    return "\n".join(map(_joined, groups)), [_layout(group, width) for group in groups]


def rewrap(text: str, layouts: Sequence[Layout | None], syntaxes: Syntaxes = SAFE) -> str:
    lines = _split(text, syntaxes)
    if len(lines) != len(layouts):
        return text
    return "\n".join(
        _wrapped(raw, outline, layout) if layout else raw
        for (raw, outline), layout in zip(lines, layouts, strict=True)
    )


def paragraph_sizes(raw_lines: Sequence[str]) -> Iterator[int]:
    """In lines. A text file may as well have a segment a line, so a whole block must be prose."""
    for block in _blocks([line for raw in raw_lines for line in _lines(raw, SAFE)]):
        width = max(line.width for line in block)
        short = sum(not (_END.search(a.text) or _is_full(a, b, width)) for a, b in pairwise(block))
        if len(block) == 1 or width > WIDEST or short > 0.25 * len(block):
            yield from [1] * len(block)
            continue
        for group in _paragraphs(block):
            yield from [len(group)] if _END.search(group[-1].text) else [1] * len(group)


def with_line_count(text: str, count: int) -> str:
    """The same words in so many lines, of which the last are empty if the words are too few."""
    text = text.replace("\r", "")
    if text.count("\n") + 1 != count:
        group = _lines(text, SAFE)
        line = _joined([each for each in group if each.text] or group[:1]).replace("\n", " ")
        text = _wrapped(*_split(line, SAFE)[0], Layout(0, "\n" + group[-1].margin, count))
    return text + "\n" * (count - 1 - text.count("\n"))


def _split(text: str, syntaxes: Syntaxes) -> list[tuple[str, str]]:
    """Each line, and its outline. A line break or a space inside a code is none."""
    codes = (code for code in find_codes(text, syntaxes) if code.role != "edge")
    lines = regex.finditer(r"(?m)^.*", fill_codes(text, codes, _CODE))
    return [(text[line.start() : line.end()], line[0]) for line in lines]


def _lines(text: str, syntaxes: Syntaxes) -> list[_Line]:
    return [_Line.of(*line) for line in _split(text, syntaxes)]


def _blocks(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Runs of lines with text, and each empty line by itself."""
    for has_text, run in groupby(lines, lambda line: bool(line.text)):
        block = list(run)
        yield from [block] if has_text else ([line] for line in block)


def _paragraphs(block: list[_Line]) -> Iterator[list[_Line]]:
    width, runs = max(line.width for line in block), [[block[0]]]
    for line, following in pairwise(block):
        if _may_go_on(line, following, width):
            runs[-1].append(following)
        else:
            runs.append([following])
    for run in runs:
        group = [run[0]]
        is_sentence = bool(_END.search(run[-1].text))
        has_small_start = any(line.starts_small for line in run[1:])
        for line, following in pairwise(run):
            # The items of a list would all start alike, and would seldom fill wide lines.
            if following.starts_small:
                is_unlike = run[0].text[0].isupper() or following.margin != run[0].margin
                goes_on = is_sentence or is_unlike or line.width >= WIDE
            elif _LEADS_ON.search(line.text) and line.width >= NARROW:
                goes_on = is_sentence or has_small_start
            else:
                may_start = regex.match(r"\p{Lu}\p{Ll}", following.text) and not has_small_start
                goes_on = is_sentence and not may_start and _is_full(line, following, width, FULL)
            if not goes_on:
                yield group
                group = []
            group.append(following)
        yield group


def _may_go_on(line: _Line, following: _Line, width: int) -> bool:
    start = following.raw[len(following.margin) :].rstrip()
    margins = {each.margin.strip() or each.margin for each in (line, following)}
    is_level = len(margins) == 1 and not _GAP.search(line.text)
    is_apart = (
        _END.search(line.text)
        or line.raw.rstrip("\r").endswith("  ")  # as in Markdown
        or (_ITEM.match(start) or _OPTION.match(start) or _GAP.search(following.text))
        or (_LABEL.match(following.text) and _LABEL.match(line.text))
        or not all(regex.search(r"\p{L}", each.text) for each in (line, following))
    )
    has_words = line.width >= NARROWEST and (len(line.text.split()) > 2 or is_unspaced(line.text))
    slack = HANGING if line.last_cell > 2 * HANGING else 0
    is_in_line = is_level or 0 <= _columns(following.margin) - line.last_cell <= slack
    return has_words and is_in_line and not is_apart and _is_full(line, following, width)


def _is_full(line: _Line, following: _Line, width: int, share: float = ROUGHLY_FULL) -> bool:
    return line.width + 1 + len(_BREAK.split(following.text, 1)[0]) >= share * width


def _joined(group: list[_Line]) -> str:
    parts = [group[0].raw]
    for line in group[1:]:
        before, after = parts.pop().rstrip(), line.raw[len(line.margin) :]
        is_glued = regex.fullmatch(
            rf"\p{{L}}-.|.[{UNSPACED}，、][{UNSPACED}]", before[-2:] + after[0]
        )
        parts += before, "" if is_glued else " ", after
    return "".join(parts)


def _layout(group: list[_Line], width: int) -> Layout | None:
    if len(group) == 1:
        return None
    margin, newline = group[1].margin, "\r\n" if group[0].raw.endswith("\r") else "\n"
    return Layout(width, newline + margin, len(group) if margin.isspace() else None)


def _wrapped(raw: str, outline: str, layout: Layout) -> str:
    """As full as fits or, with a count, as even as can be."""
    margin = _columns(layout.line_break.lstrip("\r\n"))
    first = max(margin, len(outline) - len(outline.lstrip()))
    breaks = [found.span() for found in _BREAK.finditer(outline, first)]
    lines: list[str] = []
    start = 0
    for number, (end, following) in enumerate(breaks):
        reach = breaks[number + 1][0] if number + 1 < len(breaks) else len(raw.rstrip())
        if layout.lines is None:
            is_due = margin * bool(lines) + _columns(raw[start:reach]) > layout.width
        else:
            left = layout.lines - len(lines)
            even = (begin := max(start, first)) + (len(raw) - begin) / left
            is_due = left > 1 and (end + reach > 2 * even or len(breaks) - number < left)
        if is_due:
            lines.append(raw[start:end])
            start = following
    return layout.line_break.join([*lines, raw[start:]])


def _columns(text: str) -> int:
    return len(text.expandtabs()) + sum(character >= "\u2e80" for character in text)
