"""What becomes of a memory's bad pairs when it translates."""

import pytest
from grammars import toy_pairs
from scripted import ScriptedScorer

from sartor import Memory, Translator, training
from sartor.engines import memory_grammar

MISALIGNED = "Please open the big valve.", "Das alte Lager ist bereit."
FRENCH = "Clean the filter every week.", "Nettoyez le filtre chaque semaine."


@pytest.fixture
def translator_of(tmp_path, monkeypatch):
    monkeypatch.setattr(memory_grammar, "MIN_PAIRS", 100)

    def make(*pairs):
        (tmp_path / "m.tsv").write_text(
            "en\tde\n" + "".join(f"{s}\t{t}\n" for s, t in pairs), "utf-8"
        )
        return Translator(Memory(tmp_path / "m.tsv"), model=ScriptedScorer())

    return make


def learnt(translator, text):
    translator.translate(text)
    requests = [each for each in translator.engine.requests if each.text == text]
    return [example.target for request in requests for example in request.examples]


@pytest.mark.parametrize(
    ("pairs", "text"),
    [
        ([MISALIGNED, *toy_pairs()], "Please open the big valve now."),
        ([FRENCH, ("Clean the pump.", "Pumpe reinigen.")], "Clean the filter every month."),
    ],
)
def test_the_next_sound_pair_teaches_in_its_place(translator_of, pairs, text):
    targets = learnt(translator_of(*pairs), text)
    assert targets
    assert pairs[0][1] not in targets


@pytest.mark.parametrize(
    ("pairs", "warning"),
    [
        ([MISALIGNED, *toy_pairs()], "the stored translation may belong to another source"),
        ([FRENCH], "the stored translation is in another language"),
        ([("Wait 5 minutes.", "10 Minuten warten.")], "the number 5 is missing"),
        ([("Do not open it.", "Öffnen.")], "a negation may be lost"),
    ],
)
def test_as_an_exact_match_it_has_a_warning(translator_of, pairs, warning):
    result = translator_of(*pairs).translate(pairs[0][0])
    assert (result.translation, result.origin, result.warnings[0]) == (
        pairs[0][1],
        "memory",
        warning,
    )
    assert result.confidence < 0.7


def test_a_sound_exact_match_wins_over_a_later_bad_one(translator_of):
    sound = FRENCH[0], "Filter jede Woche reinigen."
    result = translator_of(sound, FRENCH).translate(FRENCH[0])
    assert (result.translation, result.warnings) == (sound[1], [])


def test_a_correction_teaches_however_free_it_is(translator_of):
    translator = translator_of(*toy_pairs())
    translator.prepare()
    translator.memory.add(*MISALIGNED)
    assert not translator.translate(MISALIGNED[0]).warnings
    assert MISALIGNED[1] in learnt(translator, "Please open the big valve now.")


def test_no_network_is_trained_on_it(translator_of):
    memory = translator_of(MISALIGNED, FRENCH, *toy_pairs()).memory
    assert training._split(memory, [], 0, training.NONE_SEEN).pairs == toy_pairs()
