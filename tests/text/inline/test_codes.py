import pytest

from sartor.text.inline import accelerators
from sartor.text.inline.codes import Kind, find_codes
from sartor.text.inline.exact import carry_over, exact_key


@pytest.mark.parametrize(
    "code",
    [
        *"%s %1$s %-10.3f %lld %zu %.*s %(name)s %@ %m %1 %<PRIu64>".split(),
        *"%PRODUCTNAME %PATH% %% {} {0} {n:>5}".split(),
        *"{{user.city}} ${HOME} $(name) $name %{count} &amp; &#160;".split(),
        *"<br/> <filename> --dry-run pg_dump".split(),
        *[
            "https://example.org/a?b=1&c=%20",
            "a.b@example.org",
            "C:\\new\\table.txt",
            "👩‍👩‍👧",
            "👍🏽",
            "%L1",
            "C:\\Program Files\\new folder\\a.txt",
            "\\\\server\\reports",
            "<code>a <b>b</b></code>",
            "{n, plural, other {'{'#}}",
            "🇩🇪",
        ],
        *[
            '<x id="1"/>',
            '<img alt="a > b" src=x>',
            "<code>rm -r %s</code>",
            "`ls -l`",
            "{n, plural, other {# {x}}}",
        ],
    ],
)
def test_a_code_is_found_whole(code):
    assert [found.text for found in find_codes(f"See ({code}), then go.")] == [code]


@pytest.mark.parametrize(
    "text", ["50% of 10 % or 5%ige", "a < b and c > d", "R&D, Q & A", "$5 or US$ 6", "Acme® ©"]
)
def test_prose_has_no_codes(text):
    assert find_codes(text) == []


def test_only_properly_nested_tags_are_pairs():
    kinds = [code.kind for code in find_codes("<b>a <i>b</b> c</i> <p>")]
    assert kinds == [Kind.OPEN, Kind.PLACEHOLDER, Kind.CLOSE, Kind.PLACEHOLDER, Kind.BREAK]


@pytest.mark.parametrize(
    ("label", "translation", "expected"),
    [
        ("&File", "Datei", "&Datei"),
        ("_Open", "Öffnen", "Ö_ffnen"),
        ("Save &As %s", "%s speichern als", "%s speichern &als"),
        ("E&xit", "退出...", "退出(&X)..."),
        ("文件(&F)", "File", "&File"),
        ("R&D, R&d, Barnes&Noble, pg_dump &amp; more", "F&E", "F&E"),
        ("Use --ldflags_ex here", "Hier nutzen", "Hier nutzen"),
        ("Made %s_backup", "%s_backup erstellt", "%s_backup erstellt"),
        ("<b>_open</b>", "<b>offen</b>", "<b>_offen</b>"),
    ],
)
def test_an_accelerator_lands_on_a_letter(label, translation, expected):
    assert accelerators.restore(translation, accelerators.remove(label)[1]) == expected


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
