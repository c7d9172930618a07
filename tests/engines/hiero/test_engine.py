import json
import logging
import re
import shutil
from pathlib import Path

import pytest
from grammars import toy_pairs

from sartor import Memory, SartorError, Translator, train_hiero
from sartor.engines.hiero import training
from sartor.engines.hiero.model import DEFAULT_WEIGHTS
from sartor.engines.hiero.rules.filters import Filter
from sartor.evaluation.evaluate import evaluate
from sartor.text.inline.masking import Pair

PAIRS = toy_pairs(without="red pipe")


def memory_of(pairs, folder, source="en", target="de"):
    (folder / "pairs.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in pairs), encoding="utf-8")
    return Memory(folder / "pairs.tsv", source=source, target=target)


def weights_of(folder):
    return json.loads((folder / "sartor.json").read_text())["settings"]["weights"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hiero")
    train_hiero(memory_of(PAIRS, folder), folder / "model")
    return folder / "model"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Please clean the red pipe.", "Bitte das rote Rohr reinigen."),
        (
            "You must open the pipe every 1,500 hours.",
            "Sie müssen das Rohr alle 1.500 Stunden öffnen.",
        ),
        ('The red pipe "{name}" is ready.', "Das rote Rohr „{name}“ ist bereit."),
        ("Could not open the red pipe: %m", "Konnte das rote Rohr nicht öffnen: %m"),
        ("Please open the <b>red</b> pipe.", "Bitte das <b>rote</b> Rohr öffnen."),
        ("Please open the red iPhone.", "Bitte das rote iPhone öffnen."),
        ("Please open the red ￭ pipe.", "Bitte das rote ￭ Rohr öffnen."),
        ("Couldn't open the red pipe: %s", "Konnte das rote Rohr nicht öffnen: %s"),
        ("Please open the red e-mail.", "Bitte das rote e-mail öffnen."),
        ("Please open the RED pipe.", "Bitte das RED Rohr öffnen."),
        ("You must open the pipe every -5 hours.", "Sie müssen das Rohr alle -5 Stunden öffnen."),
        (
            "You must open the pipe every ２．５ hours.",
            "Sie müssen das Rohr alle 2,5 Stunden öffnen.",
        ),
        ("PLEASE OPEN THE RED PIPE.", "BITTE DAS ROTE ROHR ÖFFNEN."),
        (
            "Please open the red pipe. Please check the red pipe.",
            "Bitte das rote Rohr öffnen. Bitte das rote Rohr prüfen.",
        ),
    ],
)
def test_raw_text_in_and_out(model, source, expected):
    result = Translator(model=model).translate(source)
    assert (result.translation, result.warnings) == (expected, [])


def test_an_unknown_word_is_copied_and_flagged(model):
    result = Translator(model=model).translate("Please open the red hatch.")
    assert result.translation == "Bitte das rote hatch öffnen."
    assert result.warnings == ["“hatch” is new to the model, and left as it is"]
    assert Translator(model=model).translate("Saved").warnings


def test_a_pair_counts_from_when_it_is_added_until_it_is_removed(model, tmp_path):
    memory = memory_of(PAIRS, tmp_path)
    translator, text = Translator(memory, model=model), "Could not clean the window: %s"
    assert "window" in translator.translate(text).translation
    memory.add("Please open the old window.", "Bitte das alte Fenster öffnen.")
    assert translator.translate(text).translation == "Konnte das Fenster nicht reinigen: %s"
    for other in (
        Translator(memory, model=model, adapt=False),
        Translator(source="en", target="de", model=translator.engine),
    ):
        assert "Fenster" not in other.translate(text).translation
    memory.remove(containing="window")
    assert "Fenster" not in translator.translate(text).translation


def test_a_correction_outweighs_the_older_pairs_in_sentences_like_it(model, tmp_path):
    memory = memory_of(PAIRS, tmp_path)
    memory.add(
        "Please open the red pipe with the wheel.", "Bitte das rote Rohr mit dem Handrad öffnen."
    )
    result = Translator(memory, model=model).translate("Please clean the red pipe with the wheel.")
    assert result.translation == "Bitte das rote Rohr mit dem Handrad reinigen."


def test_a_glossary_term_is_used(model, tmp_path):
    (tmp_path / "terms.csv").write_text("en,de\npipe,Fallrohr\n")
    translator = Translator(model=model, glossary=tmp_path / "terms.csv")
    result = translator.translate("Please clean the red pipe.")
    assert (result.translation, result.warnings) == ("Bitte das rote Fallrohr reinigen.", [])


def test_a_line_of_500_words(model):
    result = Translator(model=model).translate("the red pipe " * 167)
    assert result.translation.count("Rohr") == 167


def test_chinese_on_either_side(tmp_path):
    verbs, nouns = (
        {"Open": "打开", "Save": "保存", "Delete": "删除"},
        {"file": "文件", "table": "表格", "image": "图像"},
    )
    pairs = [
        (f"{verb} the {name}{noun}.", f"{verbs[verb]}{name and ' '}{name}{nouns[noun]}。")
        for verb in verbs
        for noun in nouns
        for name in ("", "PDF ", "XML ", "CSV ")
    ]
    (english, chinese), pairs = pairs[1], pairs[:1] + pairs[2:]
    assert chinese == "打开 PDF 文件。"
    train_hiero(memory := memory_of(pairs, tmp_path, "en", "zh"), tmp_path / "to")
    train_hiero(memory.between("zh", "en"), tmp_path / "from")
    assert Translator(model=tmp_path / "to").translate(english).translation == chinese
    assert Translator(model=tmp_path / "from").translate(chinese).translation == english


def test_one_pair_is_enough_and_none_is_not(tmp_path):
    with pytest.raises(SartorError, match="no pairs to learn from"):
        train_hiero(Memory(source="en", target="de"), tmp_path / "model")
    assert not list(tmp_path.iterdir())
    train_hiero(memory_of([("Yes", "Ja")], tmp_path), tmp_path / "model")
    assert Translator(model=tmp_path / "model").translate("Yes, 7").translation == "Ja, 7"
    assert weights_of(tmp_path / "model") == DEFAULT_WEIGHTS


def test_tuning_repeats_with_its_seed_and_never_sees_its_own_sentences(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "MIN_TUNING_PAIRS", 10)
    varied = [(s, t.replace("Bitte", "Nun") if n % 3 else t) for n, (s, t) in enumerate(PAIRS)]
    memory = memory_of(varied, tmp_path)
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train_hiero(memory, tmp_path / name, seed=seed)
    assert weights_of(tmp_path / "a") == weights_of(tmp_path / "b") != weights_of(tmp_path / "c")

    pairs = [Pair(*pair) for pair in PAIRS]
    for dev in (None, [Pair(source.upper(), target) for source, target in pairs[:20]]):
        untuned = training.prepare(pairs, dev, (), seed=0)
        assert len(untuned.model.corpus.bitext.source.lengths) == len(pairs) - len(untuned.dev)
        whole = untuned.completed(untuned.model.weights, untuned.model.filter)
        assert len(whole.corpus.bitext.source.lengths) == len(pairs)


def test_monolingual_text_decides_between_equal_rules(tmp_path):
    memory = memory_of([("big", "große"), ("big", "weite"), ("door", "Tür")], tmp_path)
    for phrase in ("große Tür", "weite Tür"):
        train_hiero(memory, tmp_path / "model", monolingual=[f"{phrase}\n", f"die {phrase}"] * 3)
        assert Translator(model=tmp_path / "model").translate("big door").translation == phrase


def test_it_is_never_scored_on_what_it_was_trained_on(model):
    translator, seen = Translator(model=model), [Pair(*pair) for pair in PAIRS[:5]]
    with pytest.raises(SartorError, match="trained on all of these"):
        evaluate(translator, seen)
    new = Pair("Please clean the red pipe.", "Bitte das rote Rohr reinigen.")
    assert evaluate(translator, [*seen, new]).sentences == 1


def test_other_languages_are_refused(model):
    with pytest.raises(SartorError, match="translates en to de, not en to fr"):
        Translator(model=model, target="fr").translate("Please open it.")


def test_the_folder_is_private_and_replaces_nothing_but_a_model(model, tmp_path):
    assert model.stat().st_mode & 0o077 == 0
    folder = shutil.copytree(model, tmp_path / "model")
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(SartorError, match=r"holds notes\.txt"):
        train_hiero(memory_of(PAIRS[:3], tmp_path), folder)
    assert (folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("model.npz", lambda data: data[:-99], "is damaged"),
        ("model.npz", lambda data: data[:900] + b"\xff" * 4 + data[904:], "is damaged"),
        ("sartor.json", lambda data: data[:-9], "damaged"),
        ("sartor.json", lambda data: data.replace(b'"format": 1', b'"format": 2'), "newer Sartor"),
        ("sartor.json", lambda data: data.replace(b'"span": ', b'"span": 9'), "may span"),
    ],
)
def test_a_damaged_model_is_named(model, tmp_path, name, change, message):
    folder = shutil.copytree(model, tmp_path / "model")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(SartorError, match=message):
        Translator(model=folder).translate("Please open it.")


def test_format_1_still_opens():
    """The folder was trained on the first 20 toy pairs, and is never to be written again."""
    translator = Translator(model=Path(__file__).parent / "format-1")
    assert translator.translate(PAIRS[0][0]).translation == PAIRS[0][1]


def test_training_prunes_unless_it_is_given_a_filter(tmp_path, monkeypatch, caplog):
    """German verbs go last here, which takes rules with gaps."""
    monkeypatch.setattr(training, "MIN_TUNING_PAIRS", 10)
    monkeypatch.setattr(training, "log", logging.getLogger("test"))
    memory = memory_of(toy_pairs(), tmp_path)
    dev = [pair for pair in toy_pairs() if "check the valve" in pair[0] or "the red" in pair[0]]
    with caplog.at_level(logging.INFO):
        train_hiero(memory, tmp_path / "pruned", dev=dev)
    assert 10 < int(re.search(r"Keeping (\d+)% of the rules", caplog.text)[1]) < 50
    train_hiero(memory, tmp_path / "all", dev=dev, rules=Filter())
    pruned, whole = (Translator(model=tmp_path / name) for name in ("pruned", "all"))
    assert pruned.engine.trained.pruning is not None
    assert whole.engine.trained.pruning is None
    assert weights_of(tmp_path / "pruned") == weights_of(tmp_path / "all")
    result = pruned.translate("You must check the red pipe every 5 hours.")
    assert result.translation == "Sie müssen das rote Rohr alle 5 Stunden prüfen."


def test_what_is_erased_from_its_own_store_is_not_used(tmp_path):
    with Memory.create(tmp_path / "m.sartor", source="en", target="de") as memory:
        for pair in [*PAIRS[:30], ("Please open the old gate.", "Bitte das alte Tor öffnen.")]:
            memory.add(*pair)
        train_hiero(memory, tmp_path / "model")
        memory.remove(containing="gate")
    for path, word in ((None, "Tor"), (tmp_path / "m.sartor", "gate")):
        result = Translator(path, model=tmp_path / "model").translate("Please open the new gate.")
        assert result.translation == f"Bitte das neue {word} öffnen."


def test_copied_words_make_no_compound_of_their_own(tmp_path):
    names = ["Foo Bar", "Qux Zip", "Ace Bix", "Cud Dop"]
    pairs = [(f"Use {name} mode", f"Nimm {name.replace(' ', '-')}-Modus") for name in names]
    train_hiero(memory_of(pairs, tmp_path), tmp_path / "model")
    results = Translator(model=tmp_path / "model").translate_all(
        ["Use Ann Lee", "Use Ann Lee mode"]
    )
    assert list(map(str, results)) == ["Nimm Ann Lee", "Nimm Ann-Lee-Modus"]
