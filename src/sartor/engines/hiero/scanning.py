"""Reads large UTF-8 tables, grammars and ARPA files, a chunk of lines at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

import numpy as np

from sartor.engines.hiero.hashing import SEED, mix, number_keys
from sartor.engines.hiero.kernels import Array, inner, kernel
from sartor.engines.hiero.vocabulary import SymbolTable
from sartor.errors import SartorError
from sartor.formats.streams import open_bytes

CHUNK = 1 << 20  # bytes, and so the longest line
TOKEN = np.dtype([("start", "i4"), ("stop", "i4"), ("hash", "i8")])
NEWLINE, SPACE, PLUS, MINUS, POINT, ZERO, NINE, LOWER_E = b"\n +-.09e"
_POWERS = 10.0 ** np.arange(-60, 61)


class Chunk(NamedTuple):
    data: Array  # bytes
    tokens: Array
    lines: Array  # the first token of each line, and then the number of tokens


class FilePosition(NamedTuple):
    path: Path
    line: int  # that of the chunk's first, from 1

    def refuse(self, line: int, cause: str) -> NoReturn:
        raise SartorError(f"{self.path}, line {self.line + line}: {cause}")


def read_chunks(path: Path) -> Iterator[tuple[Chunk, FilePosition]]:
    place = FilePosition(path, 1)
    with open_bytes(path) as stream:
        while data := stream.read(CHUNK):
            data += stream.readline(CHUNK)
            if len(data) == 2 * CHUNK:
                place.refuse(data.count(b"\n"), f"longer than {CHUNK:,} bytes")
            data = data.removeprefix("\ufeff".encode()).removesuffix(b"\n") + b"\n"
            try:
                data.decode()
            except UnicodeDecodeError as error:
                place.refuse(data.count(b"\n", 0, error.start), "not UTF-8 text")
            if b"\0" in data:
                place.refuse(data.count(b"\n", 0, data.index(0)), "not UTF-8 text")
            lines = np.zeros(data.count(b"\n") + 1, np.int32)
            chunk = Chunk(np.frombuffer(data, np.uint8), np.empty(len(data), TOKEN), lines)
            _split(chunk)
            yield chunk, place
            place = FilePosition(path, place.line + len(lines) - 1)


def as_words(chunk: Chunk, tokens: Array, vocabulary: SymbolTable) -> Array:
    """Only one token of each spelling is turned into a string."""
    numbers, firsts = number_keys(np.ascontiguousarray(tokens["hash"]))
    data = chunk.data.tobytes()
    spans = zip(tokens["start"][firsts].tolist(), tokens["stop"][firsts].tolist(), strict=True)
    return vocabulary.add(data[start:stop].decode() for start, stop in spans)[numbers]


@inner
def hash_bytes(data: Array, start: int, stop: int) -> int:
    value = SEED
    for at in range(start, stop):
        value = mix(value, data[at])
    return value


@inner
def parse_number(data: Array, start: int, stop: int) -> float:
    """A decimal such as `-1.5e-3`, or else NaN."""
    sign, at = _sign(data, start)
    whole, end = _digits(data, at, 0.0)
    digits, exponent = end - at, 0
    if data[end] == POINT:
        at = end + 1
        whole, end = _digits(data, at, whole)
        digits, exponent = digits + end - at, at - end
    if data[end] | SPACE == LOWER_E:
        direction, at = _sign(data, end + 1)
        power, end = _digits(data, at, 0.0)
        digits, exponent = min(digits, end - at), exponent + int(direction * min(power, 999))
    if end != stop or digits == 0:
        return np.nan
    return sign * whole * (_POWERS[exponent + 60] if abs(exponent) <= 60 else 10.0**exponent)


@inner
def _sign(data: Array, at: int) -> tuple[int, int]:
    return -1 if data[at] == MINUS else 1, at + (data[at] == MINUS or data[at] == PLUS)


@inner
def _digits(data: Array, at: int, value: float) -> tuple[float, int]:
    while ZERO <= data[at] <= NINE:
        value = 10 * value + (data[at] - ZERO)
        at += 1
    return value, at


@kernel
def _split(chunk: Chunk) -> None:
    data, at, count, line = chunk.data, 0, 0, 0
    while at < len(data):
        token = chunk.tokens[count]
        start, value = at, SEED
        while data[at] > SPACE:
            value = mix(value, data[at])
            at += 1
        if at > start:
            token.start, token.stop, token.hash = start, at, value
            count += 1
        if data[at] == NEWLINE:
            line += 1
            chunk.lines[line] = count
        at += 1
