"""Hash tables for kernels: an array of 64-bit keys, and `slots` that hold indices into it."""

from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.kernels import Array, inner, kernel, wide

ABSENT = -1
SEED = wide(0x2545F4914F6CDD1D)  # the hash of an empty sequence
_GOLDEN = wide(0x9E3779B97F4A7C15 - 2**64)


@inner
def mix(sequence: int, value: int) -> int:
    """The hash of a sequence with one more value."""
    product = (sequence ^ value) * _GOLDEN
    return product ^ (product >> 29) & 0x7FFFFFFFF


@inner
def pair_key(first: int, second: int) -> int:
    return wide(first) << 32 | second


@inner
def locate(slots: Array, keys: Array, key: int) -> int:
    """The slot that holds the key's index, or else the free one where that belongs."""
    mask = len(slots) - 1
    slot = (mix(SEED, key) * _GOLDEN >> 32) & mask
    while slots[slot] != ABSENT and keys[slots[slot]] != key:
        slot = (slot + 1) & mask
    return slot


@inner
def intern(slots: Array, keys: Array, count: int, key: int) -> int:
    """The key's index among the `count` so far. That is `count` itself if the key is new."""
    slot = locate(slots, keys, key)
    if slots[slot] == ABSENT:
        slots[slot], keys[count] = count, key
    return slots[slot]


def empty_slots(keys: int) -> Array:
    return np.full(1 << (3 * keys // 2 + 1).bit_length(), ABSENT, np.int32)


class HashTable(NamedTuple):
    keys: Array  # distinct
    slots: Array

    @staticmethod
    def of(keys: Array) -> "HashTable":
        slots = empty_slots(len(keys))
        _fill(slots, keys)
        return HashTable(keys, slots)

    def find(self, wanted: Array) -> Array:
        """The index of each key, or ABSENT."""
        found = np.empty(len(wanted), np.int32)
        _find(self.slots, self.keys, wanted, found)
        return found


def number_keys(keys: Array) -> tuple[Array, Array]:
    """A number for each key, given out as they first occur, and where each first occurs."""
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
    count = _number(empty_slots(len(keys)), np.empty_like(keys), keys, numbers, firsts)
    return numbers, firsts[:count]


def distinct(keys: Array) -> Array:
    return keys[number_keys(keys)[1]]


@kernel
def _fill(slots: Array, keys: Array) -> None:
    for index in range(len(keys)):
        slots[locate(slots, keys, keys[index])] = index


@kernel
def _find(slots: Array, keys: Array, wanted: Array, found: Array) -> None:
    for index in range(len(wanted)):
        found[index] = slots[locate(slots, keys, wanted[index])]


@kernel
def _number(slots: Array, seen: Array, keys: Array, numbers: Array, firsts: Array) -> int:
    count = 0
    for index in range(len(keys)):
        numbers[index] = intern(slots, seen, count, keys[index])
        if numbers[index] == count:
            firsts[count] = index
            count += 1
    return count
