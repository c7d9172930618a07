"""The memory's grammar beside a neural model: its hypotheses, its cache, and the efforts."""

import os
from pathlib import Path

import pytest
from grammars import toy_pairs
from scripted import ScriptedScorer
from serving import eventually

from sartor import Memory, Recipe, SartorError, Translator
from sartor.engines import memory_grammar
from sartor.engines.hiero import training
from sartor.engines.protocol import Hypothesis, Output, Request
from sartor.memory.examples import Example
from sartor.pipeline.effort import EFFORTS
from sartor.pipeline.generation import sure_hypothesis

PAIRS = [*toy_pairs(without="red pipe"), ("Please open the vault.", "Bitte den Tresor öffnen.")]
UNSURE = "Please open the red gearbox."


@pytest.fixture
def memory(tmp_path, monkeypatch):
    monkeypatch.setenv("SARTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(memory_grammar, "MIN_PAIRS", 100)
    (tmp_path / "m.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in PAIRS), "utf-8")
    with Memory.create(tmp_path / "m.sartor", source="en", target="de") as memory:
        memory.add_files(tmp_path / "m.tsv")
        yield memory


def hypotheses_for(text, translator):
    translator.engine.requests.clear()
    translator.translate(text)
    return translator.engine.requests[0].hypotheses


def cached_bytes():
    files = Path(os.environ["SARTOR_CACHE"]).rglob("*")
    return b"".join(file.read_bytes() for file in files if file.is_file())


def test_a_hypothesis_has_a_gap_for_a_word_that_the_memory_lacks(memory):
    first, *_ = hypotheses_for(UNSURE, Translator(memory, model=ScriptedScorer()))
    assert (first.pieces[0].split()[0], first.pieces[1].strip()) == ("Bitte", "öffnen.")
    without = Translator(memory, model=ScriptedScorer(), recipe=Recipe(grammar=False))
    assert not hypotheses_for(UNSURE, without)


def test_a_sure_hypothesis_needs_no_neural_model(memory):
    translator = Translator(memory, model=ScriptedScorer(), effort="fast")
    result = translator.translate("You must open the pipe every 2.5 hours.")
    assert result.translation == "Sie müssen das Rohr alle 2,5 Stunden öffnen."
    assert (result.origin, translator.engine.requests) == ("adapted", [])


def test_a_fine_tuned_model_searches_even_where_the_hypothesis_is_sure(memory):
    def beams(effort, is_fine_tuned):
        engine = ScriptedScorer()
        engine.capabilities = engine.capabilities._replace(is_fine_tuned=is_fine_tuned)
        Translator(memory, model=engine, effort=effort).translate(
            "You must open the pipe every 2.5 hours."
        )
        return [request.beam for request in engine.requests[:1]]

    assert beams("normal", False) == beams("fast", True) == []
    assert beams("normal", True) == [4]


@pytest.mark.parametrize(
    ("hypothesis", "similarity", "sure_for"),
    [
        (Hypothesis(("Das Ventil langsam öffnen",), 0.9), 0.7, ["fast", "normal", "best"]),
        (Hypothesis(("Das Ventil langsam öffnen",), 0.2), 0.7, ["fast"]),
        (Hypothesis(("Das Ventil langsam öffnen",), 0.9), 0.3, []),
        (Hypothesis(("Das Ventil", "öffnen"), 0.9), 0.7, []),
        (Hypothesis(("Das Schott langsam öffnen",), 0.9), 0.7, []),  # as older pairs have it
    ],
)
def test_which_hypotheses_are_sure(hypothesis, similarity, sure_for):
    given = "Open the valve slowly", (Example("Open the valve", "Das Ventil öffnen", similarity),)
    assert [
        name
        for name, each in EFFORTS.items()
        if sure_hypothesis(Request(*given, (hypothesis,)), each.settings.sure_posterior)
    ] == sure_for


def test_a_correction_outweighs_the_rest_of_the_memory(memory, t5_small):
    memory.add("Please clean the red pipe.", "Bitte das rote Röhrchen reinigen.")
    for effort in EFFORTS:
        translator = Translator(memory, model=t5_small, effort=effort)
        assert "Röhrchen" in translator.translate("Please clean the red pipe").translation


def test_the_best_effort_takes_what_most_models_say(memory):
    class Disagreeing(ScriptedScorer):
        def translate(self, requests):
            texts = {1: "Bitte das rote Getriebe öffnen.", 4: "Mach das Getriebe doch auf."}
            return [[Output(texts[request.beam])] for request in requests]

    translator = Translator(memory, model=Disagreeing(), effort="best")
    results = translator.translate_all(["Unheard of, all of it", UNSURE])
    assert [each.translation[:4] for each in results] == ["Mach", "Bitt"]
    with pytest.raises(SartorError, match="one of fast, normal, best"):
        Translator(memory, effort="most")


def test_it_is_built_once_and_kept_current(memory, monkeypatch):
    Translator(memory, model=ScriptedScorer()).prepare()
    monkeypatch.setattr(training, "prepare", None)
    memory.add("Please clean the gearbox.", "Bitte das Getriebe reinigen.")
    translator = Translator(memory, model=ScriptedScorer())
    assert "Getriebe" in hypotheses_for("Please open the gearbox gently.", translator)[0].pieces[0]


def test_erased_text_leaves_the_hypotheses_and_the_cache(memory):
    translator, text = Translator(memory, model=ScriptedScorer()), "Please open the vault gently."
    assert "Tresor" in str(hypotheses_for(text, translator))
    assert b"Tresor" in cached_bytes()
    memory.remove(containing="vault")
    assert "Tresor" not in str(hypotheses_for(text, translator))
    assert b"Tresor" not in cached_bytes()


def test_a_grammar_that_was_built_during_a_removal_can_be_erased(memory, monkeypatch):
    prepare = training.prepare
    monkeypatch.setattr(
        training, "prepare", lambda *a, **k: memory.remove("nothing") or prepare(*a, **k)
    )
    Translator(memory, model=ScriptedScorer()).prepare()
    assert b"Tresor" in cached_bytes()
    memory.remove(containing="vault")
    assert b"Tresor" not in cached_bytes()


def test_the_cache_is_private_and_does_not_outlive_its_file(memory, tmp_path):
    copy = Memory(tmp_path / "m.tsv", source="en", target="de")
    Translator(copy, model=ScriptedScorer()).prepare()
    assert b"Tresor" in cached_bytes()
    assert os.name == "nt" or not copy.cache_folder.parent.stat().st_mode & 0o077
    (tmp_path / "m.tsv").unlink()
    assert memory.cache_folder
    assert b"Tresor" not in cached_bytes()


def test_a_server_does_not_wait_for_it(memory):
    translator = Translator(memory, model=ScriptedScorer(), waits_for_grammar=False)
    assert not hypotheses_for(UNSURE, translator)
    eventually(lambda: hypotheses_for(UNSURE, translator))


def test_a_correction_in_all_caps_with_a_new_word_is_learnt(memory):
    translator = Translator(memory, model=ScriptedScorer(), effort="fast")
    translator.prepare()
    memory.add("THE GEARBOX", "DAS GETRIEBE")
    assert "getriebe" in translator.translate("Please clean the gearbox.").translation.lower()
