"""Where two texts differ, for a person to see."""

from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from sartor.text.inline.codes import find_codes
from sartor.text.words import word_spans


def differences(first: str, second: str) -> list[tuple[str, str]]:
    """Both texts in stretches of words, side by side. Where they agree, both are the first's."""
    pieces = [_pieces(first), _pieces(second)]
    stretches = []
    for edit in Levenshtein.opcodes(*([piece.strip() for piece in side] for side in pieces)):
        own = "".join(pieces[0][edit.src_start : edit.src_end])
        other = "".join(pieces[1][edit.dest_start : edit.dest_end])
        stretches.append((own, own if edit.tag == "equal" else other))
    return stretches


def _pieces(text: str) -> list[str]:
    """Words and whole codes, each with the space before it."""
    inside = {at for code in find_codes(text) for at in range(code.start + 1, code.end)}
    ends = [0, *(end for _, end in word_spans(text) if end not in inside)]
    return [text[start:end] for start, end in pairwise(ends)]
