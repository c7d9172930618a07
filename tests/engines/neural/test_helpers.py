import multiprocessing
import os
import shutil

import pytest
import torch
from serving import eventually

from sartor import Memory, SartorError, Translator
from sartor.engines.neural import helpers
from sartor.engines.protocol import TEAMS, Depth, Request
from sartor.memory.examples import Example

pytestmark = pytest.mark.skipif(torch.get_num_threads() < TEAMS, reason="needs a core a team")

EXAMPLES = [Example("the seal is shut", "der Dichtring ist zu", 0.8)]
REQUESTS = [Request("the seal is open", EXAMPLES, depth=Depth.DECODER), Request("go", beam=2)]


@pytest.fixture(scope="module", autouse=True)
def pool():
    yield
    helpers._pool().shutdown()
    helpers._pool.cache_clear()


def engine_of(folder):
    memory = Memory(source="en", target="de")
    return Translator(memory, model=folder, precision="float32", has_helpers=True).engine


def test_they_answer_as_the_engine_would(t5_small):
    engine, answers = engine_of(t5_small.folder), []
    assert len(multiprocessing.active_children()) == TEAMS
    for scale in (1.0, 0.0):
        requests = [request._replace(step_scale=scale) for request in REQUESTS]
        answers.append(engine.helpers(requests).result())
        assert answers[-1] == engine.translate(requests)
    assert answers[0] != answers[1]
    with pytest.raises(SartorError, match="too long"):
        engine.helpers([Request("seal " * 2000)]).result()


def test_a_large_model_has_none(tiny_models, monkeypatch):
    monkeypatch.setattr(helpers, "MAX_BYTES", 1000)
    assert engine_of(tiny_models["marian"][0]).helpers is None


def test_they_load_no_other_weights_than_the_engine_has(tiny_models, tmp_path):
    folder = shutil.copytree(tiny_models["marian"][0], tmp_path / "model")
    engine = Translator(source="en", target="de", model=folder).engine
    assert engine.fingerprint
    os.utime(folder / "model.safetensors", (0, 0))
    helpers.hire_helpers(engine, Memory(source="en", target="de").languages)
    assert engine.helpers is None


def test_threads_take_over_if_one_is_killed(tiny_models):
    engine = engine_of(tiny_models["marian"][0])
    multiprocessing.active_children()[0].kill()
    eventually(lambda: not engine.teams(REQUESTS).exception())
    eventually(lambda: not multiprocessing.active_children())
    assert engine.teams(REQUESTS).result() == engine.translate(REQUESTS)
