"""The GPU against the CPU. These are skipped where there is none."""

import pytest
import torch
from grammars import toy_pairs
from scripted import answers
from serving import EN_DE, serving, store_at, translated
from tiny_models import ENGLISH, FAMILIES, GERMAN

from sartor import Memory, Training, Translator, train_rnnsearch, train_tuned
from sartor.engines.neural.loading import load_neural
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.training import scratch
from sartor.engines.protocol import Depth, Hypothesis, Request
from sartor.memory.examples import Example
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

GPU = "cuda"
LANGUAGES = Language.parse("en"), Language.parse("de")
PAIRS = list(map(Pair, ENGLISH, GERMAN))
EXAMPLES = tuple(Example(*pair, 0.3) for pair in PAIRS)
REQUESTS = [
    Request("The door is open."),
    *(Request("Close the valve", EXAMPLES, depth=depth) for depth in Depth),
    Request("Wait now", EXAMPLES[2:], (Hypothesis(("Warten Sie",), 0.9),)),
    Request("The big valve", EXAMPLES[:2], beam=3),
    Request("Wait 12 seconds", EXAMPLES, prefix="Warten"),
]


@pytest.fixture(scope="module")
def memory():
    memory = Memory(**EN_DE)
    for pair in toy_pairs(without="red pipe"):
        memory.add(*pair)
    return memory


@pytest.fixture(scope="module")
def folders(tiny_models, memory, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rnnsearch")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(scratch.SIZES, "small", scratch.Size(200, 32, 64))
        patch.setattr(scratch, "METHOD", scratch.METHOD._replace(batch_tokens=128, dropout=0.0))
        train_rnnsearch(memory, folder, training=Training(epochs=25, device=GPU))
    return {"rnnsearch": folder} | {family: tiny_models[family][0] for family in FAMILIES}


@pytest.fixture(params=[*FAMILIES, "rnnsearch"])
def folder(request, folders):
    return folders[request.param]


@pytest.fixture
def engines(folder):
    return [load_neural(folder, LANGUAGES, device, "float32") for device in ("cpu", GPU)]


def test_the_gpu_is_the_default(folders):
    assert load_neural(folders["marian"], LANGUAGES).network.device.type == GPU


def test_every_kind_of_request_comes_out_as_on_the_cpu(engines):
    cpu, gpu = ([o for own in answers(e.generate, REQUESTS) for o in own] for e in engines)
    assert [output[:2] for output in gpu] == [output[:2] for output in cpu]
    scores = ([word.score for output in side for word in output.scores] for side in (gpu, cpu))
    torch.testing.assert_close(*scores, atol=0.05, rtol=0.01)


def test_forced_decoding_gives_the_cpus_choices(engines):
    request = Request("Wait 12 seconds", EXAMPLES, reference="Warten")
    cpu, gpu = (answers(engine.force, [request])[0] for engine in engines)
    assert gpu.scores == pytest.approx(cpu.scores, abs=0.05)


def test_scores_vectors_and_links_are_the_cpus(engines):
    def measures(engine):
        vectors = [engine.embed(ENGLISH, in_context=each) for each in (False, True)]
        weights = [[link.weight for link in links] for links in answers(engine.align, PAIRS)]
        return engine.log_likelihoods(PAIRS), vectors, weights

    torch.testing.assert_close(*map(measures, engines), atol=1e-3, rtol=1e-3)


def test_calibration_finds_the_cpus_step(engines):
    sample = [(Request(pair.source, EXAMPLES[:2]), pair.target) for pair in PAIRS]
    cpu, gpu = engines
    assert gpu.calibrate(sample) == cpu.calibrate(sample)


def test_bfloat16_stays_close(folder, engines):
    rough = load_neural(folder, LANGUAGES, GPU, "bfloat16")
    assert rough.log_likelihoods(PAIRS) == pytest.approx(engines[0].log_likelihoods(PAIRS), 0.02)
    assert list(map(len, answers(rough.generate, REQUESTS))) == [each.beam for each in REQUESTS]


@pytest.mark.parametrize("family", FAMILIES)
def test_tuning_that_is_stopped_and_resumed_ends_as_on_the_cpu(folders, family, memory, tmp_path):
    def train(device, watch=lambda share: None):
        training = Training(epochs=2, device=device, precision="float32", watch=watch)
        train_tuned(memory, tmp_path / device, model=folders[family], training=training)
        return load_neural(tmp_path / device, LANGUAGES, "cpu", "float32").log_likelihoods(PAIRS)

    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(GPU, interrupt)
    assert train(GPU) == pytest.approx(train("cpu"), rel=1e-3)
    name, before = Checkpoint.read(folders[family]).tensors.popitem()
    assert not torch.equal(Checkpoint.read(tmp_path / GPU).tensors[name], before)


def test_the_server_translates_with_what_the_gpu_has_trained(folders, tmp_path):
    engine = Translator(model=folders["rnnsearch"], device=GPU).engine
    with serving(store_at(tmp_path / "store.sartor", toy_pairs()[:3]), engine=engine) as client:
        found = translated(client, "Could not clean the wheel: %s")
    assert found == "Konnte das Rad nicht reinigen: %s"
