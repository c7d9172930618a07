import io

import pytest
from lxml import etree
from samples import tmx, tu

from sartor import Memory, SartorError
from sartor.formats.corpora.tmx import write
from sartor.formats.corpora.units import Side, TranslationUnit
from sartor.text.languages import Language

GOOD = tu({"en": "Open", "de": "Öffnen"})


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "m.tmx").write_bytes(text.encode(encoding))
    return Memory(tmp_path / "m.tmx", source="en", target="de")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
@pytest.mark.parametrize("control", ["\x0b", "&#x1F;", "&#2;"])
def test_a_control_character_costs_one_unit(tmp_path, control, encoding):
    prolog = f'<?xml version="1.0" encoding="{encoding}"?>'
    memory = load(
        tmp_path, tmx(tu({"en": f"a{control}", "de": "b"}), GOOD, prolog=prolog), encoding
    )
    assert str(memory.reports[0]).endswith(
        "1 pair taken, 1 left out (control character, first on line 2)"
    )
    assert memory.search("Open")[0].target == "Öffnen"


def test_a_truncated_file_is_an_error_with_its_line(tmp_path):
    with pytest.raises(SartorError, match=r"m\.tmx, line 3: broken XML"):
        load(tmp_path, tmx(GOOD, GOOD)[:-30])


@pytest.mark.parametrize(
    ("opener", "closer", "expected"),
    [
        ("&lt;b>", "&lt;/b>", "<b>Stopp</b> drücken"),
        ("{\\b ", "}", "<g1>Stopp</g1> drücken"),
        ("", "", "<g1>Stopp</g1> drücken"),
    ],
)
def test_inline_elements_become_codes(tmp_path, opener, closer, expected):
    start, end = f'<bpt i="1">{opener}</bpt>', f'<ept i="1">{closer}</ept>'
    memory = load(
        tmp_path, tmx(tu({"en": f"Press {start}Stop{end}", "de": f"{start}Stopp{end} drücken"}))
    )
    (match,) = memory.search("Press <i>Stop</i>")
    assert (match.target, match.similarity) == (expected, 1.0)


def test_an_outside_entity_is_never_read(tmp_path):
    (tmp_path / "secret").write_text("secret")
    prolog = f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    with pytest.raises(SartorError, match="broken XML"):
        load(tmp_path, tmx(tu({"en": "&x;", "de": "b"}), prolog=prolog))


def test_entities_and_nesting_have_limits(tmp_path):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for text in (
        tmx(tu({"en": "&e9;", "de": "b"}), prolog=f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{laughs}]>'),
        tmx(tu({"en": "<hi>" * 500 + "</hi>" * 500, "de": "b"})),
    ):
        with pytest.raises(SartorError, match=r"amplification|nested over 100"):
            load(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "source", "target", "pairs"),
    [
        ("dgt-utf16", "en", "de", 19),
        ("omegat-project", "en", "fr", 5),
        ("toolkit-en-ca", "en", "ca", 259),
    ],
)
def test_real_files(shared_data, name, source, target, pairs):
    memory = Memory(shared_data / f"files/{name}.tmx", source=source, target=target)
    assert memory.reports[0].read == pairs


FOREIGN = [
    ('<g id="a">never</g> <g id="b">now</g>', '<g id="b">jetzt</g> <g id="a">nie</g>'),
    (
        '<bx id="1"/>never<ex id="1"/> <pc id="2">now</pc>',
        '<pc id="2">jetzt</pc> <bx id="1"/>nie<ex id="1"/>',
    ),
    (
        '<bpt id="1" ctype="b">{</bpt>never<ept id="1">}</ept> <mrk mtype="term">now</mrk>',
        '<mrk mtype="term">jetzt</mrk> <bpt id="1">{</bpt>nie<ept id="1">}</ept>',
    ),
    (
        '<a:b xmlns:a="urn:a" id="7">never</a:b> <em>now</em>',
        '<em>jetzt</em> <b id="7">nie<mrk mtype="x-sdl-deleted">mals</mrk></b>',
    ),
]


@pytest.mark.parametrize(("source", "target"), FOREIGN)
def test_inline_elements_from_elsewhere_keep_their_words_and_export_as_tmx(
    tmp_path, source, target
):
    memory = load(tmp_path, tmx(tu({"en": f'{source} <x id="9"/>', "de": f"{target} <x id='9'/>"})))
    memory.export(tmp_path / "out.tmx")
    for each in (memory, Memory(tmp_path / "out.tmx")):
        (match,) = each.concordance("never")
        assert match.source == "<g1>never</g1> <g2>now</g2> <x3/>"
        assert match.target == "<g2>jetzt</g2> <g1>nie</g1> <x3/>"
    inline = {
        (each.tag, *sorted(each.keys()))
        for each in etree.parse(tmp_path / "out.tmx").iterfind(".//seg//*")
    }
    assert inline <= {("hi",), ("hi", "x"), ("bpt", "i", "x"), ("ept", "i"), ("ph", "x")}


def test_markup_that_was_stored_as_it_came_is_exported_as_tmx():
    sides = [Side(Language.parse(code), "", '<seg><g id="1">a</g></seg>') for code in ("en", "de")]
    write([TranslationUnit(sides)], stream := io.BytesIO())
    assert stream.getvalue().count(b'<seg><hi x="1">a</hi></seg>') == 2
