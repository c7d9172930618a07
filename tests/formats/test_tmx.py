import pytest
from samples import tmx, tu

from sartor import Memory, SartorError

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
