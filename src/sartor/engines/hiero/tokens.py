"""Masked text to tokens and back.

A punctuation mark that touches a neighbour carries a JOINER on that side, or the no-break space
that stood there, so that spacing is translated along with it. Chinese, Japanese and Thai
characters are a token each.
"""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, pairwise

import regex

from sartor.text.inline.masking import MASK_TOKEN
from sartor.text.words import UNSPACED, Span

JOINER = "￭"  # by itself, it joins two words
PAUSE = "▁"  # a space in Thai and the scripts like it, which have none between words
_RESERVED = regex.compile(rf"[{JOINER}{PAUSE}\x00-\x08\x0e-\x1f]+")

_NO_BREAK = "\u00a0\u202f\u2009"
_GLUES = JOINER + _NO_BREAK
_LETTER = rf"[\w--[{UNSPACED}]]"
_MASK_TOKEN = MASK_TOKEN.pattern.replace(r"(\d+)", r"\d+")
_NUMBER = rf"(?:(?<![^\s(={UNSPACED}])[-−])?[0-9]+(?:[.,][0-9]+)*+"
_TOKEN = regex.compile(
    rf"(\s*)({_MASK_TOKEN}|{_NUMBER}(?!{_LETTER})|(?:(?!{_MASK_TOKEN}){_LETTER})+|\S)",
    regex.VERSION1,
)
_PAUSING = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_PAUSES = regex.compile(rf"(?<={_PAUSING}) +(?={_PAUSING})")


class TokenKind(Enum):
    CODE = auto()
    NUMBER = auto()
    WORD = auto()
    CHARACTER = auto()  # of a script without spaces
    WIDE_MARK = auto()  # brings its own space
    MARK = auto()


_KINDS = [
    (TokenKind.CODE, MASK_TOKEN),
    (TokenKind.NUMBER, regex.compile(_NUMBER)),
    (TokenKind.CHARACTER, regex.compile(f"[{UNSPACED}{PAUSE}]")),
    (TokenKind.WORD, regex.compile(r"\w+")),
    (TokenKind.WIDE_MARK, regex.compile(r"[\p{East_Asian_Width=F}\u3001-\u303f・]")),
]
_NARROW_WORDS = (TokenKind.CODE, TokenKind.NUMBER, TokenKind.WORD)


def tokenise(text: str) -> list[str]:
    text = text if text.isascii() else _PAUSES.sub(f" {PAUSE} ", text)
    return list(chain.from_iterable(map(_tokenise_run, text.split(" "))))


def find_reserved(text: str) -> list[Span]:
    """What must be hidden from `tokenise`."""
    return [found.span() for found in _RESERVED.finditer(text)]


def bare(token: str) -> str:
    return token.strip(_GLUES) or token


def fold(token: str) -> str:
    """The spelling by which a source word is looked up."""
    return bare(token).lower().replace("’", "'")


@lru_cache(1 << 16)
def kind_of(token: str) -> TokenKind:
    return next((kind for kind, pattern in _KINDS if pattern.fullmatch(token)), TokenKind.MARK)


def spans_of(tokens: Iterable[str], text: str) -> list[Span]:
    """Where the text has each of its tokens. A JOINER or a PAUSE has an empty span."""
    spans, at = [], 0
    for word in map(bare, tokens):
        start = at if word in (JOINER, PAUSE) else text.index(word, at)
        at = at if word in (JOINER, PAUSE) else start + len(word)
        spans.append((start, at))
    return spans


def detokenise(tokens: Sequence[str], pads: bool) -> str:
    """`pads` says whether a space parts a Chinese character from a Latin word or a number."""
    gaps = ["", *(_gap(before, after, pads) for before, after in pairwise(tokens))]
    words = (token.strip(_GLUES).replace(PAUSE, " ") for token in tokens)
    return "".join(gap + word for gap, word in zip(gaps, words, strict=False)).strip()


def is_padded(texts: Iterable[str]) -> bool:
    """Whether these texts mostly have such a space."""
    meeting = regex.compile(rf"[{UNSPACED}]( ?)(?=[A-Za-z0-9])")
    gaps = [gap for text in texts for gap in meeting.findall(text)]
    return 2 * gaps.count(" ") >= len(gaps)


@lru_cache(1 << 16)
def _tokenise_run(run: str) -> tuple[str, ...]:
    tokens: list[str] = []
    before = None
    for gap, token in _TOKEN.findall(run):
        kind = kind_of(token)
        if before and (not gap or gap[0] in _NO_BREAK):
            if kind is TokenKind.MARK:
                token = (gap[:1] or JOINER) + token
            elif before is TokenKind.MARK:
                tokens[-1] += gap[:1] or JOINER
            elif not gap and before in _NARROW_WORDS and kind in _NARROW_WORDS:
                tokens.append(JOINER)
        tokens.append(token)
        before = kind
    return tuple(tokens)


@lru_cache(1 << 16)
def _gap(before: str, after: str, pads: bool) -> str:
    for glue in (after[0], before[-1]):
        if glue in _GLUES:
            return glue.replace(JOINER, "")
    kinds = {kind_of(before), kind_of(after)}
    if TokenKind.WIDE_MARK in kinds or kinds == {TokenKind.CHARACTER}:
        return ""
    return "" if TokenKind.CHARACTER in kinds and TokenKind.MARK not in kinds and not pads else " "
