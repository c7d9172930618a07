"""Damaged copies of a sound file, for the tests that fuzz a reader."""

from hypothesis import strategies as st


@st.composite
def mutated(draw, content, pieces=()):
    """`pieces` are those that mean something in the format."""
    insertions = st.one_of(st.binary(max_size=4), *map(st.just, pieces))
    for _ in range(draw(st.integers(1, 4))):
        start, insertion = draw(st.integers(0, len(content))), draw(insertions)
        removed = draw(st.sampled_from([len(insertion), 0, 1, 9, len(content)]))
        content = content[:start] + insertion + content[start + removed :]
    return content
