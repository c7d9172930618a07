"""Where two texts differ, and by how much."""

from collections.abc import Iterable
from itertools import pairwise

from rapidfuzz.distance import Indel, Levenshtein

from sartor.text.inline.codes import blank_codes, find_codes
from sartor.text.words import Span, spaced_words, word_spans


def differences(first: str, second: str) -> list[tuple[str, str]]:
    """Both texts in stretches of words, side by side. Where they agree, both are the first's."""
    pieces = [_pieces(first), _pieces(second)]
    stretches = []
    for edit in Levenshtein.opcodes(*([piece.strip() for piece in side] for side in pieces)):
        own = "".join(pieces[0][edit.src_start : edit.src_end])
        other = "".join(pieces[1][edit.dest_start : edit.dest_end])
        stretches.append((own, own if edit.tag == "equal" else other))
    return stretches


def share_kept(translation: str, reference: str) -> float:
    """One less the edit distance in words, over the longer length."""
    return Levenshtein.normalized_similarity(spaced_words(translation), spaced_words(reference))


def moved(spans: Iterable[Span], old: str, new: str) -> list[Span]:
    """Where the words in those spans are in another form of the text. Neighbours share a span."""
    marked = {at for span in spans for at in range(*span)}
    if not marked:
        return []
    places = [_prose_spans(old), _prose_spans(new)]
    sides = ([t[slice(*s)].lower() for s in own] for t, own in zip((old, new), places, strict=True))
    found: list[Span] = []
    for first, second, count in Indel.opcodes(*sides).as_matching_blocks():
        for (before, _), (start, end) in zip(
            places[0][first : first + count], places[1][second : second + count], strict=True
        ):
            if before in marked:
                joins = found and new[found[-1][1] : start] in ("", " ", "-", "'", "’")
                found.append((found.pop()[0] if joins else start, end))
    return found


def _prose_spans(text: str) -> list[Span]:
    return word_spans(blank_codes(text))


def _pieces(text: str) -> list[str]:
    """Words and whole codes, each with the space before it."""
    inside = {at for code in find_codes(text) for at in range(code.start + 1, code.end)}
    ends = [0, *(end for _, end in word_spans(text) if end not in inside)]
    return [text[start:end] for start, end in pairwise(ends)]
