import os
from pathlib import Path

import numpy as np
import pytest
from grammars import toy_pairs
from scripted import ScriptedScorer

from sartor import Memory, Recipe, SartorError, Translator
from sartor.engines.hiero import training
from sartor.engines.protocol import Depth
from sartor.memory.criteria import Criteria
from sartor.memory.store import Store
from sartor.research.vectors import VectorIndex

RARE = [
    ("Take the strong wind into account.", "Berücksichtigen Sie den starken Wind."),
    (
        "A strong wind blows today, and it will blow tomorrow.",
        "Heute weht ein starker Wind, und morgen auch.",
    ),
    ("The gearbox hums.", "Das Getriebe brummt."),
    ("The gearbox is new.", "Das Getriebe ist neu."),
]
FAR = "Every gearbox must surely stand up to any wind at all"


@pytest.fixture
def memory(tmp_path):
    (tmp_path / "m.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in toy_pairs() + RARE), "utf-8")
    with Memory.create(tmp_path / "m.sartor", source="en", target="de") as memory:
        memory.add_files(tmp_path / "m.tsv")
        yield memory


def request_for(text, memory, recipe, engine=None):
    engine = engine or ScriptedScorer()
    Translator(memory, model=engine, recipe=recipe).translate(text)
    return engine.requests[0]


def sources(request):
    return [example.source for example in request.examples]


@pytest.mark.parametrize(
    ("text", "recipe", "count"),
    [
        ("Please open the big pipe.", "paper", 1),
        ("Is the valve by the old wheel really a thing of beauty?", "paper", 128),
        ("Please open the big pipe.", Recipe("paper", near_pairs=3), 3),
        ("Please open the big pipe.", Recipe("paper", threshold=0.9, far_pairs=7), 7),
    ],
)
def test_the_papers_counts(memory, text, recipe, count):
    request = request_for(text, memory, recipe)
    assert (len(request.examples), request.depth) == (count, Depth.FULL)


def test_vectors_are_computed_once_kept_current_and_erased_with_a_pair(memory):
    recipe, text = Recipe("paper", "embedding", threshold=0), "smuh xobraeg eht"
    assert sources(request_for(text, memory, recipe)) == ["The gearbox hums."]
    engine = ScriptedScorer()
    translator = Translator(memory, model=engine, recipe=recipe)
    assert translator.translate(text).matches[0].source == "The gearbox hums."
    assert set(engine.embedded) == {text}
    memory.add("Hums the gearbox?", "Brummt das Getriebe?")
    assert translator.translate(text).matches[0].source == "Hums the gearbox?"
    assert set(engine.embedded) == {text, "Hums the gearbox?"}

    (cached,) = memory.cache_folder.glob("*.npz")
    assert Path(os.environ["SARTOR_CACHE"], "memories").stat().st_mode & 0o077 == 0
    memory.remove(containing="hums")
    assert not cached.exists()
    assert "ums" not in translator.translate(text).matches[0].source


@pytest.mark.parametrize("stage", ["embedding", "saving"])
def test_an_erasure_meanwhile_leaves_no_vector_cached(memory, monkeypatch, stage):
    monkeypatch.setenv("SARTOR_CACHE", str(cache := memory.paths[0].with_name("cache")))
    engine = ScriptedScorer()
    owner, name = (engine, "embed") if stage == "embedding" else (np, "savez")
    work, removed = getattr(owner, name), []

    def erasing(*arguments, **options):
        # Another process's erasure takes no lock of ours, and may reach the cache only later.
        removed.extend(Store(memory.paths[0]).remove(Criteria(containing="hums")))
        return work(*arguments, **options)

    monkeypatch.setattr(owner, name, erasing)
    VectorIndex(memory, engine, "embedding").nearest("gearbox", 1)
    assert removed
    assert not list(cache.rglob("*.npz"))


def test_algorithm_1_takes_the_likeliest_pair_of_each_phrase_up_to_the_last_word(memory):
    found = sources(
        request_for("Any gearbox can bear wind", memory, Recipe("paper", coverage="phrases"))
    )
    assert {"The gearbox is new.", RARE[1][0]} <= set(found)
    assert not {"The gearbox hums.", RARE[0][0]} & set(found)


def test_common_phrases_are_skipped(memory, monkeypatch):
    recipe = Recipe("paper", coverage="phrases")
    assert any("must" in source for source in sources(request_for(FAR, memory, recipe)))
    monkeypatch.setattr("sartor.engines.hiero.phrases.MAX_COUNT", 10)
    assert not any("must" in source for source in sources(request_for(FAR, memory, recipe)))


def test_a_moses_table_gives_its_two_best_targets(memory, tmp_path):
    table = tmp_path / "phrase-table"
    table.write_text(
        "gearbox ||| brummt ||| 0.5 0.5 0.5 0.5 2.718 ||| 0-0\n\n"
        "gearbox ||| neu ||| 0.1 0.1 0.1 0.9\n"
        "Gearbox ||| Pumpe ||| 1 1 0.5 0.5\n"
        "strong wind ||| starker Wind &#44; ||| 1 1 1 1\n"
    )
    recipe = Recipe("paper", coverage="phrases", phrase_table=table)
    found = sources(request_for("Any gearbox can bear some very strong wind", memory, recipe))
    assert found == [RARE[1][0], RARE[2][0]]
    table.write_text("a ||| b ||| -1.2 0 0 0\n")
    with pytest.raises(SartorError, match=r"line 1: not source \|\|\| target"):
        request_for(FAR, memory, recipe)


def test_rules_prefer_a_pair_that_shows_several_phrases(memory, monkeypatch):
    recipe, text = (
        Recipe(coverage="rules", far_pairs=2),
        "Nobody knows why my gearbox dislikes strong wind",
    )
    assert len(request_for(text, memory, recipe).examples) == 2
    memory.add("Strong wind cools a gearbox.", "Starker Wind kühlt ein Getriebe.")
    monkeypatch.setattr(training, "prepare", None)  # the grammar is cached
    assert sources(request_for(text, memory, recipe))[0] == "Strong wind cools a gearbox."


@pytest.mark.parametrize(
    "options", [{"name": "mine"}, {"threshold": 40}, {"far_pairs": 10**6}, {"phrase_table": "t"}]
)
def test_a_senseless_recipe_is_refused(options):
    with pytest.raises(SartorError):
        Recipe(**options)


def test_the_papers_recipe_and_measures_on_a_real_model(t5_small):
    memory = Memory(source="en", target="de")
    memory.add("Please check the seal.", "Bitte die Dichtung kontrollieren.")
    memory.add("It rains a lot in autumn.", "Im Herbst regnet es viel.")
    general, text = (
        Translator(source="en", target="de", model=t5_small),
        "Please check the old seal.",
    )
    before = general.translate(text).translation
    for measure in ("embedding", "encoder"):
        result = Translator(memory, model=t5_small, recipe=Recipe("paper", measure)).translate(text)
        assert result.matches[0].source == "Please check the seal."
        assert result.translation != before
    assert general.translate(text).translation == before
