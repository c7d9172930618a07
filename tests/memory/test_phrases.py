import time

import pytest
from samples import tmx, tu

from sartor import Memory, SartorError


def removes(phrase, text):
    memory = Memory(source="en", target="de")
    memory.add("Source", text)
    return bool(memory.remove(containing=phrase))


@pytest.mark.parametrize(
    "bold",
    [
        "<b>{}</b>",
        '<span class="a">{}</span>',
        "<g1>{}</g1>",
        "<1>{}</1>",
        "<x1/>{}<x2/>",
        "<b><i>{}</i></b>",
        "&lt;b&gt;{}&lt;/b&gt;",
        "[b]{}[/b]",
        "[X1X]{}[X2X]",
        "{{1}}{}{{2}}",
        "{{1>{}<1}}",
        "%1$s{}%2$s",
        "**{}**",
        "__{}__",
        "B<{}>",
        "\\fB{}\\fR",
        "\\textbf{{{}}}",
    ],
)
def test_a_bold_first_letter_hides_nothing(bold):
    assert removes("Ida Quandt", f"Ask {bold.format('I')}da {bold.format('Q')}uandt.")


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("D'Arcy", "D’Arcy"),
        ("D’Arcy", "D'Arcy"),
        ("D'Arcy", "D&rsquo;Arcy"),
        ("D'Arcy", "D&amp;#39;Arcy"),
        ("D'Arcy", "D\\'Arcy"),
        ("D'Arcy", "D''Arcy {0}"),
        ("Jürgen", "J&uuml;rgen"),
        ("Quandt", "&#81;uandt"),
        ("Quandt", "Qu&andt"),
        ("Quandt", "Qu_andt"),
        ("register", "&register"),
        ("Quandt", "Qu\u00adan\u200bdt"),
        ("Ida Quandt", "Ida\u202fQuandt"),
        ("Ida Quandt", "Ida&nbsp;Quandt"),
        ("Ida Quandt", "Ida\n   Quandt"),
        ("Ida Quandt", "Ida\\nQuandt"),
        ("Ida Quandt", "Ida<br/>Quandt"),
        ("Ida-Marie", "Ida\u2011Marie"),
        ("Strauß", "STRAUSS"),
        ("STRAUSS", "Strauß"),
        ("Yılmaz", "YILMAZ"),
        ("izmir", "İZMİR"),
        ("Οδυσσέας", "ΟΔΥΣΣΈΑΣ"),
        ("Griffin", "Griﬃn"),
        ("AB12", "ＡＢ１２"),
        ("ida@example.org", '<a href="mailto:ida@example.org">Write</a>'),
        ("Smith & Sons", "Smith &amp; Sons"),
        ("my_name", "My_name, " + "and so on " * 9),
    ],
)
def test_nor_does_its_spelling(phrase, text):
    assert removes(phrase, text)


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("Ida Quandt", "Ida or Quandt"),
        ("Ida Quandt", "IdaQuandt"),
        ("Quandt", "Qu andt"),
        ("Jürgen", "Jurgen"),
        ("username", "Set user_name"),
        ("Ida <ida@example.org>", "Ida is away"),
        ("a.c", "abc"),
    ],
)
def test_other_text_stays(phrase, text):
    assert not removes(phrase, text)


def test_a_phrase_that_nobody_can_see_is_blank():
    with pytest.raises(SartorError, match="must not be blank"):
        Memory(source="en", target="de").remove(containing="\u00ad")


@pytest.mark.parametrize(
    "inline",
    [
        '<ph x="1">{\\field Quandt}</ph>',
        '<ph x="1">{\\note <sub>by Qu&amp;#97;ndt</sub>}</ph>',
        '<hi x="1" type="Quandt">it</hi>',
    ],
)
def test_what_a_tmx_has_inside_its_elements_is_erased(tmp_path, inline):
    (tmp_path / "m.tmx").write_text(tmx(tu({"en": f"Sign {inline}", "de": "Unterschreiben"})))
    with Memory.create(tmp_path / "s.sartor") as memory:
        memory.add_files(tmp_path / "m.tmx")
        assert [memory.remove(containing=each) for each in ("seg", "ph", "quandt")] == [0, 0, 1]


@pytest.mark.parametrize(
    ("phrase", "text"), [("ab", "<a>"), ("ab", "a<"), ("*" * 20 + "x", "*"), ("a b", "a ")]
)
def test_the_search_is_linear(phrase, text):
    memory = Memory(source="en", target="de")
    memory.add("Source", text * 50_000)
    start = time.monotonic()
    assert not memory.remove(containing=phrase)
    assert time.monotonic() - start < 10
