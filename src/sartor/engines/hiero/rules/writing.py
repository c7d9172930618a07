"""Writes rules as the text that `reading` describes."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.kernels import Array, NoRoomError, inner, kernel, wide, with_room
from sartor.engines.hiero.rules.grammar import GAP_2, Grammar
from sartor.engines.hiero.scanning import MINUS, POINT, SPACE, ZERO

DECIMALS = 6
RULES_A_CHUNK = 10_000  # rules
_SPARE = 4096  # bytes after any piece, for the number or the links that may follow it
_FIXED = ("[X] |||", " |||", "\n", " [X,2]", " [X,1]")  # then the words, from symbol 0
_LABEL, _BARS, _NEWLINE = range(3)
_WORDS = 3 - GAP_2


class Writer(NamedTuple):
    """All that a line is made of but its numbers, as bytes."""

    data: Array
    starts: Array
    features: int  # the index of the first feature's name

    @staticmethod
    def of(words: Sequence[str], names: Sequence[str]) -> "Writer":
        texts = [*_FIXED, *(f" {word}" for word in words), *(f" {name}=" for name in names)]
        pieces = list(map(str.encode, texts))
        starts = np.cumsum([0, *map(len, pieces)])
        return Writer(np.frombuffer(b"".join(pieces), np.uint8), starts, len(_FIXED) + len(words))

    def chunks(self, grammar: Grammar) -> Iterator[bytes]:
        """The lines, many at a time."""

        def attempt(rules: slice, room: int) -> bytes:
            text = np.empty(room, np.uint8)
            return text[: _write(self, grammar.only(rules), text)].tobytes()

        for start in range(0, len(grammar.rules), RULES_A_CHUNK):
            yield with_room(
                partial(attempt, slice(start, start + RULES_A_CHUNK)), 400 * RULES_A_CHUNK
            )


@kernel
def _write(writer: Writer, grammar: Grammar, text: Array) -> int:
    at = 0
    for index in range(len(grammar.rules)):
        rule = grammar.rules[index]
        at = _put(writer, _LABEL, text, at)
        for start, stop in ((rule.source, rule.target), (rule.target, rule.stop)):
            for symbol in grammar.symbols[start:stop]:
                at = _put(writer, _WORDS + symbol, text, at)
            at = _put(writer, _BARS, text, at)
        for feature in range(grammar.features.shape[1]):
            at = _put(writer, writer.features + feature, text, at)
            at = _put_decimal(grammar.features[index, feature], text, at)
        at = _put(writer, _BARS, text, at)
        for link in range(rule.links, rule.links_stop):
            for side in range(2):
                text[at] = MINUS if side else SPACE
                at = _put_digits(grammar.links[link, side], 1, text, at + 1)
        at = _put(writer, _NEWLINE, text, at)
    return at


@inner
def _put(writer: Writer, piece: int, text: Array, at: int) -> int:
    if at + writer.starts[piece + 1] - writer.starts[piece] + _SPARE > len(text):
        raise NoRoomError
    for byte in writer.data[writer.starts[piece] : writer.starts[piece + 1]]:
        text[at] = byte
        at += 1
    return at


@inner
def _put_decimal(value: float, text: Array, at: int) -> int:
    whole, fraction = divmod(int(abs(value) * 10.0**DECIMALS + 0.5), 10**DECIMALS)
    text[at] = MINUS
    at = _put_digits(whole, 1, text, at + (value < 0 and whole + fraction > 0))
    if fraction == 0:
        return at
    text[at] = POINT
    return _put_digits(fraction, DECIMALS, text, at + 1)


@inner
def _put_digits(number: int, least: int, text: Array, at: int) -> int:
    digits = least
    while number >= 10**digits:
        digits += 1
    rest = wide(number)
    for place in range(digits - 1, -1, -1):
        text[at + place] = ZERO + rest % 10
        rest //= 10
    return at + digits
