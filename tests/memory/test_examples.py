import pytest

from sartor import Memory
from sartor.memory.examples import select_matches, with_numbers_of
from sartor.text.inline.masking import Pair


def test_after_the_nearest_pair_comes_one_with_what_it_lacks():
    memory = Memory(source="en", target="de")
    for thing in ("door", "lid", "gate", "hatch", "window"):
        memory.add(f"Open the {thing} and clean it", "…")
    memory.add("A torn gasket leaks", "…")
    memory.add("Open the door and clean the filter", "…")
    chosen = select_matches(
        memory.neighbours("Open the door and clean the torn gasket", broad=True)
    )
    assert [match.source for match in chosen[:2]] == [
        "Open the door and clean the filter",
        "A torn gasket leaks",
    ]


def test_a_corrected_translation_is_not_learnt():
    memory = Memory(source="en", target="de")
    memory.add("Open the door", "falsch")
    memory.add("Open the door", "richtig")
    assert [
        m.target for m in select_matches(memory.neighbours("Open the old door", broad=True))
    ] == ["richtig"]


@pytest.mark.parametrize(
    ("text", "pair", "expected"),
    [
        (
            "Wait 45 of 30",
            ("Wait 30 of 60", "Von 60 warte 30"),
            ("Wait 45 of 30", "Von 30 warte 45"),
        ),
        ("Wait 45", ("Wait 30", "Warte dreißig"), ("Wait 30", "Warte dreißig")),
    ],
)
def test_an_example_takes_the_numbers_of_the_sentence(text, pair, expected):
    assert with_numbers_of(text, Pair(*pair)) == expected
