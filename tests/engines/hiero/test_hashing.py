import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sartor.engines.hiero.hashing import ABSENT, HashTable, number_keys
from sartor.engines.hiero.kernels import NoRoomError, in_threads, with_room

KEYS = st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(0, 5))


@given(KEYS, KEYS)
def test_tables_agree_with_a_dict(keys, others):
    expected = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    numbers, firsts = number_keys(np.array(keys, np.int64))
    assert numbers.tolist() == [expected[key] for key in keys]
    assert firsts.tolist() == [keys.index(key) for key in expected]
    found = HashTable.of(np.array(list(expected), np.int64)).find(np.array(keys + others, np.int64))
    assert found.tolist() == [expected.get(key, ABSENT) for key in keys + others]


def test_threads_keep_the_order():
    assert list(in_threads(str, range(100), threads=3)) == list(map(str, range(100)))


def test_room_grows_until_it_is_enough():
    def attempt(room):
        if room < 50:
            raise NoRoomError
        return room

    assert with_room(attempt, 1) == 64
