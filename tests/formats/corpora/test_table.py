import gzip
import lzma

import pytest

from sartor import SartorError
from sartor.formats.corpora.readers import read_units
from sartor.formats.corpora.units import ReadOptions, Skipped, parse_date
from sartor.text.languages import Language

OPTIONS = ReadOptions(Language.parse("en"), Language.parse("de"))
PAIRS = [
    ['"Big", he said', "„Groß“, sagte er"],
    ["Open the door; now", "Öffnen Sie die Tür; jetzt"],
    ["5 €", "5 €"],
]
PLAIN = "".join(f"{source}\t{target}\n" for source, target in PAIRS)
EXCEL = (
    '"""Big"", he said";„Groß“, sagte er\r\n'
    '"Open the door; now";"Öffnen Sie die Tür; jetzt"\r\n5 €;5 €\r\n'
)


def read(path, content, options=OPTIONS):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [
        u if isinstance(u, Skipped) else [side.text for side in u.sides]
        for u in read_units(path, options)
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.tsv", PLAIN),
        ("m.TSV.gz", gzip.compress(PLAIN.encode())),
        ("m.tsv.xz", lzma.compress(PLAIN.encode())),
        *(
            ("m.txt", PLAIN.replace("\n", "\r\n").encode(e))
            for e in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")
        ),
        ("m.tsv", PLAIN.replace("\n", "\r")),
        ("m.tsv", "\n\t\n" + PLAIN.replace("\n", "\t\n\n")),
        *(
            ("m.tsv", f"{header}\n{PLAIN}")
            for header in [
                "en\tde",
                "English\tDeutsch",
                "Source text\tTARGET",
                "Source (en-US)\tTarget (de)",
            ]
        ),
        ("m.tsv", "Our memory\t\n\nEN\tDE\n" + PLAIN),
        (
            "m.tsv",
            "ID\ten\tde\tNote\n" + "".join(f"7\t{line}\tok\n" for line in PLAIN.splitlines()),
        ),
        ("m.csv", EXCEL.encode("cp1252")),
        ("m.csv", "sep=;\r\nen;de\r\n" + EXCEL),
        ("m.txt", EXCEL.replace("; ", "|").replace(";", "\t").replace("|", "; ").encode("utf-16")),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, name, content):
    assert read(tmp_path / name, content) == PAIRS


def test_quote_marks_in_a_plain_tsv_are_text(tmp_path):
    assert read(tmp_path / "m.tsv", '"Yes"\t"Ja"\nNo\tNein\n') == [
        ['"Yes"', '"Ja"'],
        ["No", "Nein"],
    ]
    assert read(tmp_path / "m.tsv", '"a\t"b\n3" disk\t3"-Platte\n') == [
        ['"a', '"b'],
        ['3" disk', '3"-Platte'],
    ]


def test_a_pair_of_language_names_further_down_is_no_header(tmp_path):
    assert len(read(tmp_path / "m.tsv", PLAIN + "English\tGerman\n")) == 4


def test_a_row_with_a_stray_tab_is_reported(tmp_path):
    assert read(tmp_path / "m.tsv", PLAIN * 2 + "a\tb\tc\n")[-1] == Skipped(
        "more cells than columns", 7
    )


def test_the_encoding_can_be_named(tmp_path):
    options = ReadOptions(encoding="mac-roman")
    assert read(tmp_path / "m.tsv", "Door\tTür\n".encode("mac-roman"), options) == [["Door", "Tür"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.tsv", "just one column\nof text\n", "one column only"),
        ("m.tsv", "1\tYes\tJa\n2\tNo\tNein\n", "3 columns and no header"),
        ("m.tsv", "en\tYes\tde\tJa\nen\tNo\tde\tNein\n", "4 columns and no header"),
        ("m.tsv", "Our\nown\nlist\n" + "en\tYes\tde\tJa\n" * 2, "4 columns and no header"),
        ("m.csv", 'a,b\n"c,d\n', "line 2: a quote mark"),
        ("m.tsv.xz", lzma.compress(PLAIN.encode())[:-20], "damaged or cut short"),
        ("m.tsv", "a\t" + "b" * 2_000_000, "line 1: longer than"),
        ("m.pdf", "", "not a known kind"),
    ],
    ids=range(8),
)
def test_a_bad_table_names_its_fault(tmp_path, name, content, message):
    with pytest.raises(SartorError, match=message):
        read(tmp_path / name, content)


@pytest.mark.parametrize(
    ("language", "text", "encoding"),
    [
        ("ru", "Дверь", "cp1251"),
        ("zh", "打开门", "gb18030"),
        ("pl", "Drzwi są", "cp1250"),
        ("fr", "Fenêtre à", "cp1252"),
        ("de", "»%s«", "utf-8"),
    ],
)
def test_the_header_settles_the_code_page(tmp_path, language, text, encoding):
    content = f"en;{language}\r\nDoor;{text}\r\n".encode(encoding)
    assert read(tmp_path / "m.csv", content, ReadOptions()) == [["Door", text]]


@pytest.mark.parametrize(
    "header",
    [
        "en de context",
        "Context: en de",
        "en CONTEXT de date",
        "Ausgangstext Übersetzung Kontext",
        "msgctxt msgid msgstr",
        "en de context date origin",
        "id en de context date origin",
        "key en de note context date origin",
    ],
)
def test_a_column_of_contexts(tmp_path, header):
    cells = {"Close": "en Ausgangstext msgid", "Nah": "de Übersetzung msgstr", "": "date origin"}
    cells |= {"7": "id key note"}
    row = [next((c for c in cells if name in cells[c].split()), "map") for name in header.split()]
    (tmp_path / "m.tsv").write_text(f"{header}\n{' '.join(row)}\n".replace(" ", "\t"), "utf-8")
    (unit,) = read_units(tmp_path / "m.tsv", OPTIONS)
    assert ([side.text for side in unit.sides], unit.context) == (["Close", "Nah"], "map")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("en|de|id|context|date|origin\n'=Yes||Ya|||acme", ("=Yes", "id", "acme")),
        ("id|en|de|context|date|origin\n7|'=Yes|Ja|||web", ("'=Yes", "de", "")),
        ("English|German|context|date|origin\n'=Yes|Ja|||web", ("'=Yes", "de", "")),
    ],
)
def test_only_an_own_export_is_read_as_one(tmp_path, content, expected):
    (tmp_path / "m.tsv").write_text(content.replace("|", "\t"))
    (((source, target), _, _, origin, *_),) = read_units(tmp_path / "m.tsv", ReadOptions())
    assert (source.text, str(target.language), origin) == expected


@pytest.mark.parametrize(
    ("cell", "other", "expected"),
    [
        ("03/04/2021", "25/04/2021", "2021-04-03"),
        ("3/4/21 5:06 PM", "4/25/21 1:00 AM", "2021-03-04T17:06"),
        ("03.04.2021 05:06:07", "", "2021-04-03T05:06:07"),
        ("2021/04/03", "2021-04-05", "2021-04-03"),
        ("44289.5", "", None),
        ("03/04/2021", "05/06/2021", None),
        ("last spring", "soon", None),
    ],
)
def test_dates_as_a_spreadsheet_writes_them(tmp_path, caplog, cell, other, expected):
    (tmp_path / "m.tsv").write_text(f"en\tde\tdate\nYes\tJa\t{cell}\nNo\tNein\t{other}\n")
    first, _ = read_units(tmp_path / "m.tsv", OPTIONS)
    assert first.date == parse_date(expected)
    assert ["line 2: pairs with unclear dates" in each for each in caplog.messages] == [True] * (
        not expected
    )
