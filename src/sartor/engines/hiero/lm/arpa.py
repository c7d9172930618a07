"""Language models as ARPA text."""

from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np

from sartor.engines.hiero.kernels import Array, kernel
from sartor.engines.hiero.lm.estimation import NEVER
from sartor.engines.hiero.lm.ngrams import NGRAM, ROOT, LanguageModel, number_ngrams
from sartor.engines.hiero.scanning import Chunk, FilePosition, as_words, parse_number, read_chunks
from sartor.engines.hiero.vocabulary import BOUNDARY, UNKNOWN, SymbolTable, ranges
from sartor.errors import SartorError

MAX_ORDER = 20
MISSING_UNKNOWN = -100.0  # the log probability of `<unk>` in a file without it, as in KenLM
MAX_GROWTH = 5  # n-grams for each that is listed, once those that pruning took out are put back
_LIMIT = 1e30  # so that sums stay finite in float32
_BACKSLASH = ord("\\")
_PREAMBLE, _DATA, _END = -1, 0, MAX_ORDER + 1  # the sections between them are numbered by order
_SECTIONS = {b"\\data\\": _DATA, b"\\end\\": _END}
_SECTIONS |= {b"\\%d-grams:" % order: order for order in range(1, MAX_ORDER + 1)}


def read_arpa(path: Path, vocabulary: SymbolTable) -> LanguageModel:
    # Each row of `words` is an n-gram and a boundary; a later row overrides an earlier one.
    vocabulary.setdefault("<UNK>", UNKNOWN)
    words = [np.array([UNKNOWN, BOUNDARY], np.int32)]
    values = [np.array([[MISSING_UNKNOWN, 0]], np.float32)]
    section = _PREAMBLE
    for chunk, place in read_chunks(path):
        lines = np.flatnonzero(np.diff(chunk.lines))
        is_heading = chunk.data[chunk.tokens["start"][chunk.lines[lines]]] == _BACKSLASH
        for start, stop in pairwise([-1, *np.flatnonzero(is_heading).tolist(), len(lines)]):
            if start >= 0:
                section = _next_section(chunk, place, lines[start], section)
            if _DATA < section < _END and len(part := lines[start + 1 : stop]):
                rows, numbers = _read_rows(chunk, place, part, section, vocabulary)
                words.append(rows.ravel())
                values.append(numbers)
    if section != _END or len(words) == 1:
        raise SartorError(f"{path}: not an ARPA language model, or one that is cut short")
    return _assemble(path, np.concatenate(words), np.concatenate(values))


def write_arpa(ngrams: Array, vocabulary: SymbolTable, stream: BinaryIO) -> None:
    orders = LanguageModel.of(ngrams).nodes["order"]
    sizes = np.bincount(orders)[1:]
    stream.write(b"\\data\\\n")
    stream.writelines(b"ngram %d=%d\n" % each for each in enumerate(sizes, 1))
    spellings, first = [""], 0
    for order in range(1, len(sizes) + 1):
        level = ngrams[orders == order]
        stems = (spellings[prefix] for prefix in (level["prefix"] - first).tolist())
        words = (vocabulary.words[word] for word in level["word"].tolist())
        first += len(spellings)
        spellings = [f"{stem} {word}".lstrip(" ") for stem, word in zip(stems, words, strict=True)]
        form = "{:.7g}\t{}\t{:.7g}\n" if order < len(sizes) else "{:.7g}\t{}\n"
        rows = map(form.format, level["probability"].tolist(), spellings, level["backoff"].tolist())
        stream.write(b"\n\\%d-grams:\n" % order)
        stream.writelines(map(str.encode, rows))
    stream.write(b"\n\\end\\\n")


def _next_section(chunk: Chunk, place: FilePosition, line: int, previous: int) -> int:
    section = _SECTIONS.get(_first_token(chunk, line), _PREAMBLE)
    if section <= previous:
        place.refuse(line, f"a heading that is unknown, out of order or over {MAX_ORDER}-grams")
    return section


def _first_token(chunk: Chunk, line: int) -> bytes:
    start, stop, _ = chunk.tokens[chunk.lines[line]].item()
    return chunk.data[start:stop].tobytes()


def _read_rows(
    chunk: Chunk, place: FilePosition, lines: Array, order: int, vocabulary: SymbolTable
) -> tuple[Array, Array]:
    """The words of each line with a boundary, and its probability and back-off weight."""
    values = np.zeros((len(lines), 2), np.float32)
    _parse_values(chunk, lines, order, values)
    for row in np.flatnonzero(np.isnan(values[:, 0])):
        if _first_token(chunk, lines[row]) == b"-inf":
            values[row, 0] = NEVER
    for bad in lines[~np.isfinite(values).all(axis=1)][:1]:
        place.refuse(bad, f"not a log probability, {order} words and an optional back-off weight")
    firsts = chunk.lines[lines] + 1
    words = as_words(chunk, chunk.tokens[ranges(firsts, firsts + order)], vocabulary)
    return np.pad(words.reshape(-1, order), [(0, 0), (0, 1)]), values.clip(-_LIMIT, _LIMIT)


def _assemble(path: Path, words: Array, values: Array) -> LanguageModel:
    ends = np.flatnonzero(words == BOUNDARY)
    lengths = np.diff(ends, prepend=-1) - 1
    levels, listed = [np.zeros(1, NGRAM)], np.empty(len(ends), np.int32)
    for order, (level, nodes) in enumerate(number_ngrams(words, lengths.max()), 1):
        levels.append(level)
        if sum(map(len, levels)) > MAX_GROWTH * len(ends) + MAX_ORDER**2:
            raise SartorError(f"{path}: the words and parts of most of its n-grams are not listed")
        listed[lengths == order] = nodes[ends[lengths == order] - order]
    ngrams = np.concatenate(levels)
    ngrams["probability"][1:] = np.nan
    ngrams["probability"][listed], ngrams["backoff"][listed] = values.T
    # A pruned model may lack a part of an n-gram that it lists. That part is worked out.
    for node in np.flatnonzero(np.isnan(ngrams["probability"])).tolist():
        prefix, _, suffix, *_ = ngrams[node].item()
        backed_off = ngrams["backoff"][prefix] + ngrams["probability"][suffix]
        ngrams["probability"][node] = MISSING_UNKNOWN if prefix == ROOT else backed_off
    return LanguageModel.of(ngrams)


@kernel
def _parse_values(chunk: Chunk, lines: Array, order: int, values: Array) -> None:
    for row in range(len(lines)):
        tokens = chunk.tokens[chunk.lines[lines[row]] : chunk.lines[lines[row] + 1]]
        values[row, 0] = parse_number(chunk.data, tokens[0].start, tokens[0].stop)
        if len(tokens) == order + 2:
            values[row, 1] = parse_number(chunk.data, tokens[-1].start, tokens[-1].stop)
        elif len(tokens) != order + 1:
            values[row, 1] = np.nan
