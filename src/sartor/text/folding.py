"""The plain forms of typographic marks, which are all that many models saw in training."""

from collections.abc import Collection, Iterator

import regex

from sartor.text.quotations import ANGLES, find_quotations
from sartor.text.words import Span

DASHES = "‐‑‒–−—―"
# A quotation's two marks must fold together, so each group folds as a whole.
_GROUPS = {'"': "“”„‟«»「」", "'": "‘’‚‛‹›´ʼ『』", "-": DASHES, "...": "…", ". ": "。", ", ": "、"}
_PLAIN = {mark: plain for plain, marks in _GROUPS.items() for mark in marks}
_MARK = regex.compile(f"[{''.join(_PLAIN)}]")
_PAUSE = regex.compile(r"(?<![0-9])[—―]|[—―](?![0-9])")  # as a hyphen, it would join two words


def has_typographic_marks(text: str) -> bool:
    return not text.isascii() and bool(_MARK.search(text))


def fold_marks(text: str, lacking: Collection[str]) -> tuple[str, list[Span]]:
    """The text without those marks and their like, and where each of its characters came from."""
    folded, offsets, done = "", list[Span](), 0
    for (start, end), plain in (*_edits(text, lacking), ((len(text), len(text)), "")):
        folded += text[done:start] + plain
        offsets += [(at, at + 1) for at in range(done, start)] + [(start, end)] * len(plain)
        done = end
    return folded, offsets


def _edits(text: str, lacking: Collection[str]) -> Iterator[tuple[Span, str]]:
    groups = {_PLAIN.get(mark) for mark in lacking}
    padded = {
        at: span
        for each in find_quotations(text)
        for span in filter(None, (each.opener, each.closer))
        for at in range(*span)
    }
    for mark in _MARK.finditer(text):
        is_arrow = mark[0] in ANGLES and mark.start() not in padded
        if (plain := _PLAIN[mark[0]]) in groups and not is_arrow:
            is_pause = _PAUSE.match(text, mark.start())
            yield padded.get(mark.start(), mark.span()), " - " if is_pause else plain
