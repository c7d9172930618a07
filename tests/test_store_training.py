"""A store's own model is used while all that it has learnt is in scope, and no longer."""

import logging
import shutil
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from grammars import toy_pairs
from serving import EN_DE

from sartor import Memory, Recipe, SartorError, Training, Translator, train_store
from sartor.cli.main import main
from sartor.engines import store_model
from sartor.engines.model_folder import read_seen
from sartor.engines.neural.training import loop, tuned
from sartor.evaluation.evaluate import hold_out
from sartor.formats.corpora.readers import visible_files
from sartor.memory.splitting import fingerprints_of, unseen
from sartor.pipeline.translate import translate
from sartor.text.inline.masking import Pair

PAIRS = [Pair(*pair) for pair in toy_pairs()[::3]]
ACME, GLOBEX, LATER = PAIRS[:40], PAIRS[40:44], PAIRS[44:54]
QUICK = {"precision": "float32", "device": "cpu"}


def add(path, pairs, origin):
    with Memory.create(path, **EN_DE) as memory:
        memory.learn([(*pair, "") for pair in pairs], [], origin=origin)


def train(memory, watch=lambda share: None, **options):
    return train_store(memory, training=Training(epochs=1, watch=watch, **QUICK), **options)


def interrupt(share):
    if share:
        raise KeyboardInterrupt


def model_of(memory, **options):
    return Translator(memory, **QUICK, **options).trained_model


def learnt_by(folder, pairs=ACME):
    return [pair for pair in pairs if not unseen([pair], read_seen(folder))]


def large_files(store):
    return [path for path in store.parent.rglob("*") if path.name.startswith("model")]


@pytest.fixture(scope="module")
def base(tiny_models):
    return tiny_models["marian"][0]


@pytest.fixture(scope="module")
def trained(tmp_path_factory, base):
    store = tmp_path_factory.mktemp("trained") / "s.sartor"
    add(store, ACME, "acme")
    add(store, GLOBEX, "globex")
    assert train(Memory(store), model=base)
    return store


@pytest.fixture
def store(trained, tmp_path):
    """A copy of it, with its model."""
    return shutil.copytree(trained.parent, tmp_path / "copy") / trained.name


@pytest.fixture
def said(caplog, monkeypatch):
    log = logging.getLogger("sartor")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)
    caplog.set_level(logging.INFO, "sartor")
    return caplog


def test_it_is_used_with_no_option_but_not_where_a_general_model_is_meant(
    store, base, tiny_models, said
):
    translator = Translator(store, **QUICK)
    assert translator.engine.folder == translator.trained_model == model_of(store, model=base)
    assert f"Using the model {base}, trained on 42 pairs of {store}" in said.text
    assert translator.with_memory(None).engine.folder == base
    assert model_of(store, recipe=Recipe(grammar=False))
    others = {"adapt": False, "uses_trained": False, "recipe": "paper", "source": "de"}
    for name, value in (others | {"model": tiny_models["t5"][0]}).items():
        assert model_of(store, **{name: value}) is None
    assert translator.trained_model.parent.stat().st_mode & 0o077 == 0


def test_each_origin_has_a_model_that_knows_no_other(store, base, said):
    shared, acme = model_of(store), Memory(store, origins=["acme"])
    assert model_of(acme) is None
    assert "has learnt other origins; run `sartor train -m" in said.text
    assert train(acme, model=base)
    own = model_of(acme)
    assert (learnt_by(own, GLOBEX), model_of(store)) == ([], shared)
    Memory(store, origins=["globex"]).remove()
    assert (shared.exists(), model_of(acme)) == (False, own)


def test_a_living_translator_follows_erasure_and_training(store, base, said):
    translator = Translator(store, model=base, **QUICK)
    folder = translator.engine.folder
    Memory(store).remove(unseen(ACME + GLOBEX, read_seen(folder))[0].source)
    assert translator.engine.folder == folder
    Memory(store).remove(learnt_by(folder)[0].source)
    assert not large_files(store)
    assert [translator.engine.folder for _ in "ab"] == [base, base]
    assert said.text.count("erased, and is deleted; run `sartor train -m") == 1
    assert train(Memory(store))  # from the same pretrained model
    assert translator.engine.folder == model_of(store) != base


def test_work_that_an_erasure_overtakes_is_done_again(store, base, monkeypatch):
    translator, used = Translator(store, model=base, **QUICK), []
    folder = translator.trained_model

    def erasing(segment, route, cache):
        used.append(route.engine.folder)
        if len(used) == 1:
            Memory(store).remove(learnt_by(folder)[0].source)
        return (yield from translate(segment._replace(text=""), route, cache))

    monkeypatch.setattr("sartor.translator.translate", erasing)
    translator.translate("Open it.")
    assert used == [folder, base]


@pytest.mark.parametrize("erased", [None, "old", "new"])
def test_a_correction_costs_no_model_until_either_text_is_erased(store, erased):
    memory = Memory(store)
    memory.add("Old", "Alt")
    memory.correct(memory.occurrences("Old", "Alt")[0], "Älter")
    assert not memory.superseded()  # as no model has learnt it
    folder = model_of(store)
    source, target = learnt_by(folder)[0]
    for old, new in ((target, "Zwischenwort"), ("Zwischenwort", "Neuwort")):
        memory.correct(memory.occurrences(source, old)[0], new)
    assert model_of(store) == folder
    memory.remove(containing={None: "unrelated", "old": target, "new": "Neuwort"}[erased])
    assert model_of(store) == (None if erased else folder)
    traces = [p for p in store.parent.rglob("*.sartor") if target.encode() in p.read_bytes()]
    assert bool(traces) == bool(large_files(store)) == (not erased)


def test_another_store_in_its_place_does_not_get_the_model(store):
    store.rename(store.with_name("moved.sartor"))
    add(store, ACME[:5], "acme")
    assert (model_of(store), large_files(store)) == (None, [])


def test_its_files_are_not_taken_for_documents_or_pairs(store):
    assert visible_files(store.parent) == [store]


def test_going_on_takes_the_new_pairs_and_a_few_old_ones(store, said):
    memory, first = Memory(store), model_of(store)
    seen = read_seen(first)
    assert not train(memory)
    assert "Nothing is new" in said.text
    add(store, LATER, "acme")
    corrected, added_to = learnt_by(first)[:2]  # these are left to adaptation
    memory.correct(memory.occurrences(*corrected)[0], "Ein anderer Satz.")
    memory.add(added_to.source, "Noch ein Satz.")
    assert train(memory)
    assert "Training on 15 pairs, with 2 held out" in said.text
    assert set(read_seen(model_of(store))) == {*seen, *fingerprints_of(LATER)}
    assert not first.exists()


def test_a_run_that_gains_nothing_is_not_kept(store, monkeypatch, said):
    monkeypatch.setattr(tuned, "RATE", 0)
    first, files = model_of(store), large_files(store)
    add(store, LATER, "acme")
    assert not train(Memory(store))
    assert (model_of(store), large_files(store)) == (first, files)
    assert not train(Memory(store))
    assert "Nothing is new" in said.text


def test_a_stopped_run_resumes_though_pairs_were_added(store, said):
    with pytest.raises(KeyboardInterrupt):
        train(Memory(store), interrupt, redo=True)
    add(store, LATER, "acme")
    shares = []
    assert train(Memory(store), shares.append, redo=True)
    assert shares[0] > 0
    assert "did not get to: 10;" in said.text
    assert not learnt_by(model_of(store), LATER)


@pytest.mark.parametrize("is_running", [False, True])
def test_an_erasure_takes_an_unfinished_run_with_it(store, is_running):
    add(store, LATER, "acme")
    first, files, steps = model_of(store), large_files(store), count()

    def watch(share):
        if not next(steps):
            with pytest.raises(SartorError, match="being trained already"):
                train(Memory(store))
        if not is_running:
            raise KeyboardInterrupt
        Memory(store).remove(LATER[0].source)

    with pytest.raises(SartorError if is_running else KeyboardInterrupt, match=r"erased|^$"):
        train(Memory(store), watch)
    assert (large_files(store) == files) == is_running
    Memory(store).remove(LATER[0].source)
    assert (model_of(store), large_files(store)) == (first, files)


def test_held_out_pairs_are_new_to_the_model_that_is_scored(store, said):
    translator = Translator(store, **QUICK)
    memory, seen = translator.memory, translator.engine.seen
    first, second = learnt_by(translator.trained_model)[:2]
    memory.add(first.source, "Ein anderer Satz.")
    memory.correct(memory.occurrences(*second)[0], "Noch ein Satz.")
    test, rest = hold_out(memory, 4, seen)
    assert sorted(test) == sorted(unseen(ACME + GLOBEX, seen))
    assert translator.with_memory(rest).trained_model == translator.trained_model
    assert said.text.count("Using the model") == 1
    assert np.isin(fingerprints_of(hold_out(memory, 4)[0]), seen).any()
    assert translator.with_memory(hold_out(memory, 4)[1]).trained_model is None


def test_advice_is_given_once_and_only_when_it_is_due(store, base, said, monkeypatch):
    monkeypatch.setattr(store_model, "WORTH_TRAINING", 40)
    monkeypatch.setattr(store_model, "MIN_GROWTH", 10)
    add(fresh := store.with_name("fresh.sartor"), ACME[1:], "acme")

    def advice():
        said.clear()
        for each in (fresh, store):
            store_model.ModelChoice(Memory(each), base).advise()
        return [line.partition(":")[0] for line in said.messages if "sartor train" in line]

    assert advice() == []
    for each in (fresh, store):
        add(each, LATER, "acme")
    assert advice() == [
        "Training on the store's 49 pairs is likely to pay",
        "The store has grown by 10 pairs; to train on just those",
    ]
    assert advice() == []


def test_the_command_line(store, capsys, monkeypatch):
    monkeypatch.chdir(store.parent)
    store.with_name("pairs.tsv").write_text("en\tde\nYes\tJa\n")
    source = learnt_by(model_of(store))[0].source
    for words, status, message in [
        ("train -m s.sartor".split(), 0, "Nothing is new"),
        ("train -m pairs.tsv".split(), 1, "`sartor memory add`"),
        ("train -m s.sartor --kind hiero".split(), 1, "-o DIR"),
        (["memory", "remove", "s.sartor", source], 0, "`sartor train -m s.sartor --from en"),
    ]:
        capsys.readouterr()
        assert main(words) == status
        (line,) = capsys.readouterr().err.splitlines()
        assert message in line


def test_pairs_that_the_time_did_not_reach_are_left_for_the_next_run(
    store, base, monkeypatch, said
):
    monkeypatch.setattr(tuned, "METHOD", tuned.METHOD._replace(batch_tokens=100))
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=count(step=10).__next__))
    memory = Memory(store)
    assert train_store(memory, model=base, training=Training(minutes=1, **QUICK), redo=True)
    first = learnt_by(model_of(store))
    assert 0 < len(first) < 30
    assert "did not get to" in said.text
    assert train_store(memory, training=Training(minutes=100, epochs=1, **QUICK))
    assert len(learnt_by(model_of(store))) > 35
