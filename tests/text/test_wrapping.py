import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import pseudo_translator

from sartor import FileJob, Memory, Segment
from sartor.text.wrapping import rewrap, unwrap, with_line_count

PROSE = "When the tank is dry, the pump stops and\nthe lamp on it turns red until\nit is filled."


@pytest.mark.parametrize(
    "text",
    [
        PROSE,
        "Show the list of all open\nfiles in this window",
        "The request was sent to the office in\nVienna, and will be answered soon.",
        "Wenn der Tank leer ist, hält die große\nPumpe an, und die Lampe leuchtet dann\nrot.",
        "# Write the reason for this change on the\n# lines below.",
        "  -q, --quiet    print nothing unless there is\n                   an error",
        "// The pointer is valid since it comes from\n    // the caller.",
        "- Remove the cover and then lift the\n  filter out.",
    ],
)
def test_wrapped_prose_is_joined(text):
    joined, layouts = unwrap(text)
    assert "\n" not in joined
    assert rewrap(joined, layouts).split() == text.split()


@pytest.mark.parametrize(
    "text",
    [
        "open the valve slowly\nclose the door firmly\ncheck the oil level",
        "Could not reach the server that you named\nPlease try again later.",
        "  -a, --all     show every entry in it\n  -b, --brief   show the names alone",
        "1. remove the cover of the pump\n2. lift the filter out of it.",
        "y - keep this change in the file\nn - drop this change from it",
        "Name of the file: %s\nsize of it: %d bytes.",
        "Dear Ms Adler,\nyour order is on its way to you by post now.",
        "The file could not be read from\n%s",
        "Usage: tool [options] first second\n   or: tool --version",
    ],
)
def test_other_lines_stay(text):
    assert unwrap(text) == (text, [])


def test_a_message_is_translated_in_sentences_and_wrapped_again():
    translator = pseudo_translator()
    lines = str(translator.translate(f"Note:\n{PROSE}\n")).split("\n")
    assert {each.text for each in translator.engine.requests} == {"Note:", " ".join(PROSE.split())}
    assert (lines[0], lines[-1], max(map(len, lines)) <= 42) == ("Noteö:", "", True)
    (kept,) = translator.translate_all([Segment(PROSE, is_prose=True)])
    assert str(kept).replace("ö", "") == PROSE


def test_a_table_keeps_its_lines_and_a_code_stays_on_one():
    table = '  -q    print <a id="y">nothing</a> unless there\n        is an error\n  -v    go'
    lines = str(pseudo_translator().translate(table)).split("\n")
    assert [len(line) - len(line.lstrip()) for line in lines] == [2, 8, 2]
    assert '<a id="y">' in lines[0]


def test_a_text_file_keeps_its_lines_and_is_not_learnt(tmp_path):
    (tmp_path / "a.en.txt").write_text(f"{PROSE}\n\nopen it\nshut it\n")
    translator = pseudo_translator()
    assert FileJob(tmp_path / "a.en.txt").run(translator, tmp_path / "a.de.txt").segments == 3
    lines = (tmp_path / "a.de.txt").read_text().split("\n")
    assert all(lines[:3]) and lines[3:] == ["", "openö itö", "shutö itö", ""]
    (tmp_path / "b.tsv").write_text("en\tde\nYes\tJa\n")
    assert len(Memory(tmp_path, source="en", target="de")) == 1


@given(
    st.lists(st.sampled_from(["a", "word ", "%s ", "\n", "中文", " ", "\r\n"])), st.integers(2, 6)
)
def test_any_text_can_be_given_a_number_of_lines(parts, count):
    text = with_line_count("".join(parts), count)
    assert text.count("\n") == count - 1
    assert "".join(text.split()) == "".join("".join(parts).split())
