import pytest
from samples import tmx, tu

from sartor import Memory, SartorError


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_only_an_exact_match_scores_one():
    memory = Memory(source="en", target="de")
    memory.add("Contact us.", "Schreiben Sie uns.")
    assert [memory.search(text)[0].similarity for text in ("Contact us.", "Contact US.")] == [
        1.0,
        0.99,
    ]


def test_the_first_memory_has_priority(write):
    first, second = write("a.tsv", "Open\tÖffnen\n"), write("b.tsv", "Open\tOffen\n")
    for paths, expected in [((first, second), "Öffnen"), ((second, first), "Offen")]:
        assert Memory(*paths, source="en", target="de").search("Open")[0].target == expected


def test_another_region_serves_but_is_never_exact(write):
    path = write("swiss.tmx", tmx(tu({"en-US": "Big street", "de-CH": "Grosse Strasse"})))
    similarities = [
        Memory(path, source="en-GB", target=to).search("Big street")[0].similarity
        for to in ("de-DE", "de-CH")
    ]
    assert similarities == [0.99, 1.0]


def test_languages_come_from_the_file_where_it_has_one_pair(write):
    path = write("m.tmx", tmx(tu({"fr": "Oui", "de": "Ja"})))
    assert [*map(str, Memory(path).languages)] == ["fr", "de"]
    assert Memory(path, source="de").search("Ja")[0].target == "Oui"
    assert Memory(path, target="fr").search("Ja")[0].target == "Oui"
    with pytest.raises(SartorError, match="no pairs for en to de; the languages found are de, fr"):
        Memory(path, source="en", target="de")


def test_unclear_languages_are_asked_for(write):
    with pytest.raises(SartorError, match="the memory has en to de, en to fr"):
        Memory(write("m.tmx", tmx(tu({"en": "Yes", "de": "Ja", "fr": "Oui"})))).search("Yes")
    with pytest.raises(SartorError, match="does not name its languages"):
        Memory(write("m.tsv", "Yes\tJa\n"))


def test_swapped_columns_are_refused(write):
    path = write(
        "m.tsv",
        "The valve is open.\tDas Ventil ist offen.\nClose the door.\tSchließen Sie die Tür.\n",
    )
    with pytest.raises(SartorError, match="--columns en,de"):
        Memory(path, source="de", target="en")
    memory = Memory(path, source="de", target="en", columns=["en", "de"])
    assert memory.search("Das Ventil ist offen.")[0].target == "The valve is open."


def test_holding_out_takes_the_duplicates_too():
    memory = Memory(source="en", target="de")
    for number in range(20):
        for source in (f"Open valve {number}", f"OPEN, valve {number}!", f"Open valve {number}"):
            memory.add(source, f"Ventil {number} {len(memory)}")
    sample, rest = memory.hold_out(5, range(1, 9))
    assert (len(sample), len(rest), len(memory)) == (5, 45, 60)
    for pair in sample:
        assert all(
            match.target.split()[1] != pair.target.split()[1]
            for match in rest.search(pair.source, 60)
        )
