import pytest

from sartor.text.inline.exact import carry_over, exact_key


@pytest.mark.parametrize(
    ("stored_source", "stored_target", "source", "expected"),
    [
        ("Press <b>%s</b>", "<b>%s</b> drücken", "Press <i>{key}</i>", "<i>{key}</i> drücken"),
        (
            "<g1>a</g1> <g2>b</g2>",
            "<g2>B</g2> <g1>A</g1>",
            "<b>a</b> <i>b</i>",
            "<i>B</i> <b>A</b>",
        ),
        (
            '<a x="1">a</a> <a x="2">b</a>',
            '<a x="2">B</a> <a x="1">A</a>',
            "<b>a</b> <i>b</i>",
            "<i>B</i> <b>A</b>",
        ),
        ("%s of %s", "%2$s: %1$s", "%d of %u", "%2$u: %1$d"),
        ("%s of %s", "%2$s: %1$s", "{a} of {b}", "{b}: {a}"),
        ("%s of %s", "%s von %s", "{a} of {b}", "{a} von {b}"),
        ("{a} of {b}", "{b}: {a}", "%s of %d", None),
        ("{n} file", "eine Datei", "%d file", None),
        ("&File", "&Datei", " File ", " Datei "),
        ("File", "Datei", "_File", "_Datei"),
    ],
)
def test_a_stored_translation_takes_the_codes_of_the_input(
    stored_source, stored_target, source, expected
):
    assert exact_key(stored_source) == exact_key(source)
    assert carry_over(stored_source, stored_target, source) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Contact us.", "Contact US."),
        ("Go", "Go!"),
        ("Delete %s", "Delete <all files>"),
        ("Wait 3", "Wait 4"),
        ("See http://a.org", "See http://b.org"),
        ("{n, select, other {cat}}", "{n, select, other {dog}}"),
    ],
)
def test_not_exact(first, second):
    assert exact_key(first) != exact_key(second)
