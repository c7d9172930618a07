"""Tuning a model that is laid out as OPUS-MT's published ones are."""

import json
import shutil

import pytest
import torch
import transformers
from tiny_models import save_plain_marian

from sartor import Memory, Training, Translator, train_tuned
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.training.data import Data
from sartor.text.inline.masking import Pair

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")

QUICK = {"precision": "float32", "device": "cpu"}
DROPPED = "ß"  # in the SentencePiece model, but not in the list of tokens
PAIRS = [
    ("Close the big door", "Schließen Sie die große Tür"),
    ("The door is ЖЖ", "Die Tür ist ЖЖ"),
    ("The valve is open", "Das Ventil ist øffen, sehr øffen"),
]


@pytest.fixture(scope="module")
def base(tiny_models, tmp_path_factory):
    """The pad token is last and has a row of zeros. The weights are a pickle in half precision."""
    folder = tmp_path_factory.mktemp("published")
    for name in ("source.spm", "target.spm"):
        shutil.copy(tiny_models["marian"][0] / name, folder)
    pieces = json.loads((tiny_models["marian"][0] / "vocab.json").read_bytes())
    assert DROPPED in pieces
    pieces = [*(piece for piece in pieces if piece not in (DROPPED, "<pad>")), "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({piece: n for n, piece in enumerate(pieces)}))
    files = (str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    transformers.MarianTokenizer(*files).save_pretrained(folder)

    pad = len(pieces) - 1
    config = json.loads((tiny_models["marian"][0] / "config.json").read_bytes())
    config |= dict.fromkeys(["vocab_size", "decoder_vocab_size"], len(pieces))
    config |= {"pad_token_id": pad, "decoder_start_token_id": pad, "activation_function": "relu"}
    torch.manual_seed(0)
    weights = transformers.MarianMTModel(transformers.MarianConfig(**config)).half().state_dict()
    weights["model.shared.weight"][pad] = 0
    weights["lm_head.weight"] = torch.randn_like(weights["lm_head.weight"])
    assert "model.encoder.embed_positions.weight" in weights
    torch.save(weights, folder / "pytorch_model.bin")
    config |= {"dtype": "float16", "bad_words_ids": [[pad]]}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def memory_of(pairs):
    memory = Memory(source="en", target="de")
    for pair in pairs:
        memory.add(*pair)
    return memory


@pytest.fixture(scope="module")
def tuned(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    train_tuned(memory_of(PAIRS), folder, model=base, training=Training(epochs=3, **QUICK))
    return folder


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_both_sides_learn_their_characters_as_transformers_reads_them(tuned, source, target):
    vocabulary = Translator(model=tuned, **QUICK).engine.vocabulary
    assert vocabulary.source.decode(vocabulary.source.encode(source)) == source
    assert vocabulary.target.decode(vocabulary.target.encode(target)) == target
    pair = vocabulary.encode_pair(source, target)
    theirs = transformers.AutoTokenizer.from_pretrained(tuned)(
        f">>deu<< {source}", text_target=target
    )
    assert (list(pair.source), list(pair.target[1:])) == (theirs.input_ids, theirs.labels)


def test_the_pad_token_stays_last_and_zero(base, tuned):
    before, after = Checkpoint.read(base), Checkpoint.read(tuned)
    table, config = after.tensors["shared.weight"], after.config
    pad = len(table) - 1
    assert pad > before.config["pad_token_id"]
    assert transformers.AutoTokenizer.from_pretrained(tuned).pad_token_id == pad
    assert config["pad_token_id"] == config["decoder_start_token_id"] == pad
    assert config["bad_words_ids"] == [[pad]]
    assert not table[pad].any()
    end = config["eos_token_id"]
    assert not torch.equal(table[end], before.tensors["shared.weight"][end].float())


@torch.no_grad()
def test_transformers_loads_it_as_trained(tuned):
    engine = Translator(model=tuned, **QUICK).engine
    source, target = engine.vocabulary.encode_pair(*PAIRS[1])
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(tuned).eval()
    theirs = model(torch.tensor([source]), decoder_input_ids=torch.tensor([target])).logits[0]
    ours = engine.network.output(engine.network.decode([target], engine.network.encode([source])))
    torch.testing.assert_close(ours, theirs, atol=5e-3, rtol=1e-3)


def test_typographic_marks_are_not_learnt_as_characters(tmp_path):
    (base := tmp_path / "base").mkdir()
    pairs = [
        ("Don’t press “Stop” – wait", "N’appuyez pas sur « Arrêt » — attendez…"),
        ("Don´t end it ‘now’", "N´ôtez pas l´appareil « ici » — ‹ fin › „fin“…"),
    ]
    memory = Memory(source="en", target="fr")
    for pair in pairs:
        memory.add(*pair)
    train_tuned(memory, tmp_path / "tuned", model=save_plain_marian(base), training=Training(1, 1))
    before, after = (
        json.loads((f / "vocab.json").read_bytes()) for f in (base, tmp_path / "tuned")
    )
    assert all(piece.isalpha() for piece in after.keys() - before.keys())


def test_a_pair_that_would_teach_it_to_drop_a_symbol_is_left_out(tuned):
    translator = Translator(model=tuned, **QUICK)
    pairs = [Pair("Wait 5 €", "Warten 5 €"), Pair("Wait 5 euros", "Warten 5 €")]
    vocabulary = translator.engine.vocabulary
    (kept,) = Data(pairs, [], translator.languages).encoded(vocabulary)[0].values()
    assert vocabulary.target.decode(kept.target[1:-1]) == "Warten 5 X1"
