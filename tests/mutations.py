"""For the tests that fuzz a reader: damaged copies of a sound file, and caps on its cost."""

import time
import tracemalloc
from contextlib import contextmanager

from hypothesis import strategies as st

MAX_SECONDS, MAX_BYTES = 5, 200_000_000


@st.composite
def mutated(draw, content, pieces=()):
    """`pieces` are those that mean something in the format."""
    insertions = st.one_of(st.binary(max_size=4), *map(st.just, pieces))
    for _ in range(draw(st.integers(1, 4))):
        start, insertion = draw(st.integers(0, len(content))), draw(insertions)
        removed = draw(st.sampled_from([len(insertion), 0, 1, 9, len(content)]))
        content = content[:start] + insertion + content[start + removed :]
    return content


@contextmanager
def capped():
    start = time.process_time()
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < MAX_BYTES
    finally:
        tracemalloc.stop()
    assert time.process_time() - start < MAX_SECONDS
