"""Turns the occurrences of patterns into rules, and counts each rule."""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.extraction.corpus import Corpus
from sartor.engines.hiero.extraction.frames import (
    Frame,
    edge_widths,
    frame_of,
    index_in,
    project,
    step,
)
from sartor.engines.hiero.extraction.layouts import PatternMatches, count_runs, count_symbols
from sartor.engines.hiero.extraction.suffixes import find_phrase
from sartor.engines.hiero.hashing import ABSENT, SEED, HashTable, empty_slots, intern, mix
from sartor.engines.hiero.kernels import Array, NoRoomError, Record, inner, kernel, with_room
from sartor.engines.hiero.rules.grammar import Grammar
from sartor.engines.hiero.vocabulary import BOUNDARY, CODE_CLASS, NAME_CLASS

ALL_FRAMES = np.ones((3, 2, 2), bool)  # by gaps between the words, before them, and after them
FACTS = np.dtype(
    [
        ("target", "i8"),  # a hash of the target side
        ("side", "i4"),  # a number for the source side
        ("pattern", "i4"),
        ("occurrence", "i4"),  # the first
        ("target_count", "i4"),  # how often the corpus has the target side, if it has no gap
        ("target_cost", "f4"),  # lexical weights, by the links that make them best
        ("source_cost", "f4"),
    ]
)


class TallyInput(NamedTuple):
    """What the patterns lie in."""

    words: Array  # with a boundary at either end
    copies: Array  # for each position, the symbol that carries its word over as it is written
    has_ends: bool = True  # if not, a pattern stands for all its like, wherever they lie


class Tally(NamedTuple):
    grammar: Grammar  # its source words are positions, and its features are summed evidence
    facts: Array
    rules: Array  # (occurrence, way of framing it): the rule that it gives, or ABSENT


def tally(
    corpus: Corpus,
    source: TallyInput,
    seen: PatternMatches,
    evidence: Array,
    frames: Array = ALL_FRAMES,
) -> Tally:
    """`evidence` has a row an occurrence. A pattern is framed only in the ways that are wanted."""

    def attempt(room: int) -> Tally:
        grammar = Grammar.with_room(room, 12 * room, evidence.shape[1])
        result = Tally(
            grammar, np.empty(room, FACTS), np.full((len(evidence), 4), ABSENT, np.int32)
        )
        table = HashTable(np.empty(room, np.int64), empty_slots(room))
        count = _tally(corpus, source, seen, evidence, frames, table, result)
        return Tally(result.grammar.first(count), result.facts[:count], result.rules)

    return with_room(attempt, len(seen.occurrences) + 1000)


@kernel
def _tally(
    corpus: Corpus,
    source: TallyInput,
    seen: PatternMatches,
    evidence: Array,
    frames: Array,
    table: HashTable,
    result: Tally,
) -> int:
    grammar, count, symbols, links = result.grammar, 0, 0, 0
    for side in range(4 * len(seen.patterns)):
        number, leads, trails = side >> 2, side >> 1 & 1, side & 1
        pattern = seen.patterns[number]
        if not _can_frame(corpus, source, pattern, leads, trails, frames):
            continue
        own = frame_of(pattern, leads, trails)
        for index in range(seen.firsts[number], seen.firsts[number + 1]):
            before, after = edge_widths(corpus, seen.occurrences[index], leads, trails)
            if before < 0:
                continue
            found = frame_of(seen.occurrences[index], before, after)
            target = project(corpus, found)
            if target.start == target.stop:
                continue
            most = (corpus.limits.symbols[0] + 1) * (corpus.limits.target_span + 1)
            if count == len(grammar.rules) or max(symbols, links) + most > len(grammar.symbols):
                raise NoRoomError
            new = grammar.rules[count]
            new.source = symbols
            spelling, target_cost = _write_sides(corpus, source, own, found, target, grammar, new)
            rule = intern(table.slots, table.keys, count, mix(spelling, side))
            facts, source_cost = result.facts[rule], _source_cost(corpus, found)
            result.rules[index, side & 3] = rule
            if rule == count:
                facts.target, facts.side, facts.pattern, facts.occurrence = (
                    spelling,
                    side,
                    number,
                    index,
                )
                facts.target_count = (
                    _count_target(corpus, target) if found.gap_1 == found.stop else 0
                )
                facts.target_cost = facts.source_cost = np.inf
                count, symbols = count + 1, new.stop
            if target_cost + source_cost < facts.target_cost + facts.source_cost - 1e-4:
                facts.target_cost, facts.source_cost = target_cost, source_cost
                links = _write_links(corpus, found, target, grammar, rule, links)
            for column in range(evidence.shape[1]):
                grammar.features[rule, column] += evidence[index, column]
    return count


@inner
def _can_frame(
    corpus: Corpus, source: TallyInput, pattern: Array, leads: int, trails: int, frames: Array
) -> bool:
    inside, edges = count_runs(pattern) - 1, leads + trails
    is_cramped = (
        pattern[5] - pattern[0] + edges > corpus.limits.span
        or (leads > 0 and source.words[pattern[0] - 1] == BOUNDARY)
        or (trails > 0 and source.words[pattern[5]] == BOUNDARY)
    )
    return (
        inside + edges <= 2
        and frames[inside, leads, trails]
        and count_symbols(pattern) + edges <= corpus.limits.symbols[inside]
        and not (is_cramped and source.has_ends)
    )


@inner
def _write_sides(
    corpus: Corpus,
    source: TallyInput,
    own: Frame,
    found: Frame,
    target: Frame,
    grammar: Grammar,
    rule: Record,
) -> tuple[int, float]:
    """Returns the target side's hash, and its lexical cost."""
    at, position = rule.source, own.start
    while position < own.stop:
        grammar.symbols[at], position = step(own, position)
        at += 1
    rule.target, position, spelling, cost = at, target.start, SEED, 0.0
    while position < target.stop:
        symbol, position = step(target, position)
        if symbol >= 0:
            word, symbol = corpus.target_words[symbol], corpus.bitext.target.words[symbol]
            cost += word.cost
            is_carried_over = word.low == word.high and symbol == corpus.bitext.forms[word.low]
            if is_carried_over or CODE_CLASS <= symbol <= NAME_CLASS:
                symbol = source.copies[grammar.symbols[rule.source + index_in(found, word.low)]]
        grammar.symbols[at], spelling = symbol, mix(spelling, symbol)
        at += 1
    rule.stop = at
    return spelling, cost


@inner
def _source_cost(corpus: Corpus, found: Frame) -> float:
    position, cost = found.start, 0.0
    while position < found.stop:
        word, position = step(found, position)
        cost += corpus.source_words[word].cost if word >= 0 else 0
    return cost


@inner
def _count_target(corpus: Corpus, target: Frame) -> int:
    words = corpus.bitext.target.words
    low, high = find_phrase(corpus.target_suffixes, words, words[target.start : target.stop])
    return high - low


@inner
def _write_links(
    corpus: Corpus, found: Frame, target: Frame, grammar: Grammar, rule: int, at: int
) -> int:
    grammar.rules[rule].links, position, words = at, found.start, corpus.source_words
    while position < found.stop:
        word, position = step(found, position)
        for link in range(
            words[word].links_before, words[word + 1].links_before if word >= 0 else 0
        ):
            grammar.links[at, 0] = index_in(found, word)
            grammar.links[at, 1] = index_in(target, corpus.bitext.links[link, 1])
            at += 1
    grammar.rules[rule].links_stop = at
    return at
