import pytest
from scripted import pseudo_translator

from sartor import Glossary, Memory, SartorError, Translator
from sartor.formats.corpora.units import ReadOptions
from sartor.text.languages import Language
from sartor.text.terms.term import Term

GLOSSARY = Glossary(
    [
        ("seal", "Dichtung"),
        ("oil seal", "Simmerring"),
        ("battery", "Akku"),
        ("IT", "EDV"),
        ("e-mail", "E-Mail"),
        ("阀门", "Ventil"),
    ]
)
TBX = """<martif><text><body><termEntry>
<langSet xml:lang="en"><tig><term>seal</term></tig><tig><term>gasket</term></tig></langSet>
<langSet xml:lang="de">
<tig><term>Siegel</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
<tig><term>Dichtring</term></tig>
<tig><term>Dichtung</term>
<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
</langSet></termEntry></body></text></martif>"""


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Seals and batteries", {"seal", "battery"}),
        ("The <b>oil</b> seal", {"oil seal"}),
        ("It is sealed: {seal}, Seale", set()),
        ("Ask IT", {"IT"}),
        ("打开阀门吧", {"阀门"}),
        ("请找IT部门", {"IT"}),
        ("Send an email", {"e-mail"}),
        ("Two oil-seals, oilseals", {"oil seal"}),
    ],
)
def test_terms_are_found(text, terms):
    assert {term.source for term in GLOSSARY.terms_in(text)} == terms


@pytest.mark.parametrize(
    ("target", "translation", "is_used"),
    [
        ("Dichtung", "alle Öldichtungen", True),
        ("Haus", "die Häuser", True),
        ("cheval blanc", "les chevaux blancs", True),
        ("Dichtung", "die Dichte", False),
        ("Uhr", "die Fuhre", False),
    ],
)
def test_a_term_counts_in_any_form(target, translation, is_used):
    languages = Language.parse("en"), Language.parse("fr" if " " in target else "de")
    assert bool(Term("x", (target,)).used_in(translation, languages)) == is_used


def test_tbx_gives_the_preferred_term_first_and_forbids_a_deprecated_one(tmp_path):
    (tmp_path / "g.tbx").write_text(TBX)
    translator = Translator(source="en", target="de", glossary=tmp_path / "g.tbx")
    glossary = translator.configuration.glossary
    assert glossary.terms_in("a gasket") == [
        Term("gasket", ("Dichtung", "Dichtring"), avoided=("Siegel",))
    ]


@pytest.mark.parametrize(
    ("pair", "source", "expected"),
    [
        (("seal", "Dichtung"), "Check the seal.", "die Dichtung"),
        (("seal", "Dichtung"), "Replace both seals.", "Dichtungen"),
        (("computer", "Rechenknecht"), "The computer is new.", "Rechenknecht ist"),
    ],
)
def test_the_real_model_uses_the_term(t5_small, pair, source, expected):
    result = Translator(
        source="en", target="de", model=t5_small, glossary=Glossary([pair])
    ).translate(source)
    assert expected in result.translation
    assert not result.warnings


def test_a_term_that_is_not_used_is_flagged():
    memory = Memory(source="en", target="de")
    memory.add("Check the seal.", "Siegel prüfen.")
    engine = pseudo_translator().engine
    engine.answer = lambda _: "Es ist ja alt."
    results = Translator(memory, model=engine, glossary=GLOSSARY).translate_all(
        ["Check the seal.", "The seal is old."]
    )
    assert [result.warnings for result in results] == [
        ["the glossary has “Dichtung” for “seal”"]
    ] * 2


def test_a_file_for_other_languages_is_passed_over_only_if_allowed(tmp_path):
    (path := tmp_path / "g.tbx").write_text(TBX)
    options = ReadOptions(Language.parse("en"), Language.parse("fr"))
    assert not list(Glossary.read([path], options, may_be_empty=True))
    with pytest.raises(SartorError, match="no pairs for en to fr"):
        Glossary.read([path], options)


@pytest.mark.parametrize(
    "table",
    [
        "en,de,status\nseal,Dichtung,preferred\nseal,Siegel,Forbidden\nBlue Wave,,do not translate",
        "English;German;Forbidden;DNT\nseal;Dichtung;;\nseal;Siegel;x;\nBlue Wave;Blue Wave;no;yes",
        "de,en,Forbidden terms,Translatable\nDichtung,seal,Siegel,true\n,Blue Wave,,FALSE",
        "source,target,Status (de)\nseal,Dichtung,\nseal,Siegel,not recommended\nBlue Wave,,DNT",
    ],
)
def test_a_table_marks_forbidden_and_untranslatable_terms(tmp_path, table):
    (path := tmp_path / "g.csv").write_text(table + "\n")
    glossary = Translator(source="en", target="de", glossary=path).configuration.glossary
    assert glossary.terms_in("a seal") == [Term("seal", ("Dichtung",), avoided=("Siegel",))]
    assert glossary.untranslatable == ("Blue Wave",)
    memory = Memory(path, source="en", target="de")
    assert [match.target for match in memory.concordance("")] == ["Dichtung"]


@pytest.mark.parametrize(
    ("entry", "term"),
    [
        ('<descrip type="Translation needed">No</descrip>', ""),
        ("", '<termNote type="translationNote">no</termNote>'),
    ],
)
def test_tbx_marks_untranslatable_terms(tmp_path, entry, term):
    (path := tmp_path / "g.tbx").write_text(
        f'<martif><text><body><termEntry>{entry}<langSet xml:lang="en"><tig><term>Blue Wave</term>'
        f"{term}</tig></langSet></termEntry></body></text></martif>"
    )
    translator = Translator(
        source="en", target="de", glossary=path, model=pseudo_translator().engine
    )
    assert translator.translate("A blue wave, Blue Wave").translation == "A blueö waveö, Blue Wave"


def test_a_word_that_is_forbidden_everywhere_is_avoided(t5_small):
    plain = Translator(source="en", target="de", model=t5_small)
    assert "Auto" in plain.translate("The car is new.").translation
    glossary = Glossary(forbidden=[("", "Auto")])
    result = Translator(source="en", target="de", model=t5_small, glossary=glossary).translate(
        "The car is new."
    )
    assert ("Auto" in result.translation, result.warnings) == (False, [])
    assert result.translation.endswith(" ist neu.")


def test_a_forbidden_word_in_an_exact_match_is_flagged():
    memory = Memory(source="en", target="de")
    memory.add("Check the seals.", "Alle Siegel prüfen.")
    translator = Translator(memory, glossary=Glossary(forbidden=[("seal", "Siegel")]))
    assert translator.translate("Check the seals.").warnings == ["the glossary forbids “Siegel”"]


def test_a_term_that_the_translation_has_anyway_changes_nothing(t5_small):
    memory = Memory(source="en", target="de")
    memory.add("Check the seal for wear.", "Dichtung auf Verschleiß prüfen.")
    plain, with_terms = (
        Translator(memory, model=t5_small, glossary=each).translate("Check the bearing for wear.")
        for each in (None, Glossary([("bearing", "Lager")]))
    )
    assert with_terms.translation == plain.translation
    assert [(term.target, term.authority) for term in with_terms.terms] == [("Lager", "glossary")]


def test_of_two_terms_that_fit_a_word_the_first_listed_takes_it():
    glossary = Glossary([("charts", "Karten"), ("chart", "Diagramm")])
    assert [term.source for term in glossary.terms_in("a character in charts")] == ["charts"]


def test_only_a_whole_status_counts(tmp_path):
    (path := tmp_path / "g.csv").write_text("en,de,status\na,A,not deprecated\nb,B,read-only\n")
    assert len(Memory(path, source="en", target="de")) == 2


def test_an_untranslatable_name_is_apart_from_the_same_word_in_lower_case():
    glossary = Glossary([("apple", "Apfel")], untranslatable=["Apple"])
    found = [glossary.terms_in(text) for text in ("an apple", "by Apple")]
    assert found == [[Term("apple", ("Apfel",))], [Term("Apple", ("Apple",))]]
