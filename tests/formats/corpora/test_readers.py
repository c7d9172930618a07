import gzip
import zipfile

import openpyxl
import polib
import pytest
from samples import tmx, trans_unit, tu, xliff_1, xliff_2

from sartor import Memory, SartorError
from sartor.formats import streams
from sartor.formats.xml import stream_elements


def pairs_in(*paths):
    memory = Memory(*paths, source="en", target="de")
    return sorted((match.source, match.target) for match in memory.concordance("", 100))


def test_xliff_gives_only_reviewed_units(tmp_path):
    def unit(name, target="", attributes=""):
        return trans_unit(name, f"<target {target}>{name}!</target>", attributes)

    (tmp_path / "a.xlf").write_text(
        xliff_1(
            unit("plain"),
            unit("final", 'state="final" state-qualifier="mt-suggestion"'),
            unit("review", 'state="needs-review-translation"'),
            unit("guess", 'state-qualifier="mt-suggestion"'),
            unit("unapproved", attributes='approved="no"'),
            f'<group translate="no">{unit("fixed")}</group>',
            trans_unit("empty", "<target/>"),
        )
    )
    segment = '<segment state="{0}"><source>{0} <pc id="1">b</pc></source>'
    segment += '<target><pc id="1">B</pc></target></segment>'
    (tmp_path / "b.xliff").write_text(xliff_2(*map(segment.format, ["initial", "reviewed"])))
    assert pairs_in(tmp_path) == [
        ("final", "final!"),
        ("plain", "plain!"),
        ("reviewed <g1>b</g1>", "<g1>B</g1>"),
    ]
    skipped = Memory(tmp_path / "a.xlf").reports[0].skipped
    assert skipped == {
        "draft or in need of review": 3,
        "not to be translated": 1,
        "untranslated": 1,
    }


def test_a_workbook_with_a_title_and_several_sheets(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [["Our terms"], [], [None, "German", "English"], [None, "Ja", "Yes"], [None, 5, 5]]:
        workbook.active.append(row)
    workbook.create_sheet().append(["No", "Nein"])
    workbook.create_sheet().append(["Just a note"])
    workbook.save(tmp_path / "m.xlsx")
    assert pairs_in(tmp_path / "m.xlsx") == [("5", "5"), ("No", "Nein"), ("Yes", "Ja")]


def test_line_aligned_files(tmp_path):
    (tmp_path / "c.de").write_bytes("Öl\r\n\r\nNein\r\n\r\n".encode("cp1252"))
    (tmp_path / "c.en").write_text("Oil\n\nNo")
    assert (
        pairs_in(tmp_path / "c.de", tmp_path / "c.en")
        == pairs_in(tmp_path)
        == [("No", "Nein"), ("Oil", "Öl")]
    )
    (tmp_path / "c.en").write_text("Oil\n")
    with pytest.raises(SartorError, match=r"c\.en: ends before line 3"):
        pairs_in(tmp_path)


def test_a_folder_may_hold_other_things(tmp_path):
    (tmp_path / "de").mkdir()
    catalogue = polib.POFile()
    catalogue.metadata = {"Language": "de", "Content-Type": "text/plain; charset=UTF-8"}
    catalogue.append(polib.POEntry(msgid="Oil", msgstr="Öl", msgctxt="engine"))
    catalogue.save_as_mofile(str(tmp_path / "de/app.mo"))
    (tmp_path / "fr.tmx").write_text(tmx(tu({"en": "Oil", "fr": "Huile"})))
    (tmp_path / "README.txt").write_text("These are ours, all of them\nAsk first, please\n")
    (tmp_path / "~$open.xlsx").write_text("a lock")
    assert pairs_in(tmp_path) == [("Oil", "Öl")]


def test_archives_have_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "ALWAYS_UNPACKED", 100_000)
    (tmp_path / "m.tsv.gz").write_bytes(gzip.compress(b"a\tb\n" * 2_000_000))
    with zipfile.ZipFile(tmp_path / "m.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 5_000_000)
    for name in ("m.tsv.gz", "m.xlsx"):
        with pytest.raises(SartorError, match="unpacks to over"):
            pairs_in(tmp_path / name)


@pytest.mark.parametrize("name", ["m.xlsx", "m.mo", "m.xlf", "m.tbx", "m.tmx", "m.tmx.gz"])
@pytest.mark.parametrize("content", [b"", b"<html/>", b"\xde\x12\x04\x95\0\0\0\0\xff"])
def test_a_file_that_is_not_what_its_name_says(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SartorError, match=name):
        pairs_in(tmp_path / name)


def test_a_real_termbase(shared_data):
    path = shared_data / "files/astronomy-v3.tbx"
    assert sum(1 for _ in stream_elements(path, ["conceptEntry"], None)) == 45
    assert (
        Memory(path, source="en", target="es").search("open cluster")[0].target == "cúmulo abierto"
    )
