"""Reads grammars as cdec and Joshua write them:

[X] ||| a [X,1] in [X,2] ||| ein [X,2] gekleideter [X,1] ||| Name=2.17 ... ||| 0-0 2-2
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.hashing import SEED, mix
from sartor.engines.hiero.kernels import Array, Record, inner, kernel
from sartor.engines.hiero.rules.filters import Filter, RuleError
from sartor.engines.hiero.rules.grammar import GAP_1, GAP_2, Grammar
from sartor.engines.hiero.scanning import (
    MINUS,
    TOKEN,
    Chunk,
    FilePosition,
    as_words,
    hash_bytes,
    parse_number,
    read_chunks,
)
from sartor.engines.hiero.vocabulary import SymbolTable

MAX_FEATURES = 100
MAX_SYMBOLS = 100  # on one side
UNNAMED = "PhraseModel_{}"  # cdec's name for a value that comes without one

_FIELDS = "a rule is [X] ||| source ||| target ||| features, and optionally ||| links"
_LABEL = "a label other than X; the glue rules are built in"
_GAPS = "gaps must be [X,1] and [X,2], each once on either side"
_SIDES = f"the source side is empty or a lone gap, or a side has over {MAX_SYMBOLS} symbols"
_VALUE = "a feature's value is not a number"
_LINK = "a link is not two positions in the rule, such as 0-1"
_OPEN, _CLOSE, _COMMA, _EQUALS, _BAR, _X, _ONE, _TWO = b"[],=|X12"
_WORD, _UNNUMBERED, _OTHER_LABEL = 0, 3, 4  # what a token is, if not gap 1 or 2
_ENTRY = np.dtype([("rule", "i4"), ("place", "i4"), ("value", "f4")])  # of a feature


class RuleChunk(NamedTuple):
    """The rules of a chunk. A symbol that is no gap is the index of its token."""

    chunk: Chunk
    place: FilePosition
    lines: Array  # that of each rule
    grammar: Grammar

    def kept_by(self, chosen: Filter, names: list[str]) -> Array:
        try:
            return chosen.keeps_rules(self.grammar, names)
        except RuleError as error:
            self.place.refuse(self.lines[error.rule], str(error))


class _Values(NamedTuple):
    entries: Array
    names: Array  # a token for each entry, empty if it has no name


def read_grammar(
    path: Path, vocabulary: SymbolTable, names: SymbolTable, chosen: Filter | None = None
) -> Grammar:
    """The features' columns are their numbers in `names`."""
    parts = [Grammar.with_room(0, 0, 0)]
    for rules in read_rule_chunks(path, names):
        chunk, grammar = rules.chunk, rules.grammar
        is_word = grammar.symbols >= 0
        tokens = chunk.tokens[grammar.symbols[is_word]]
        grammar.symbols[is_word] = as_words(chunk, tokens, vocabulary)
        parts.append(grammar.only(rules.kept_by(chosen, names.words)) if chosen else grammar)
    return Grammar.joined(parts)


def read_rule_chunks(path: Path, names: SymbolTable | None = None) -> Iterator[RuleChunk]:
    """Without `names`, the features are checked and left out."""
    for chunk, place in read_chunks(path):
        lines, tokens = np.flatnonzero(np.diff(chunk.lines)), chunk.lines[-1]
        grammar = Grammar.with_room(len(lines), tokens, 0)
        values = _Values(np.empty(tokens, _ENTRY), np.empty(tokens, TOKEN))
        grammar.rules["links_stop"] = -1  # until the rule has been read
        try:
            count = _parse(chunk, lines, grammar, values)
        except ValueError as error:
            place.refuse(lines[grammar.rules["links_stop"].argmin()], str(error))
        grammar = grammar.first(len(lines))
        if names is not None:
            entries, spelt = values.entries[:count], values.names[:count]
            is_named = spelt["stop"] > spelt["start"]
            columns, places = np.empty(count, np.int32), entries["place"][~is_named]
            columns[is_named] = as_words(chunk, spelt[is_named], names)
            unnamed = names.add(map(UNNAMED.format, range(places.max(initial=-1) + 1)))
            columns[~is_named] = unnamed[places]
            for rule in entries["rule"][columns >= MAX_FEATURES][:1]:
                place.refuse(int(lines[rule]), f"over {MAX_FEATURES} different features")
            grammar = grammar._replace(features=np.zeros((len(lines), len(names)), np.float32))
            grammar.features[entries["rule"], columns] = entries["value"]
        yield RuleChunk(chunk, place, lines, grammar)


@kernel
def _parse(chunk: Chunk, lines: Array, grammar: Grammar, values: _Values) -> int:
    symbols = links = entries = 0
    for index in range(len(lines)):
        line, rule = lines[index], grammar.rules[index]
        first, stop = chunk.lines[line], chunk.lines[line + 1]
        source = _next_field(chunk, first, stop)
        target = _next_field(chunk, source, stop)
        features = _next_field(chunk, target, stop)
        linked = _next_field(chunk, features, stop)
        if source != first + 2 or target > stop:
            raise ValueError(_FIELDS)
        if _gap_number(chunk.data, chunk.tokens[first]) != _UNNUMBERED:
            raise ValueError(_LABEL)
        rule.source, rule.links = symbols, links
        rule.target = rule.source + target - 1 - source
        rule.stop = symbols = rule.target + features - 1 - target
        _parse_sides(chunk, source, rule, grammar.symbols)
        for at in range(features, linked - 1):
            entry = values.entries[entries]
            entry.rule, entry.place = index, at - features
            entry.value = _parse_feature(chunk.data, chunk.tokens[at], values.names[entries])
            if not np.isfinite(entry.value):
                raise ValueError(_VALUE)
            entries += 1
        for at in range(linked, _next_field(chunk, linked, stop) - 1):
            i, j = _parse_link(chunk.data, chunk.tokens[at])
            is_inside = 0 <= i < rule.target - rule.source and 0 <= j < rule.stop - rule.target
            if not is_inside or i % 1 or j % 1:
                raise ValueError(_LINK)
            grammar.links[links, 0], grammar.links[links, 1] = i, j
            links += 1
        rule.links_stop = links
    return entries


@inner
def _next_field(chunk: Chunk, at: int, stop: int) -> int:
    """The token after the next `|||`, as if the line ended in one."""
    bars = mix(mix(mix(SEED, _BAR), _BAR), _BAR)
    while at < stop and chunk.tokens[at].hash != bars:
        at += 1
    return min(at, stop) + 1


@inner
def _parse_sides(chunk: Chunk, token: int, rule: Record, symbols: Array) -> None:
    gaps = first_number = in_source = in_target = 0  # the last two have a bit for each number
    for at in range(rule.source, rule.stop):
        token += at == rule.target
        number = _gap_number(chunk.data, chunk.tokens[token])
        if number == _OTHER_LABEL:
            raise ValueError(_LABEL)
        if number == _WORD:
            symbols[at] = token
        else:
            if at < rule.target:
                gaps += 1
                number = gaps if number == _UNNUMBERED else number
                first_number = first_number or number
                in_source += 1 << 8 * min(number, _UNNUMBERED)
            else:
                in_target += 1 << 8 * number
            symbols[at] = GAP_1 if number == first_number else GAP_2
        token += 1
    if in_source != in_target or in_source != (0, 0x100, 0x10100, -1)[min(gaps, 3)]:
        raise ValueError(_GAPS)
    sources, targets = rule.target - rule.source, rule.stop - rule.target
    if sources == min(gaps, 1) or max(sources, targets) > MAX_SYMBOLS:
        raise ValueError(_SIDES)


@inner
def _gap_number(data: Array, token: Record) -> int:
    """`[X,1]` and `[1]` give 1. Like `[note]`, a label with no number counts as a word."""
    text = data[token.start : token.stop]
    if len(text) < 3 or text[0] != _OPEN or text[-1] != _CLOSE:
        return _WORD
    if len(text) == 3 and text[1] == _X:
        return _UNNUMBERED
    if not _ONE <= text[-2] <= _ONE + 8 or (len(text) > 3 and text[-3] != _COMMA):
        return _WORD
    if len(text) > 3 and (len(text) != 5 or text[1] != _X):
        return _OTHER_LABEL
    return text[-2] - _ONE + 1 if text[-2] <= _TWO else _UNNUMBERED


@inner
def _parse_feature(data: Array, token: Record, name: Record) -> float:
    value = token.stop
    while value > token.start and data[value - 1] != _EQUALS:
        value -= 1
    name.start, name.stop = token.start, value - 1
    name.hash = hash_bytes(data, name.start, name.stop)
    return parse_number(data, value, token.stop)


@inner
def _parse_link(data: Array, token: Record) -> tuple[float, float]:
    dash = token.start
    while dash < token.stop - 1 and data[dash] != MINUS:
        dash += 1
    return parse_number(data, token.start, dash), parse_number(data, dash + 1, token.stop)
