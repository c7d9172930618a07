import pytest

from sartor.text.inline.codes import Kind, find_codes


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
