"""The pipeline around an engine that says what the test tells it to."""

import pickle
import subprocess
import sys

import pytest
from scripted import ScriptedEngine

from sartor import Glossary, Memory, SartorError, Translator
from sartor.errors import NoModelError


@pytest.fixture
def memory():
    memory = Memory(source="en", target="de")
    memory.add("Acme pays the fee.", "Acme zahlt die Gebühr.")
    return memory


def test_a_failed_check_is_retried_with_less_adaptation(memory):
    engine = ScriptedEngine(
        lambda request: f"{'Acme' if request.strength == 1 else 'Borealis'} zahlt die Gebühr."
    )
    result = Translator(memory, model=engine).translate("Borealis pays the fee.")
    assert (result.translation, result.warnings) == ("Borealis zahlt die Gebühr.", [])
    assert len(engine.requests) == 2


def test_what_no_retry_mends_is_flagged(memory):
    result = Translator(memory, model=ScriptedEngine(lambda _: "Es ist offen.")).translate(
        "It is not open."
    )
    assert result.warnings == ["a negation may be lost"]


def test_placeholders_survive_an_engine_that_drops_them(memory):
    result = Translator(memory, model=ScriptedEngine(lambda _: "Wort")).translate('Copy "%s" to %d')
    assert result.translation == 'Wort "%s" Wort %d'
    assert "translated in pieces, as it failed whole" in result.warnings


def test_a_clause_is_translated_with_both_of_its_brackets():
    clause = "the crew reads the long list of all spare parts that the yard has sent to the ship"
    engine = ScriptedEngine(lambda request: "Nein" if len(request.text) > 150 else request.text)
    Translator(source="en", target="de", model=engine).translate(
        f"First {clause}; then {clause} (twice)."
    )
    assert f"then {clause} (twice)" in [request.text for request in engine.requests]


def test_numbers_survive_an_engine_that_garbles_several():
    translator = Translator(source="en", target="de", model=ScriptedEngine(lambda _: "die Regel"))
    result = translator.translate("rule 12 and rule 34 or rule 56 by rule 78")
    assert result.translation == "die Regel 12 die Regel 34 die Regel 56 die Regel 78"
    assert "translated in pieces, as it failed whole" in result.warnings


def test_each_sentence_of_a_segment_is_looked_up(memory):
    engine = ScriptedEngine(lambda _: "Danke.")
    result = Translator(memory, model=engine).translate("<b>Acme pays the fee.</b>  Thanks.")
    assert result.translation == "<b>Acme zahlt die Gebühr.</b>  Danke."
    assert [request.text for request in engine.requests] == ["Thanks."]


def test_a_correction_counts_for_the_next_sentence(memory):
    translator = Translator(memory, model=ScriptedEngine(lambda _: "Offen"))
    assert translator.translate("Open").translation == "Offen"
    memory.add("Open", "Öffnen")
    assert translator.translate("Open").translation == "Öffnen"


def test_without_adaptation_the_engine_gets_no_examples(memory):
    engine = ScriptedEngine(lambda _: "Er zahlt die Gebühr.")
    assert (
        Translator(memory, model=engine, adapt=False).translate("He pays the fee.").origin
        == "model"
    )
    assert not engine.requests[0].examples


def test_a_message_that_lacks_a_plural_form_is_flagged():
    translator = Translator(source="en", target="ru", model=ScriptedEngine(lambda _: "X1 файл"))
    result = translator.translate("{n, plural, one {# file} other {# files}}")
    assert result.warnings == ["add the plural form “few”", "add the plural form “many”"]


@pytest.mark.parametrize(
    "text",
    ["a" * 1_000_001, "a \ud800"],
    ids=range(2),
)
def test_input_past_the_limits_is_refused(memory, text):
    with pytest.raises(SartorError):
        Translator(memory, model=ScriptedEngine(lambda _: "x")).translate(text)


def test_torch_is_not_loaded_until_a_model_is_needed():
    program = """if True:
        import sys, sartor, sartor.cli.translate
        memory = sartor.Memory(source="en", target="de")
        memory.add("Yes", "Ja")
        assert str(sartor.Translator(memory).translate("Yes")) == "Ja"
        assert "torch" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_with_no_model_to_be_had_a_large_memory_translates_alone(memory, monkeypatch, caplog):
    def find_none(*_):
        raise NoModelError("no model can be had")

    monkeypatch.setattr("sartor.engines.neural.defaults.find_default_model", find_none)
    with pytest.raises(NoModelError):
        Translator(memory).translate("Borealis pays the fee.")
    for n in range(250):
        memory.add(f"Open valve {n}.", f"Öffne Ventil {n}.")
        memory.add(f"Close door {n}.", f"Schließe Tür {n}.")
    for n in range(5):
        memory.add(f"Open door {n}.", f"Öffne Tür {n}.")
    translator = Translator(memory)
    assert str(translator.translate("Close valve 7.")) == "Schließe Ventil 7."
    assert "no model can be had. Translating with the memory's grammar" in caplog.text
    memory.remove(containing="Ventil")
    assert "Ventil" not in str(translator.translate("Close valve 7."))


def test_a_pickle_opens_its_memory_again_and_keeps_its_configuration(memory, tmp_path, t5_small):
    (path := tmp_path / "m.tsv").write_text("Check the seal.\tDichtung prüfen.\n")
    options = {"model": t5_small, "glossary": Glossary([("nut", "Mutter")]), "effort": "fast"}
    translator = Translator(path, source="en", target="de", **options)
    copy = pickle.loads(pickle.dumps(translator))
    assert copy.translate("Check the nut.") == translator.translate("Check the nut.")
    assert (copy.engine, copy.configuration.effort) == (t5_small, "fast")
    with pytest.raises(SartorError, match="in files"):
        pickle.dumps(Translator(memory))
