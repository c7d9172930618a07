import pytest
from scripted import pseudo_translator

from sartor import SartorError, Translator


def translator(protect):
    return Translator(source="en", target="de", model=pseudo_translator().engine, protect=protect)


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (r"@@\w+ \w+@@", "Dear @@first name@@ friend", "Dearö @@first name@@ friendö"),
        (r"(?i)ACME\. CORP", "Ask Acme. Corp now", "Askö Acme. Corp nowö"),
        (r"([|!])\w+\1", "a |one| and |two!", "aö |one| andö |twoö!"),
        (r"(?x) abc \d+  # an id", "see abc12 now", "seeö abc12 nowö"),
        (r"(?<=key )\w+", "the key tab is tab", "theö keyö tab isö tabö"),
    ],
)
def test_what_a_pattern_matches_stays(pattern, text, expected):
    assert translator([pattern]).translate(text).translation == expected


def test_a_file_may_have_comments_and_empty_lines(tmp_path):
    (path := tmp_path / "protect.txt").write_text("# names\r\n\r\nred \\w+ \r\n", "utf-16")
    assert translator(path).translate("the red car").translation == "theö red car"


@pytest.mark.parametrize(("line", "cause"), [("(a", "no regular expression"), ("a*", "empty")])
def test_a_bad_pattern_is_named_with_its_line(tmp_path, line, cause):
    (path := tmp_path / "protect.txt").write_text(f"fine\n{line}\n")
    with pytest.raises(SartorError, match=f"line 2: .*{cause}"):
        translator(path)
