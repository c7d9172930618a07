"""Completion and alternatives."""

import random
from collections import Counter
from itertools import combinations

import pytest
from grammars import toy_pairs
from rapidfuzz.distance import Levenshtein
from scripted import pseudo_translator
from serving import EN_DE, serving
from terms import CORRECTION, store_in

from sartor import Glossary, Memory, SartorError, Translator, train_hiero
from sartor.engines.neural import engine as neural
from sartor.pipeline import completion
from sartor.text.inline.codes import find_codes

SOURCE = "You must check the new column first."
TAGGED = "Press <b>Stop</b> to save %s. Then open {name}."


@pytest.fixture
def translator(t5_small, tmp_path):
    return Translator(store_in(tmp_path), model=t5_small)


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("", "Sie müssen zuerst die neue Spalte prüfen."),
        ("Zuerst m", "Zuerst müssen Sie die neue Spalte prüfen."),
        (
            "Sie müssen die neue Spalte zuerst überp",
            "Sie müssen die neue Spalte zuerst überprüfen.",
        ),
        ("Sie sollten ", "Sie sollten zuerst die neue Spalte prüfen."),
    ],
)
def test_what_is_typed_is_continued(translator, prefix, expected):
    assert translator.complete(SOURCE, prefix).translation == expected


def test_terms_are_kept_unless_another_word_is_being_typed(translator):
    translator.memory.add(*CORRECTION)
    assert "das neue Feld" in translator.complete(SOURCE, "Zuerst müssen Sie ").translation
    assert "Feld " in translator.complete(SOURCE, "Man muss das neue Fe").translation
    assert "Spalte" in translator.complete(SOURCE, "Man muss die neue Sp").translation


@pytest.mark.parametrize(
    "prefix",
    ["Klicken Sie auf <", "Um %", "<b>Halt", "Speichern Sie ", "<b>Stopp</b> sichert %s. Öf", "§ "],
)
def test_each_code_comes_once(t5_small, prefix):
    result = Translator(**EN_DE, model=t5_small).complete(TAGGED, prefix).translation
    assert result.startswith(prefix)
    assert Counter(c.text for c in find_codes(result)) == Counter(
        c.text for c in find_codes(TAGGED)
    )


def test_any_prefix_is_kept_and_no_code_is_lost():
    translator, generator = pseudo_translator(), random.Random(0)
    parts = [*"aZ .,\n%<„", "Pressö ", "<b>", "%s", "{name}", "saveö", "打"]
    for _ in range(300):
        prefix = "".join(generator.sample(parts, generator.randint(1, 6)))
        result = translator.complete(TAGGED, prefix).translation
        assert result.startswith(prefix)
        for code in ("<b>", "</b>", "%s", "{name}"):
            assert result.count(code) == max(1, prefix.count(code)), (prefix, result)


def test_the_adapted_model_is_kept_until_the_memory_changes(translator, monkeypatch):
    adapted, adapt = [], neural.adapt_stepwise

    def counting(network, sets, *others):
        adapted.extend(sets)
        return adapt(network, sets, *others)

    monkeypatch.setattr(neural, "adapt_stepwise", counting)
    monkeypatch.setattr(completion, "SESSIONS", 1)
    counts = []
    for change in (
        lambda: None,
        lambda: None,
        lambda: translator.memory.add("Yes", "Ja"),
        lambda: translator.memory.remove("Yes"),
        lambda: translator.complete("Could not open the file.", ""),
    ):
        change()
        adapted.clear()
        translator.complete(SOURCE, ["Zuerst ", "Bitte "][len(counts) % 2])
        counts.append(len(adapted))
    assert counts == [1, 0, 1, 1, 1]


def test_alternatives_really_differ_and_have_the_terms(t5_small):
    translator = Translator(**EN_DE, model=t5_small, glossary=Glossary([("file", "Akte")]))
    source = "Before you leave, please make sure that the file is saved."
    texts = [str(each) for each in (translator.translate(source), *translator.alternatives(source))]
    assert len(texts) > 2
    assert all("Akte" in text for text in texts)
    assert all(Levenshtein.distance(a.split(), b.split()) > 1 for a, b in combinations(texts, 2))


def test_other_words_for_one_place(t5_small):
    translator = Translator(**EN_DE, model=t5_small)
    found = dict(translator.alternatives_at("The car is new.", "Das Auto ist neu.", 5))
    assert found["Fahrzeug"] == "Das Fahrzeug ist neu."
    assert "Auto" not in found
    with pytest.raises(SartorError, match="no word at 99"):
        translator.alternatives_at("The car is new.", "Das Auto ist neu.", 99)


def test_the_hiero_engine_completes(tmp_path):
    (tmp_path / "m.tsv").write_text(
        "".join(f"{s}\t{t}\n" for s, t in toy_pairs("red pipe")), "utf-8"
    )
    train_hiero(Memory(tmp_path / "m.tsv", **EN_DE), tmp_path / "model")
    translator = Translator(model=tmp_path / "model")
    for prefix, rest in [
        ("Jetzt das ro", "te Rohr öffnen."),
        ("Bitte jenes rote ", "Rohr öffnen."),
    ]:
        assert translator.complete("Please open the red pipe.", prefix).translation == prefix + rest


def test_the_server_completes_and_gives_alternatives(translator):
    with serving(translator.memory.paths[0], engine=translator.engine) as client:

        def post(path, **given):
            return client.post(path, json=EN_DE | {"segment": SOURCE} | given).json()

        assert post("/api/complete", prefix="Zuerst m")["translation"].startswith("Zuerst müssen")
        others = [each["translation"] for each in post("/api/alternatives", count=2)]
        assert others and post("/translate", q=SOURCE, alternatives=2)["alternatives"] == others
        words = post("/api/alternatives/words", translation="Sie müssen das.", place=4)
        assert (
            all(each["translation"].startswith(f"Sie {each['word']}") for each in words) and words
        )
