import pytest
from scripted import pseudo_translator

from sartor import Glossary, Memory, SartorError, Translator
from sartor.formats.corpora.units import ReadOptions
from sartor.text.languages import Language
from sartor.text.terminology import Term

GLOSSARY = Glossary(
    [
        ("seal", "Dichtung"),
        ("oil seal", "Simmerring"),
        ("battery", "Akku"),
        ("IT", "EDV"),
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
    assert Term("x", (target,)).is_used_in(translation) == is_used


def test_tbx_gives_the_preferred_term_first_and_no_deprecated_one(tmp_path):
    (tmp_path / "g.tbx").write_text(TBX)
    translator = Translator(source="en", target="de", glossary=tmp_path / "g.tbx")
    glossary = translator.configuration.glossary
    assert glossary.terms_in("a gasket") == [Term("gasket", ("Dichtung", "Dichtring"))]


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
    engine.answer = lambda _: "Das Siegel ist alt."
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
