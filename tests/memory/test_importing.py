"""Files that do not hold what they are said to, and real ones that must be taken whole."""

import lzma

import pytest
from lxml import etree
from samples import trans_unit, xliff_1
from translate.storage import po

from sartor import Memory, SartorError
from sartor.formats.corpora.readers import read_units
from sartor.formats.corpora.units import ReadOptions
from sartor.memory.importing import ImportReport, read_pairs, to_records
from sartor.text.languages import Language

TEXTS = {
    "en": [
        "The train leaves in ten minutes.",
        "Please keep your ticket until the end of the journey.",
        "There are no free seats in this carriage.",
    ],
    "de": [
        "Der Zug fährt in zehn Minuten ab.",
        "Bitte bewahren Sie Ihre Fahrkarte bis zum Ende der Reise auf.",
        "In diesem Wagen gibt es keine freien Plätze.",
    ],
    "fr": [
        "Le train part dans dix minutes.",
        "Veuillez conserver votre billet jusqu'à la fin du voyage.",
        "Il n'y a pas de places libres dans cette voiture.",
    ],
    "hr": [
        "Vlak polazi za deset minuta.",
        "Molimo vas da sačuvate svoju kartu do kraja putovanja.",
        "U ovom vagonu nema slobodnih mjesta.",
    ],
}
COPY, DRAFT = "an unconfirmed copy of the source", "draft or in need of review"
FIXED, TAGS = "not to be translated", "nothing but tags"
KEY = "the source is a key, not text"


def table(path, sources, targets):
    path.write_text("".join(f"{s}\t{t}\n" for s, t in zip(sources, targets, strict=True)), "utf-8")
    return path


def options(source, target):
    return ReadOptions(Language.parse(source), Language.parse(target))


@pytest.mark.parametrize(
    ("real", "said", "message"),
    [
        ("en de", "en fr", "translations look German, not French"),
        ("en fr", "en zh-Hant", "translations look French, not Chinese"),
        ("fr de", "en de", "sources look French, not English"),
    ],
)
def test_a_table_in_another_language_is_refused_until_its_columns_are_named(
    tmp_path, real, said, message
):
    path = table(tmp_path / "m.tsv", *map(TEXTS.get, real.split()))
    source, target = said.split()
    with pytest.raises(SartorError, match=message):
        Memory(path, source=source, target=target)
    assert len(Memory(path, source=source, target=target, columns=[source, target])) == 3


def test_so_is_an_xliff_file_that_names_only_its_source(tmp_path):
    units = map(trans_unit, TEXTS["en"], map("<target>{}</target>".format, TEXTS["de"]))
    (tmp_path / "m.xlf").write_text(xliff_1(*units, attributes='source-language="en"'), "utf-8")
    with pytest.raises(SartorError, match="translations look German"):
        Memory(tmp_path / "m.xlf", source="en", target="fr")


def test_in_a_folder_such_a_table_is_left_out(tmp_path):
    for language in ("de", "fr"):
        table(tmp_path / f"{language}.tsv", TEXTS["en"], TEXTS[language])
    memory = Memory(tmp_path, source="en", target="fr")
    assert sorted(match.target for match in memory.concordance("")) == sorted(TEXTS["fr"])
    assert memory.reports[0].skipped == {"a file whose translations look German": 1}


@pytest.mark.parametrize(
    ("sources", "targets", "target"),
    [
        *((TEXTS["en"], TEXTS["hr"], close) for close in ("bs", "sr-Latn")),
        (TEXTS["en"], TEXTS["de"], "gsw"),  # which the identifier does not know
        (TEXTS["en"], TEXTS["en"], "en-CA"),
        (
            ["cloud", "log-in", "oak", "Acme Cloud"],
            ["Cloud", "Login", "Quercus", "Acme Cloud"],
            "de",
        ),
        (["%s of %d", "12", "--all"], ["%s/%d", "12.", "--alle"], "de"),
    ],
)
def test_close_languages_and_terms_raise_no_alarm(tmp_path, sources, targets, target):
    path = table(tmp_path / "m.tsv", sources, targets)
    assert Memory(path, source="en", target=target).reports[0].read == len(sources)


@pytest.mark.parametrize("spelling", ["train.text.{}", "TRAIN_TEXT_{}", "trainText{}", "ui/t{}"])
@pytest.mark.parametrize("languages", [("en", "de"), ("de", "en")])
def test_keys_are_not_learnt_as_text(tmp_path, spelling, languages):
    sources = [*map(spelling.format, range(2)), TEXTS["en"][2], "leave", "seat.no %n%", "Train"]
    targets = [*TEXTS["de"], "Zug verlassen", "Platz %n%", "Zug"]
    units = map(trans_unit, sources, map("<target>{}</target>".format, targets))
    (tmp_path / "m.xlf").write_text(xliff_1(*units), "utf-8")
    memory = Memory(tmp_path / "m.xlf", source=languages[0], target=languages[1])
    assert (len(memory), memory.reports[0].skipped) == (2, {KEY: 4})


def test_identifiers_among_sentences_and_in_a_glossary_are_no_keys(tmp_path):
    names, translations = ["file_name", "user_name"], ["Dateiname", "Benutzername"]
    path = table(tmp_path / "m.tsv", names + 3 * TEXTS["en"], translations + 3 * TEXTS["de"])
    assert Memory(path, source="en", target="de").reports[0].read == 11
    assert len(read_pairs(table(path, names, translations), options("en", "de"))) == 2


def report_on(path, options):
    report = ImportReport(path.name)
    for _ in to_records(read_units(path, options), "", options, report):
        pass
    return report


def test_real_corpora_raise_no_alarm(shared_data):
    paths = sorted(shared_data.glob("*.en-*/test.tsv"))
    for path in paths:
        report = report_on(path, options("en", path.parent.name[-2:]))
        assert (report.read > 0, report.skipped) == (True, {})
    with pytest.raises(SartorError, match="look German, not French"):
        report_on(shared_data / "postgres.en-de/test.tsv", options("en", "fr"))


def count_units(path, target):
    """By other means than Sartor's: segments, messages' forms, or pairs of variants or terms."""
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    if ".po" in path.suffixes:
        entries = (unit for unit in po.pofile(data).units if not unit.isheader())
        return sum(len(unit.target.strings) if unit.hasplural() else 1 for unit in entries)
    root = etree.fromstring(data, etree.XMLParser(huge_tree=True))
    if path.suffix == ".tbx":
        terms = "count(*[@xml:lang=$code]//*[local-name()='term'])"
        return sum(
            each.xpath(terms, code="en") * each.xpath(terms, code=target) or 1
            for each in root.iter("{*}termEntry", "{*}conceptEntry")
        )
    if path.suffix == ".tmx":
        codes = (unit.xpath("tuv/@xml:lang | tuv/@lang") for unit in root.iter("tu"))
        return sum(sum(code.lower()[:2] == target for code in each) or 1 for each in codes)
    return sum(
        len(each.findall("{*}seg-source//{*}mrk[@mtype='seg']")) or 1
        for each in root.iter("{*}segment", "{*}trans-unit")
    )


@pytest.mark.parametrize(
    ("name", "languages", "taken", "left_out"),
    [
        ("angular-2.0-translated.xlf2", "de en", 25, {}),
        ("angular-linotp-de.xlf", "en de", 411, {DRAFT: 1, TAGS: 3}),
        ("astronomy-v3.tbx", "en es", 80, {"untranslated": 6, "forbidden": 12}),
        ("azure-1.2.xlf", "en zh-HK", 138, {COPY: 15, TAGS: 10}),
        ("dgt-utf16.tmx", "en de", 19, {"other languages": 6}),
        ("django-humanize-de.po", "en de", 107, {}),
        ("django-humanize-ru.po", "en ru", 187, {}),
        ("en-el-2.0.xlf", "en el", 0, {"untranslated": 10}),
        ("inline-2.0.xlf", "en fr", 0, {COPY: 7}),
        ("inline-utf16.tmx", "en fr", 7, {}),
        ("kde-ark-de.po", "en de", 366, {}),
        ("martif-v2.tbx", "en hu", 1, {}),
        (
            "mdbook-rust-de.po.xz",
            "en de",
            545,
            {"fuzzy": 707, "untranslated": 2441, "obsolete": 465},
        ),
        ("memoq4.mqxliff", "en fr", 0, {"untranslated": 118, TAGS: 1}),
        ("olifant-inline.tmx", "en ca", 108, {}),
        ("omegat-project.tmx", "en fr", 5, {}),
        ("po4a-pod-de.po.xz", "en de", 1509, {"obsolete": 577}),
        ("quickplace.docx.sdlxliff", "en de", 0, {COPY: 8}),
        ("review-tool-1.2.xlf", "en de", 0, {FIXED: 8, "untranslated": 56}),
        (
            "sphinx-python-modules-fr.po",
            "en fr",
            70,
            {"fuzzy": 12, "untranslated": 1, "obsolete": 4},
        ),
        ("symfony-partdb-2.0-de.xlf.xz", "en de", 3, {KEY: 2186}),
        ("toolkit-en-ca.tmx", "en ca", 259, {}),
        ("trados-it-en.sdlxliff", "it en", 3, {FIXED: 16, DRAFT: 4, "untranslated": 8}),
        ("trados-piazza.sdlxliff", "it en", 0, {"untranslated": 5}),
        ("trados2007-en-de.tmx", "en de", 111, {}),
        ("trados2009.sdlxliff", "en de", 1, {FIXED: 22, TAGS: 4, "untranslated": 18}),
    ],
)
def test_every_unit_of_a_real_memory_is_accounted_for(
    shared_data, name, languages, taken, left_out
):
    path = shared_data / "files" / name
    report = report_on(path, options(*languages.split()))
    assert (report.read, report.skipped) == (taken, left_out)
    assert taken + sum(left_out.values()) == count_units(path, languages.split()[1])
