import shutil

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from tiny_models import FAMILIES, VOCABULARY, load

from sartor.engines.model_folder import Manifest, write_manifest
from sartor.engines.neural.model.cache import Cache
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.text.languages import Language

SOURCES = [[5, 9, 7, 3], list(range(4, 50)), [8]]
TARGETS = [list(range(60, 20, -1)), [7, 8], [9, 4, 4, 11]]


@torch.no_grad()
def our_logits(network, sources, targets):
    return network.output(network.decode(targets, network.encode(sources)))


@torch.no_grad()
def their_logits(model, sources, targets):
    pairs = zip(sources, targets, strict=True)
    return torch.cat(
        [model(torch.tensor([s]), decoder_input_ids=torch.tensor([t])).logits[0] for s, t in pairs]
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_logits_equal_transformers(tiny_models, family):
    folder, model = tiny_models[family]
    expected = their_logits(model, SOURCES, TARGETS)
    torch.testing.assert_close(
        our_logits(load(folder), SOURCES, TARGETS), expected, atol=1e-4, rtol=1e-4
    )


def test_logits_equal_transformers_on_real_t5_small(t5_small):
    model = transformers.T5ForConditionalGeneration.from_pretrained(t5_small.folder).eval()
    sources = [
        t5_small.vocabulary.encode_source(text) for text in ("Hello.", "The valve is open. " * 40)
    ]
    targets = [
        [0, *t5_small.vocabulary.target.encode(t)]
        for t in ("Das Ventil ist offen. " * 30, "Hallo.")
    ]
    expected = their_logits(model, sources, targets)
    torch.testing.assert_close(
        our_logits(t5_small.network, sources, targets), expected, atol=2e-3, rtol=1e-4
    )


@pytest.mark.parametrize("family", FAMILIES)
@torch.no_grad()
def test_rows_go_on_from_a_cache_at_their_own_pace(tiny_models, family):
    network = load(tiny_models[family][0])
    encoded, cache = network.encode(SOURCES), Cache([0, 0, 0])
    whole = network.decode(TARGETS, encoded).split([len(target) for target in TARGETS])
    network.decode([TARGETS[0][:3], TARGETS[1], [*TARGETS[2][:1], 99, 99]], encoded, cache=cache)
    cache.lengths = [3, 2, 1]  # takes the two wrong tokens back
    rest = network.decode([TARGETS[0][3:], [], TARGETS[2][1:]], encoded, cache=cache)
    torch.testing.assert_close(rest, torch.cat([whole[0][3:], whole[2][1:]]), atol=1e-4, rtol=1e-4)


def test_reads_a_half_precision_pickle(tiny_models, tmp_path):
    folder, model = tiny_models["marian"]
    shutil.copy(folder / "config.json", tmp_path)
    weights = {
        name: tensor.half() for name, tensor in load_file(folder / "model.safetensors").items()
    }
    torch.save(weights, tmp_path / "pytorch_model.bin")
    expected = their_logits(model, SOURCES, TARGETS)
    torch.testing.assert_close(
        our_logits(load(tmp_path), SOURCES, TARGETS), expected, atol=0.1, rtol=0
    )


def test_reads_a_sharded_checkpoint(tiny_models, tmp_path):
    folder, model = tiny_models["m2m_100"]
    model.save_pretrained(tmp_path, max_shard_size="60KB")
    assert (tmp_path / "model.safetensors.index.json").exists()
    assert torch.equal(
        our_logits(load(tmp_path), SOURCES, TARGETS), our_logits(load(folder), SOURCES, TARGETS)
    )


def with_stray_table(original, folder, name="lm_head.weight"):
    shutil.copytree(original, folder)
    weights = load_file(folder / "model.safetensors")
    weights[name] = torch.randn(VOCABULARY, 32)
    save_file(weights, folder / "model.safetensors")
    return weights[name]


@pytest.mark.parametrize(
    ("family", "name"),
    [
        ("marian", "lm_head.weight"),
        ("marian", "model.decoder.embed_tokens.weight"),
        ("marian_separate", "lm_head.weight"),
        ("m2m_100", "lm_head.weight"),
    ],
)
def test_a_stray_copy_of_a_tied_table_is_ignored(tiny_models, tmp_path, family, name):
    original, folder = tiny_models[family][0], tmp_path / "model"
    with_stray_table(original, folder, name)
    assert torch.equal(*(our_logits(load(each), SOURCES, TARGETS) for each in (folder, original)))


def test_a_trained_folder_keeps_an_output_of_its_own(tiny_models, tmp_path):
    folder = tmp_path / "model"
    output = with_stray_table(tiny_models["marian"][0], folder)
    write_manifest(folder, Manifest("tuned", (Language.parse("en"), Language.parse("de")), {}))
    assert torch.equal(load(folder).output.weight, output)


@pytest.mark.parametrize("family", ["marian", "marian_separate", "m2m_100"])
def test_an_untied_model_is_read_and_written_as_transformers_does(tiny_models, tmp_path, family):
    config = transformers.AutoConfig.from_pretrained(
        tiny_models[family][0], tie_word_embeddings=False
    )
    model = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
    model.save_pretrained(tmp_path)
    expected = their_logits(model, SOURCES, TARGETS)
    ours = our_logits(load(tmp_path), SOURCES, TARGETS)
    torch.testing.assert_close(ours, expected, atol=1e-4, rtol=1e-4)
    (again := tmp_path / "again").mkdir()
    Checkpoint.read(tmp_path).write(again)
    written = transformers.AutoModelForSeq2SeqLM.from_pretrained(again)
    torch.testing.assert_close(their_logits(written, SOURCES, TARGETS), expected)
