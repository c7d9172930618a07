"""Shares a sentence out among its cues, and a cue's text among its lines."""

import math
from itertools import accumulate, pairwise

import regex

from sartor.text.inline.codes import Kind, closers, fill_codes, find_codes
from sartor.text.words import is_unspaced

MAX_LINES = 2
WIDTH, UNSPACED_WIDTH = 42, 16  # characters of a line, as streaming services ask for
PAUSE_BONUS = 0.15  # of the text's length, that a cut goes out of its way to follow a comma

_TAG = regex.compile(r"<[^<>]*>")


def share_out(text: str, sizes: list[int]) -> list[str]:
    """In proportion to the sizes. A cue may not be empty, and no pair of tags leaves its cue."""
    texts = _cut(text, sizes, keeps_pairs=True)
    return texts + ["…"] * (len(sizes) - len(texts))


def into_lines(text: str, usual: int) -> list[str]:
    """As few as keep within the width, and of like length. Up to `usual` if they must."""
    width = UNSPACED_WIDTH if is_unspaced(text) else WIDTH
    fewest = max(1, math.ceil(_width(text) / (width + 1)))
    for count in range(fewest, max(fewest, usual) + 2):
        for bonus in (PAUSE_BONUS, 0):
            lines = _cut(text, [1] * count, keeps_pairs=False, bonus=bonus)
            if max(map(_width, lines)) <= width:
                return lines
    return _cut(text, [1] * fewest, keeps_pairs=False)  # one word is wider than a line


def untagged(text: str) -> str:
    return _TAG.sub("", text)


def _cut(
    text: str, sizes: list[int], *, keeps_pairs: bool, bonus: float = PAUSE_BONUS
) -> list[str]:
    """Into fewer pieces, if it has too few words."""
    codes = find_codes(text)
    outline = fill_codes(text, (code for code in codes if code.kind is not Kind.LITERAL), "x")
    between = r"(?<=[^\p{Ps}\p{Pi}])(?=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])(?!\p{M})"
    places = [
        e.start() for e in regex.finditer(f" |{between}" if is_unspaced(text) else " ", outline)
    ]
    for opener, closer in closers(codes).items() if keeps_pairs else ():
        places = [at for at in places if not codes[opener].start < at < codes[closer].end]
    sizes = sizes[: len(places) + 1]
    cuts, reach = [], bonus * len(text) * 2 / len(sizes)
    for number, share in enumerate(accumulate(sizes[:-1]), 1):
        ideal, later = len(text) * share / sum(sizes), len(sizes) - 1 - number
        costs = {
            at: abs(at - ideal) - reach * (text[at - 1] in ",;:.!?，、。；：")
            for at in places[: len(places) - later]
        }
        cuts.append(min(costs, key=costs.__getitem__))
        places = [at for at in places if at > cuts[-1]]
    return [text[start:end].strip(" ") for start, end in pairwise([0, *cuts, len(text)])]


def _width(text: str) -> int:
    return len(untagged(text))
