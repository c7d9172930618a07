from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutations import mutated
from translate.storage import wordfast

from sartor import Memory, SartorError
from sartor.formats.corpora.readers import read_units
from sartor.formats.corpora.units import ReadOptions, parse_date

HEADER = (
    "%20190506~070809\t%User ID,KL\t%TU=00000004\t%EN-01\t%Wordfast TM v.5.5/00\t%PL-PL\t%--\r\n"
)
UNITS = (
    '20190506~101112\tKL\t3\tEN-01\tRinse the "filter".\tPL-PL\tOpłucz filtr.\tEL\r\n'
    "x0190506~101113\tKL\t0\tEN-01\tRinse the lid.\tPL-PL\tWyrzuć pokrywę.\r\n"
    "20190506~101114\tMT!\t0\tEN-01\tRinse the jug.\tPL-PL\tSpłukać więzienie.\r\n"
    "20190506=101115\tKL\t0\tEN-01\tRinse &tA;it&tB;.\tPL-PL\tOpłucz &tA;to&tB;.\r\n"
    "20190506~101116\tKL\t0\tEN-01\tRinse\r\n"
)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig", "cp1250"])
@pytest.mark.parametrize("header", [HEADER, "", f"Our memory\r\n\r\n{HEADER}"])
def test_a_memory_gives_its_valid_units(tmp_path, header, encoding):
    (tmp_path / "tm.txt").write_bytes((header + UNITS).encode(encoding))
    memory = Memory(tmp_path / "tm.txt")
    assert list(map(str, memory.languages)) == ["en", "pl"]
    assert [(match.source, match.target) for match in memory.concordance("Rinse")] == [
        ("Rinse <x1/>it<x2/>.", "Opłucz <x1/>to<x2/>."),
        ('Rinse the "filter".', "Opłucz filtr."),
    ]
    assert list(memory.reports[0].skipped) == [
        "deleted",
        "machine-translated",
        "fewer cells than columns",
    ]
    assert next(read_units(tmp_path / "tm.txt", ReadOptions())).date == parse_date(
        "2019-05-06T10:11:12"
    )


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("a&'92;s &'26; b&'85;", "&'D2;a&'D3;&'A0;&'E4;", ["a’s & b…", "“a”\xa0ä"]),
        ("a&t9;b&t#;c", "a&'B;b &'26;tA; C:\\temp", ["a\tb\nc", "a\nb &tA; C:\\temp"]),
        ("&tA;a&tB;b&tA;", "&tB;b&tA;&t1;", ["<x1/>a<x2/>b<x3/>", "<x2/>b<x1/><x4/>"]),
        ("a", "a&t=;&nbsp;&t=;b&t=<i c='d\\;'>;", ["a", "a<x1/>b<x2/>"]),
    ],
)
def test_escapes_and_tags(tmp_path, source, target, expected):
    (tmp_path / "tm.txt").write_text(f"{HEADER}\t\t\t\t{source}\t\t{target}\r\n")
    (unit,) = read_units(tmp_path / "tm.txt", ReadOptions())
    assert [side.text for side in unit.sides] == expected
    assert [str(side.language) for side in unit.sides] == ["en", "pl"]


def test_what_the_translate_toolkit_writes(tmp_path):
    store, text = wordfast.WordfastTMFile(), "“Q&A” – it’s ½ off… «©®™» „‚‘—"
    unit = store.addsourceunit(text)
    unit.target = text[::-1]
    store.savefile(str(tmp_path / "tm.txt"))
    (unit,) = read_units(tmp_path / "tm.txt", ReadOptions())
    assert [side.text for side in unit.sides] == [text, text[::-1]]


@given(
    content=mutated(
        (HEADER + UNITS).encode(), [b"\t", b"\n", b"%", b'"', b"&t=", b"&'0;", b"&'81;", b"-01"]
    )
    | st.binary().map(HEADER.encode().__add__)
)
def test_any_input_gives_pairs_or_an_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed.txt"
    path.write_bytes(content)
    with suppress(SartorError):
        assert Memory(path).reports[0].read <= len(content)
