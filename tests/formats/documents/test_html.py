import time
import tracemalloc
from contextlib import suppress
from html.parser import HTMLParser

import pytest
from documents import into_itself, rendered
from hypothesis import given
from hypothesis import strategies as st
from scripted import pseudo_translator

from sartor import FileJob, SartorError
from sartor.formats.documents.html_tokens import tokens_of

SCRAPS = [
    *"<>/=\"' \n\r&#;{}%!?-é",
    *"<a <b> </b> <p> </p> <sup> </sup> <code> </code> <script> </script> <br/> <img".split(),
    *"<!-- --> <![CDATA[ ]]> <?php ?> </ <! {{ }} &amp; &#0 &#x110000; <g1> word 9".split(),
    *[" alt=", " title='x'", " translate=no", "<input type=submit value="],
]
soups = st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("html") / "in.html"


def translate(tmp_path, page, translator=None):
    (tmp_path / "in.html").write_bytes(page if isinstance(page, bytes) else page.encode())
    return (
        FileJob(tmp_path / "in.html").run(translator or pseudo_translator(backwards=True)).content
    )


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<P class=a>\r\n  The pump\r\n runs\r\n</P>", "<P class=a>\r\n  Runsö pumpö Theö\r\n</P>"),
        (
            "<li>a <a href='?a&b'><b>red</b> car</a><li>b",
            "<li><a href='?a&b'>carö <b>redö</b></a> aö<li>bö",
        ),
        (
            "<p>Run <code>ls <i>it</i></code><br>now</p>",
            "<p><code>ls <i>it</i></code> Runö<br>nowö</p>",
        ),
        ('<p>See <img alt="a &quot;cat" src=x></p>', '<p><img alt="&quot;catö aö" src=x> Seeö</p>'),
        (
            "<td>1,500<td>a &amp;b {% if a > b %}<![x[ ]]>",
            "<td>1.500<td>{% if a > b %} &amp;bö aö<![x[ ]]>",
        ),
        ("<title>a &lt; b&nbsp;c</title>", "<title>bö&nbsp;cö &lt; aö</title>"),
        (
            '<html lang="en"><meta name=description content=Hi>',
            '<html lang="de"><meta name=description content="Hiö">',
        ),
        (
            "<p>an <i>open tag<p translate=no>Acme<p>b",
            "<p>tagö <i>openö anö<p translate=no>Acme<p>bö",
        ),
    ],
)
def test_text_is_translated_in_place(tmp_path, page, expected):
    head = '<!DOCTYPE html><meta charset="utf-8">'
    assert translate(tmp_path, head + page).decode() == head + expected


def test_what_is_not_prose_stays(tmp_path):
    page = '<script>if (a<b) go("x")</script><style>p {}</style><!-- hi -->'
    page += '<pre>as\n is</pre><div translate="no"><div>a</div>b</div>12'
    assert translate(tmp_path, page).decode() == page


def test_a_translation_stays_text_in_the_pages_own_encoding(tmp_path):
    translator = pseudo_translator(("Café", "<script>„é“</script>"))
    page = '<meta charset="iso-8859-1"><p title=Café>Café'.encode("latin-1")
    text = "&lt;script&gt;&#8222;é&#8220;&lt;/script&gt;"
    assert (
        translate(tmp_path, page, translator)
        .decode("latin-1")
        .endswith(f'<p title="{text}">{text}')
    )


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<a title='1 > 0' href=a/>go</a>", "<a title='1 > 0' href=a/>GO</a>"),
        ("<p onclick=\"f(' alt=x')\">go", "<p onclick=\"f(' alt=x')\">GO"),
        ("<script>'</p>x'</SCRIPT >go", "<script>'</p>x'</SCRIPT >GO"),
        ("<script src='x'/>go", "<script src='x'/>GO"),
        ("<!-->go<!-- a > b -->go</>", "<!-->GO<!-- a > b -->GO</>"),
        ("<![CDATA[a > b]]>go<?php $a->b ?>", "<![CDATA[a > b]]>GO<?php $a->b ?>"),
        ("<textarea><!-- go</textarea>go", "<textarea><!-- go</textarea>GO"),
        ("<html xml:lang='en' data-lang=en>", '<html xml:lang="de" data-lang=en>'),
        (f"go &#{'0' * 5000}65;&#{'9' * 5000};", "GO A&#65533;"),
    ],
    ids=range(9),
)
def test_markup_ends_where_it_does_for_a_browser(path, page, expected):
    path.write_text(page)
    assert rendered(path, lambda text: text.replace("go", "GO")).decode() == expected


def test_what_an_unclosed_tag_hides_is_reported(path):
    path.write_text('<p>Go\n<a href="x>Stop</a>')
    result = FileJob(path).run(pseudo_translator())
    assert result.content.endswith(b'\n<a href="x>Stop</a>')
    assert [place for place, _ in result.warnings] == ["line 2"]


@pytest.mark.parametrize(
    ("tag", "expected"),
    [("sup", "2."), ("SUP class=o", "2."), ("sup id=n", "2.<sup id=n></sup>"), ("i", "2.<i></i>")],
)
def test_a_superscript_that_is_left_empty_goes(path, tag, expected):
    path.write_text(f"2<{tag}>nd</{tag.split()[0]}>")
    assert rendered(path, lambda _: "2.<g1></g1>").decode() == expected


@given(soups)
def test_a_page_translated_into_itself_is_unchanged(path, page):
    path.write_bytes(page.encode())
    assert into_itself(path, "utf-8") == page.encode()


@given(soups)
def test_any_page_gives_a_result_with_its_tags_or_a_clear_error(path, page):
    def tags(text):
        return sorted(t.name for t in tokens_of(text) if t.name and t.name != "sup")

    path.write_bytes(page.encode())
    with suppress(SartorError):
        content = FileJob(path, encoding="utf-8").run(pseudo_translator(backwards=True)).content
        assert tags(content.decode()) == tags(page)


@pytest.mark.parametrize(
    "scrap",
    [
        *["<a ", '<a b="', "<a b='c' ", "</a ", "<!--", "<!-- >", "<![CDATA[>", "<?php >", "<!"],
        *["< ", "&#1", "{%", "<b>a", "</b>a", "<code>", "<script>", " alt=a", " ", "=", "/"],
    ],
)
def test_time_and_memory_grow_no_faster_than_the_page(path, scrap):
    path.write_text(f"<p>Go <img {scrap * 20_000}>{scrap * 20_000}")
    start = time.process_time()
    rendered(path, "-{}".format)
    assert time.process_time() - start < 10
    path.write_text(scrap * 500)
    tracemalloc.start()
    try:
        rendered(path, "-{}".format)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["mdn-semantics.html", "mdn-wildlife.html"])
def test_a_real_page_keeps_every_tag_for_another_parser(shared_data, name):
    def tags(content):
        found, parser = [], HTMLParser()
        parser.handle_starttag = lambda tag, pairs: found.append((tag, dict(pairs).get("href", "")))
        parser.handle_endtag = lambda tag: found.append((f"/{tag}", ""))
        parser.feed(content.decode())
        return sorted(found)

    page = shared_data / "files" / name
    content = FileJob(page).run(pseudo_translator(backwards=True)).content
    assert "ö".encode() in content
    assert tags(content) == tags(page.read_bytes())
