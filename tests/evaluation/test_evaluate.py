import json

import pytest
import sacrebleu
from scripted import pseudo_translator

from sartor import Memory, SartorError, Translator
from sartor.cli.main import main
from sartor.evaluation.evaluate import evaluate, hold_out
from sartor.evaluation.online import one_shot_recall
from sartor.evaluation.report import as_text
from sartor.text.inline.masking import Pair

THINGS = {"door": "Tür", "pump": "Pumpe", "lamp": "Lampe", "box": "Kiste", "bottle": "Flasche"}
PAIRS = [
    Pair(f"Please check the {thing} in room {n}.", f"{name} in Saal {n} bitte gut prüfen.")
    for thing, name in THINGS.items()
    for n in range(8)
]


def test_scores_are_sacrebleus_and_bands_share_out_the_sentences(t5_small):
    memory = Memory(source="en", target="de")
    for pair in PAIRS[::2]:
        memory.add(*pair)
    translator, test = (
        Translator(memory, model=t5_small),
        [*PAIRS[1:20:2], PAIRS[0], Pair("Hello", "Hallo")],
    )
    result = evaluate(translator, test)

    adapted = [str(each) for each in translator.translate_all(pair.source for pair in test)]
    assert (
        result.scores["adapted"].bleu
        == sacrebleu.corpus_bleu(adapted, [[pair.target for pair in test]]).score
    )
    assert result.scores["adapted"].bleu > result.scores["unadapted"].bleu + 30
    assert result.p_values["unadapted"] < 0.05
    assert [band.sentences for band in result.bands] == [1, 0, 0, 0, 11]
    assert "BLEU|nrefs:1|case:mixed|eff:no|tok:13a" in as_text(result)


def test_with_no_test_set_a_sample_of_the_memory_is_held_out(tmp_path, capsys):
    (tmp_path / "m.tsv").write_text(
        "en\tde\n" + "".join(f"{s}\t{t}\n{s.upper()}\t{t}\n" for s, t in PAIRS), encoding="utf-8"
    )
    assert (
        main(
            [
                "evaluate",
                "-m",
                str(tmp_path / "m.tsv"),
                "--model",
                "google-t5/t5-small",
                "--json",
                "-n",
                "4",
            ]
        )
        == 0
    )
    result = json.loads(capsys.readouterr().out)
    assert result["sentences"] == 4
    assert result["scores"]["copied"]["chrf"] < 99


def test_a_tiny_memory_cannot_be_evaluated_on_itself():
    with pytest.raises(SartorError, match="too small"):
        hold_out(Memory(source="en", target="de"), 200)


def test_online_learns_each_reference_after_its_sentence_and_keeps_none():
    translator = pseudo_translator(PAIRS[0])
    result = evaluate(translator, [PAIRS[-1]] * 2, online=True)
    first = translator.translate(PAIRS[-1].source).translation
    expected = sacrebleu.corpus_bleu([first, PAIRS[-1].target], [[PAIRS[-1].target] * 2])
    assert result.scores["online"].bleu == expected.score > result.scores["adapted"].bleu
    assert len(translator.memory) == 1
    assert "online against adapted: +" in as_text(result)


def test_recall_counts_a_missed_word_at_its_next_use_only():
    references = ["alte Kolonne", "neue Kolonne", "neue alte Kolonne", "eine Tafel", "zwei Tafel"]
    online = ["alte Spalte", "junge Kolonne", "junge alte Spalte", "eine Tafel", "zwei Tische"]
    recall = one_shot_recall(references, {"online": online, "adapted": ["neue"] * 5})
    assert (recall.words, recall.right) == (2, {"online": 1, "adapted": 1})
