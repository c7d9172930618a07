import pytest
from engines import pseudo_translator

from sartor import FileJob


def translate(tmp_path, page, translator=None):
    (tmp_path / "in.html").write_bytes(page if isinstance(page, bytes) else page.encode())
    return (
        FileJob(tmp_path / "in.html").run(translator or pseudo_translator(backwards=True)).content
    )


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<P class=a>\r\n  The pump\r\n runs\r\n</P>", "<P class=a>\r\n  runsö pumpö Theö\r\n</P>"),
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
