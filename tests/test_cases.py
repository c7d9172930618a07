"""Inputs that break other tools, on the real t5-small with default settings."""

import re
from pathlib import Path

import pytest

from sartor import Memory, Translator


def translator_of(engine, *pairs, **options):
    memory = Memory(source="en", target="de")
    for pair in pairs:
        memory.add(*pair)
    return Translator(memory, model=engine, **options)


@pytest.mark.parametrize(
    ("source", "pattern"),
    [
        ("Hi %1$s, you have %2$d tasks.", r"[^%]*%1\$s[^%]*%2\$d Aufgaben\."),
        ("%s failed on line %d", r"%s [^%]*Zeile %d[^%]*"),
        ("Sent to {{user.city}}.", r"[^{]*\{\{user\.city\}\}[^}]*"),
        ("{count} files", r"\{count\} Dateien"),
        ("Press <b>Stop</b> now.", r"Drücken Sie [^<]*<b>Stopp?</b>[^<]*"),
        ("<i>See our</i> <i>new chairs</i>", r"<i>[^<]*unsere</i> <i>neuen Stühle[^<]*</i>[^<]*"),
        ("<p>The pump must\n be cleaned.</p>", r"<p>Die Pumpe muss gereinigt werden\.</p>"),
        ("It rains. We wait. Nobody comes.", r"Es regnet\. Wir warten\. Niemand kommt\."),
        ("Saved", r"(?i)(ge)?speicher\w"),
        ("KEEP DOOR CLOSED", r"[A-Z ]*TÜR GESCHLOSSEN[A-Z ]*"),
        ("Done 🎉 See you.", r"\w+ 🎉 \w+ \w+.*"),
        ("Changes to the oil price", r"Änderungen .*Ölpreis\w*"),
        ("Take 1,500 mg.", r"\D*1\.?500 mg\D*"),
        ("Version 2.10, part 44.120-B", r"Version 2\.10, Teil 44\.120-B"),
        ("&File", r"&Datei"),
        ("_Open", r"\w*_[A-Za-z]\w*"),
        (
            "{n, plural, one {# file} other {# files}}",
            r"\{n, plural, one \{# Datei\} other \{# Dateien\}\}",
        ),
        ("Mr Muñoz has 5 m² ≥ 4 m².", r"Herr Muñoz hat 5 m² ≥ 4 m²\."),
    ],
)
def test_a_sentence_comes_out_fit_to_ship(t5_small, source, pattern):
    result = translator_of(t5_small).translate(source)
    assert re.fullmatch(pattern, result.translation), result
    assert not result.warnings


@pytest.mark.parametrize(
    "source", ["", " ", "*", "4471-0092", "https://example.org/a_b?c=1", "%s: %d"]
)
def test_no_words_need_no_model(source):
    result = translator_of("no/such-model").translate(source)
    assert (result.translation, result.origin) == (source, "unchanged")


@pytest.mark.parametrize(
    ("pair", "source", "expected"),
    [
        (
            ("Wait 30 seconds.", "Warten Sie 30 Sekunden."),
            "Wait 45 seconds.",
            "Warten Sie 45 Sekunden.",
        ),
        (
            ("The valve is open.", "Das Ventil ist offen."),
            "The valve is not open.",
            "Das Ventil ist nicht offen.",
        ),
        (
            ("The valve is not open.", "Das Ventil ist nicht offen."),
            "The valve is open.",
            "Das Ventil ist offen.",
        ),
        (
            ("Acme pays the fee.", "Acme zahlt die Gebühr."),
            "Borealis pays the fee.",
            "Borealis zahlt die Gebühr.",
        ),
        (("Contact us.", "Kontaktieren Sie uns."), "Contact US.", "Kontaktieren Sie die USA."),
        (
            ("Check the seal.", "Dichtung prüfen."),
            "Check the new seal.",
            "Überprüfen Sie die neue Dichtung.",
        ),
    ],
)
def test_a_match_teaches_and_does_not_leak(t5_small, pair, source, expected):
    result = translator_of(t5_small, pair).translate(source)
    assert (result.translation, result.origin, result.warnings) == (expected, "adapted", [])


def test_a_changed_word_is_translated_and_not_taken_from_the_match(t5_small):
    translator = Translator(Path(__file__).parents[1] / "examples/pump-manual.tsv", model=t5_small)
    words = {"bearing": "Lager", "pump": "Pumpe", "valve": "Ventil", "oil": "Öl"}
    for result, word in zip(
        translator.translate_all(f"Replace the {name} every %d hours." for name in words),
        words.values(),
        strict=True,
    ):
        assert word in result.translation


def test_long_input_is_split_and_nothing_is_dropped(t5_small):
    source = ", ".join(f"the valve number {number} is open" for number in range(100, 130))
    translation = translator_of(t5_small).translate(source).translation
    assert re.findall(r"\d+", translation) == re.findall(r"\d+", source)


def test_a_result_depends_neither_on_its_batch_nor_on_what_came_before(t5_small):
    pairs = [
        ("Check the seal.", "Dichtung prüfen."),
        ("The seal swims in the cold sea.", "Die Robbe schwimmt im kalten Meer."),
    ]
    sources = [
        "Check the old seal.",
        "The seal swims fast.",
        "Hello",
        "Check the seal that swims in the sea.",
    ]
    translator = translator_of(t5_small, *pairs)
    together = [result.translation for result in translator.translate_all(sources)]
    assert [translator.translate(source).translation for source in reversed(sources)] == together[
        ::-1
    ]
    assert "Dichtung" in together[0] and "Robbe" in together[1]
