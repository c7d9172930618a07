import json
import shutil

import pytest
import torch
import transformers
from grammars import toy_pairs
from tiny_models import FAMILIES

from sartor import Memory, SartorError, Training, Translator, train_rnnsearch, train_tuned
from sartor.engines.neural import engine
from sartor.engines.neural.adaptation.steps import adapt_stepwise
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.training import characters, loop, tuned
from sartor.engines.protocol import Request
from sartor.evaluation.evaluate import evaluate, hold_out
from sartor.memory.examples import Example
from sartor.text.inline.masking import Pair

PAIRS = toy_pairs(without="red pipe")
QUICK = {"precision": "float32", "device": "cpu"}


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    path = tmp_path_factory.mktemp("memory") / "pairs.tsv"
    path.write_text("".join(f"{s}\t{t}\n" for s, t in PAIRS), encoding="utf-8")
    return Memory(path, source="en", target="de")


@pytest.mark.parametrize("family", FAMILIES)
def test_a_tuned_model_knows_new_characters_and_loads_in_transformers(
    tiny_models, family, memory, tmp_path, monkeypatch
):
    monkeypatch.setattr(tuned, "RATE", 0.05)
    base, (source, target) = tiny_models[family][0], PAIRS[0]
    train_tuned(memory, tmp_path, model=base, training=Training(epochs=1, **QUICK))
    before, after = (Translator(memory, model=each, **QUICK).engine for each in (base, tmp_path))
    tokenizers = before.vocabulary.target, after.vocabulary.target
    assert [each.decode(each.encode(target)) == target for each in tokenizers] == [False, True]
    pair = after.vocabulary.encode_pair(source, target)
    start = before.log_likelihoods([Pair(source, target)])[0] / len(tokenizers[0].encode(target))
    assert after.log_likelihoods([Pair(source, target)])[0] / len(pair.target) > start + 0.5

    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(tmp_path).eval()
    with torch.no_grad():
        theirs = model(torch.tensor([pair.source]), decoder_input_ids=torch.tensor([pair.target]))
        states = after.network.decode([pair.target], after.network.encode([pair.source]))
        torch.testing.assert_close(
            after.network.output(states), theirs.logits[0], atol=1e-3, rtol=1e-3
        )


def test_t5_learns_letters_that_transformers_reads_and_leaves_symbols_masked(t5_small, tmp_path):
    memory = Memory(source="en", target="de")
    memory.add("Oil changes", "Änderungen am Öl")
    memory.add("Oil doctors", "Ärzte für Öl")
    memory.add("Keep 1 < x < 2", "Halte 1 < x < 2")
    train_tuned(memory, tmp_path, model=t5_small.folder, training=Training(epochs=1, **QUICK))
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    ours = Translator(model=tmp_path).engine.vocabulary.target.encode("Ärzte für Öl")
    assert tokenizer("Ärzte für Öl").input_ids[:-1] == ours
    assert tokenizer.decode(ours) == "Ärzte für Öl"
    assert Translator(model=tmp_path).engine.unreadable("x < y") == [(2, 3)]


def test_a_model_takes_full_steps_only_on_what_is_new_to_it(tiny_models, tmp_path, monkeypatch):
    memory = Memory(source="en", target="de")
    memory.add("the seal is open", "die Dichtung ist offen")
    train_tuned(memory, tmp_path, model=tiny_models["t5"][0], training=Training(epochs=1, **QUICK))
    adaptation_sets = []
    monkeypatch.setattr(engine, "find_scale", lambda *_: 1.0)

    def recording(network, sets, *others):
        adaptation_sets.extend(sets)
        return adapt_stepwise(network, sets, *others)

    monkeypatch.setattr(engine, "adapt_stepwise", recording)

    def strength():
        adaptation_sets.clear()
        translator = Translator(memory, model=tmp_path, **QUICK)
        translator.translate("the seal is shut")
        assert translator.engine.capabilities.is_fine_tuned
        return adaptation_sets[0].strength

    known = strength()
    memory.add("the seal is open", "der Dichtring ist offen")
    assert known == engine.KNOWN_STEP * strength() > 0


@pytest.mark.parametrize(("limit", "is_trusted"), [(2, False), (100, True)])
def test_a_model_that_has_not_learnt_its_memory_is_adapted_in_full(
    tiny_models, memory, tmp_path, monkeypatch, limit, is_trusted
):
    monkeypatch.setattr(engine, "LEARNT_LOSS", limit)
    training = Training(epochs=0.1, **QUICK)
    train_tuned(memory, tmp_path, model=tiny_models["marian"][0], training=training)
    trained = Translator(model=tmp_path, **QUICK).engine
    request = Request("the pipe", (Example(*PAIRS[0], 1.0),), is_seen=True)
    assert trained.capabilities.is_fine_tuned == is_trusted
    assert trained._adaptation_set(request).strength == (engine.KNOWN_STEP if is_trusted else 1)


def test_an_interrupted_run_ends_as_if_it_had_not_been(tiny_models, memory, tmp_path):
    def train(name, watch=lambda share: None):
        training = Training(epochs=2, watch=watch, **QUICK)
        train_tuned(memory, tmp_path / name, model=tiny_models["marian"][0], training=training)
        return Checkpoint.read(tmp_path / name).tensors

    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train("resumed", interrupt)
    (state_file,) = tmp_path.iterdir()
    assert state_file.stat().st_mode & 0o077 == 0
    shares = []
    torch.testing.assert_close(train("resumed", shares.append), train("whole"), atol=0, rtol=0)
    assert shares[0] > 0.5
    assert not state_file.exists()


def test_a_run_starts_afresh_if_its_vocabulary_has_changed(
    tiny_models, memory, tmp_path, monkeypatch
):
    def train(watch):
        training = Training(epochs=1, watch=watch, **QUICK)
        train_tuned(memory, tmp_path / "model", model=tiny_models["marian"][0], training=training)

    def interrupt(share):
        if share > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(interrupt)
    monkeypatch.setattr(characters, "MIN_COUNT", 10**6)
    shares = []
    train(shares.append)
    assert shares[0] < 0.01


def test_it_stops_early_and_keeps_the_best_weights(tiny_models, memory, tmp_path, monkeypatch):
    losses, networks, shares = iter([3, 2, 2.5, 2.5, 2.1]), [], []

    def scripted(network, pairs, prefix_length):
        networks.append(network)
        return [[-next(losses)]]

    monkeypatch.setattr(loop, "token_log_likelihoods", scripted)
    training = Training(epochs=4, watch=shares.append, **QUICK)
    train_tuned(memory, tmp_path, model=tiny_models["t5"][0], training=training)
    assert 0.4 <= shares[-1] < 0.5
    kept = Translator(model=tmp_path, **QUICK).engine.network
    assert torch.equal(kept.tuned_layers[0].weight, networks[1].tuned_layers[0].weight)


def test_the_time_budget_ends_a_run(tiny_models, memory, tmp_path):
    shares = []
    training = Training(minutes=1e-9, epochs=1000, watch=shares.append, **QUICK)
    train_tuned(memory, tmp_path, model=tiny_models["t5"][0], training=training)
    assert shares[-1] == 1
    assert len(shares) <= 2


@pytest.fixture(scope="module")
def rnnsearch(memory, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rnnsearch")
    with pytest.MonkeyPatch.context() as patch:
        from sartor.engines.neural.training import scratch

        patch.setitem(scratch.SIZES, "small", scratch.Size(200, 32, 64))
        patch.setattr(scratch, "METHOD", scratch.METHOD._replace(batch_tokens=128, dropout=0.0))
        train_rnnsearch(memory, folder, training=Training(epochs=25, **QUICK))
    return folder


def test_rnnsearch_learns_from_scratch(rnnsearch):
    result = Translator(model=rnnsearch, **QUICK).translate("Could not clean the wheel: %s")
    assert result.translation == "Konnte das Rad nicht reinigen: %s"


def test_it_is_scored_only_on_what_was_held_out(rnnsearch, memory):
    translator = Translator(memory, model=rnnsearch, **QUICK)
    test, _ = hold_out(memory, 100, translator.engine.seen)
    assert len(test) == len(PAIRS) - len(translator.engine.seen) == 9
    assert evaluate(translator, [Pair(*pair) for pair in PAIRS]).sentences == 9


def test_what_cannot_be_trained_is_refused(rnnsearch, memory, tmp_path):
    with pytest.raises(SartorError, match="no pairs to learn from"):
        train_rnnsearch(Memory(source="en", target="de"), tmp_path / "model")
    with pytest.raises(SartorError, match="kind rnnsearch cannot be tuned"):
        train_tuned(memory, tmp_path / "model", model=rnnsearch)
    with pytest.raises(SartorError, match="all that the memory has"):
        train_rnnsearch(memory, tmp_path / "model", dev=PAIRS)
    assert not list(tmp_path.iterdir())


def test_a_damaged_folder_is_named(rnnsearch, tmp_path):
    folder = shutil.copytree(rnnsearch, tmp_path / "model")
    assert "pairs.npz" in json.loads((folder / "sartor.json").read_text())["files"]
    (folder / "pairs.npz").write_bytes(b"PK\3\4")
    with pytest.raises(SartorError, match="npz: damaged"):
        Translator(model=folder).prepare()
