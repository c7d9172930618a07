"""A phrase table as Moses writes it: `source ||| target ||| four scores`, and any more fields."""

import heapq
import html
import math
from collections.abc import Container
from pathlib import Path

from sartor.engines.hiero.plain import tokens_of
from sartor.errors import SartorError
from sartor.formats.text_files import open_text, read_lines

TARGETS = 2  # the best for each source

PhraseTable = dict[str, list[tuple[float, str]]]  # by source: the mean score, and a target


def spelt(text: str) -> str:
    """The same for a phrase, however it was cut into words or cased."""
    return " ".join(tokens_of(text, is_tokenised=False))


def read_phrase_table(path: Path, known: Container[str]) -> PhraseTable:
    """Only the phrases whose source words are all `known`."""
    table: PhraseTable = {}
    with open_text(path, "utf-8", ()) as stream:
        for number, line in enumerate(read_lines(stream, str(path)), 1):
            if not line.strip():
                continue
            try:
                source, target, scores, *_ = line.split("|||")
                a, b, c, d = map(float, scores.split()[:4])
            except ValueError:
                a = b = c = d = math.nan
            if not all(0 <= score <= 1.001 for score in (a, b, c, d)):
                raise SartorError(
                    f"{path}, line {number}: not source ||| target ||| four probabilities"
                )
            source = _unescaped(source)
            if all(word in known for word in source.split()):
                entry = (a + b + c + d) / 4, _unescaped(target)
                table[source] = heapq.nlargest(TARGETS, [*table.get(source, ()), entry])
    return table


def _unescaped(side: str) -> str:
    return spelt(html.unescape(side).replace("@-@", "-"))
