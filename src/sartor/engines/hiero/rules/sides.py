"""An index of a grammar's source sides."""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.hashing import SEED, HashTable, empty_slots, intern, locate, mix
from sartor.engines.hiero.kernels import Array, inner, kernel
from sartor.engines.hiero.rules.grammar import GAP_1, Grammar


class Sides(NamedTuple):
    table: HashTable  # the hashes of the source sides, and of all their beginnings
    of_rules: Array


def index_sides(grammar: Grammar) -> Sides:
    room = int((grammar.rules["target"] - grammar.rules["source"]).sum())
    table = HashTable(np.empty(room, np.int64), empty_slots(room))
    of_rules = np.empty(len(grammar.rules), np.int32)
    count = _index(grammar.rules, grammar.symbols, table, of_rules)
    return Sides(HashTable.of(table.keys[:count].copy()), of_rules)


@inner
def find_side(table: HashTable, key: int, symbol: int) -> int:
    """The side that goes on with a symbol from the one with that hash. Any gap is GAP_1."""
    return table.slots[locate(table.slots, table.keys, mix(key, symbol))]


@kernel
def _index(rules: Array, symbols: Array, table: HashTable, of_rules: Array) -> int:
    count = 0
    for index in range(len(rules)):
        key = SEED
        for symbol in symbols[rules[index].source : rules[index].target]:
            key = mix(key, symbol if symbol >= 0 else GAP_1)
            of_rules[index] = intern(table.slots, table.keys, count, key)
            count += of_rules[index] == count
    return count
