"""A trained model says nothing that was erased, belongs to another client, or came before it."""

import pytest
from grammars import toy_pairs
from serving import EN_DE, serving, translated

from sartor import Memory, SartorError, Training, Translator, train_hiero, train_tuned
from sartor.pipeline.result_cache import ResultCache

PAIRS = toy_pairs()[:30]
# Its matches are all about valves, so they stay the same when the gate goes.
TEXT = "Please open the new valve gate."
QUICK = {"precision": "float32", "device": "cpu"}


@pytest.fixture
def store(tmp_path):
    with Memory.create(tmp_path / "s.sartor", **EN_DE) as memory:
        for pair in PAIRS:
            memory.add(*pair, origin="acme")
        memory.add("tonight", "nachts", origin="globex")
        memory.add("gate", "Portal", origin="globex")
    return tmp_path / "s.sartor"


@pytest.fixture
def grammar(store, tmp_path):
    train_hiero(Memory(store), tmp_path / "model")
    return tmp_path / "model"


def unadapted(client, text=TEXT):
    given = {"text": text, "translation": "", **EN_DE}
    return client.post("/api/compare", json=given).json()["translation"]


@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_server_follows_corrections_and_erasures(store, grammar, is_renamed):
    store = store.rename(store.with_name("new.sartor")) if is_renamed else store
    with serving(store, engine=grammar) as client:
        assert "Portal" in translated(client, TEXT)
        assert "Portal" in unadapted(client)
        assert "nachts" in unadapted(client, "Please open the valve tonight.")
        Memory(store).remove(containing="tonight")
        assert "nachts" not in unadapted(client, "Please open the valve tonight.")
        correction = {"text": "gate", "translation": "Gatter", **EN_DE}
        client.post("/api/memory/pairs", json=correction | {"replaces": "Portal"})
        assert "Gatter" in translated(client, TEXT)
        assert "Portal" not in unadapted(client)
        client.post("/api/memory/remove", json=correction)
        assert "gate" in translated(client, TEXT)


def test_a_renamed_store_is_known_beside_a_file(store, grammar):
    store = store.rename(store.with_name("new.sartor"))
    (file := store.with_name("more.tsv")).write_text("en\tde\nYes\tJa\n")
    Memory(store).remove(containing="tonight")
    translator = Translator(Memory(store, file), model=grammar)
    assert "nachts" not in translator.translate("Please open the valve tonight.").translation


@pytest.mark.parametrize("adapt", [True, False])
@pytest.mark.parametrize("change", ["none", "rename", "erase and rename"])
def test_a_grammar_is_held_to_the_origin(store, grammar, change, adapt):
    if "erase" in change:
        Memory(store, origins=["globex"]).remove()
    store = store.rename(store.with_name("new.sartor")) if "rename" in change else store
    translator = Translator(Memory(store, origins=["acme"]), model=grammar, adapt=adapt)
    for each in (translator, translator.with_memory(None)):
        assert "gate" in each.translate(TEXT).translation


def test_a_grammar_of_other_origins_is_refused_and_an_unrelated_one_is_not(
    store, grammar, tmp_path
):
    Memory(store).add("Yes", "Ja", origin="initech")
    with pytest.raises(SartorError, match="other origins only"):
        Translator(Memory(store, origins=["initech"]), model=grammar).translate(TEXT)
    with Memory.create(tmp_path / "other.sartor", **EN_DE) as other:
        other.add("Yes", "Ja", origin="initech")
    unrelated = Memory(tmp_path / "other.sartor", origins=["initech"])
    assert "Portal" in Translator(unrelated, model=grammar).translate(TEXT).translation


def test_a_network_of_a_shared_store_is_refused(store, tiny_models, tmp_path):
    how, acme = Training(epochs=1, **QUICK), Memory(store, origins=["acme"])
    for memory, name in ((Memory(store), "shared"), (acme, "own")):
        train_tuned(memory, tmp_path / name, model=tiny_models["t5"][0], training=how)
    with pytest.raises(SartorError, match="other origins too"):
        Translator(acme, model=tmp_path / "shared", adapt=False)
    with pytest.raises(SartorError, match="other origins too"):
        train_tuned(acme, tmp_path / "next", model=tmp_path / "shared", training=how)
    acme.remove(PAIRS[0][0])
    assert Translator(acme, model=tmp_path / "own", **QUICK).translate(TEXT).origin == "adapted"


def test_a_job_resumes_only_with_the_grammar_that_began_it(store, grammar, tmp_path):
    def run():
        with (tmp_path / "results").open("a+b") as stream:
            (result,) = Translator(model=grammar).translate_all([TEXT], ResultCache(stream))
        return result.translation, (tmp_path / "results").read_text("utf-8").count("[")

    first = run()
    assert ("Portal" in first[0], run()) == (True, first)
    Memory(store, origins=["globex"]).remove()
    train_hiero(Memory(store), grammar)
    assert "Portal" not in run()[0]


def test_a_retrained_network_has_another_fingerprint(store, tiny_models, tmp_path):
    fingerprints = []
    for seed in (0, 1):
        how = Training(epochs=1, seed=seed, **QUICK)
        train_tuned(Memory(store), tmp_path / "model", model=tiny_models["t5"][0], training=how)
        fingerprints += [
            Translator(model=tmp_path / "model", **QUICK).engine.fingerprint for _ in "ab"
        ]
    assert fingerprints[0] == fingerprints[1] != fingerprints[2] == fingerprints[3]
