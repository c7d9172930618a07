import shutil
import time

import pytest
from huggingface_hub import constants
from mock_hub import serve_hub

from sartor import Memory, SartorError, Translator
from sartor.engines.model_folder import read_manifest
from sartor.engines.neural import defaults, hub
from sartor.engines.neural.repository import Repository
from sartor.errors import NoModelError
from sartor.text.languages import Language
from sartor.training import Training, train_tuned

EN, DE, TL = map(Language.parse, ["en", "de", "tl"])
NAMES = BEST, BIG, M2M100, _, WORST = defaults.default_models(EN, DE)


@pytest.fixture
def mock(tiny_models, tmp_path, monkeypatch):
    """It offers the tiny Marian, which passes for a model that translates unless in `broken`."""

    def translates(folder, source, target):
        served.probed.append(name := folder.parts[-3].removeprefix("models--").replace("--", "/"))
        return name not in served.broken

    monkeypatch.setattr(defaults, "translates", translates)
    with serve_hub(monkeypatch, tmp_path) as served:
        served.offered = dict.fromkeys([*NAMES, "some/model"], tiny_models["marian"][0])
        served.probed, served.broken = [], set()
        yield served


def default():
    return defaults.find_default_model(EN, DE)[0]


def withdraw(mock, *names):
    for name in names:
        del mock.offered[name]


@pytest.mark.parametrize("place", range(len(NAMES)))
def test_the_default_is_the_best_to_be_had_and_then_needs_no_request(mock, place):
    hub.find_model(WORST)
    withdraw(mock, *NAMES[:place])
    assert default() == NAMES[place]
    assert not [path for path, _ in mock.requests if path.endswith(".bin")]
    mock.requests.clear()
    assert default() == NAMES[place]
    assert hub.find_model(WORST).is_dir()
    assert mock.requests == []


def test_an_absent_model_is_asked_for_again_after_a_week(mock, monkeypatch):
    folder = mock.offered.pop(BEST)
    assert default() == BIG
    mock.offered[BEST], later = folder, time.time() + 8 * 24 * 3600
    assert default() == BIG
    monkeypatch.setattr(time, "time", lambda: later)
    assert default() == BEST


def test_a_language_is_sought_under_its_other_code(mock):
    mock.offered["Helsinki-NLP/opus-mt-en-tl"] = mock.offered[BEST]
    assert defaults.find_default_model(EN, TL)[0] == "Helsinki-NLP/opus-mt-en-tl"


@pytest.mark.parametrize(
    "trouble", [*({"status": code} for code in (403, 407, 429, 500, 503)), {"delay": 0.5}]
)
def test_a_worse_default_lasts_only_as_long_as_the_trouble(mock, monkeypatch, trouble):
    hub.find_model(WORST)
    with monkeypatch.context() as patch:
        patch.setattr(defaults, "SHORT_PATIENCE", 0.1)
        patch.setattr(mock, *next(iter(trouble.items())))
        assert default() == WORST
    assert default() == BEST


def test_a_slow_hub_is_waited_for(mock, monkeypatch):
    hub.find_model(WORST)
    monkeypatch.setattr(Repository, "fetch", lambda _, file: mock.offered[BEST] / file)
    mock.delay = 1.5
    assert default() == BEST


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_hub_is_not_taken_to_lack_a_model(mock, status):
    mock.status = status
    with pytest.raises(NoModelError, match=f"download failed .HTTP {status}"):
        default()
    with pytest.raises(SartorError, match=f"download failed .HTTP {status}"):
        hub.find_model("some/model")
    assert mock.asked_for == [BEST, "some/model"]


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "tokenizer_config.json"])
def test_an_interrupted_download_is_taken_up_again(mock, monkeypatch, file):
    def fetch(repository, wanted, real=Repository.fetch):
        if wanted == file:
            raise KeyboardInterrupt
        return real(repository, wanted)

    hub.find_model(WORST)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Repository, "fetch", fetch)
        default()
    name, folder = defaults.find_default_model(EN, DE)
    assert name == BEST
    assert (folder / file).exists()


def test_a_default_that_does_not_translate_is_passed_over_and_remembered(mock, caplog, tmp_path):
    withdraw(mock, BEST)
    mock.broken = {BIG}
    assert Translator(source="en", target="de").engine.name == M2M100
    assert f"{BIG} does not translate en to de" in caplog.text
    memory = Memory(source="en", target="de")
    memory.add("The valve is open.", "Das Ventil ist offen.")
    train_tuned(memory, tmp_path / "tuned", training=Training(epochs=1))
    assert read_manifest(tmp_path / "tuned").settings["base"] == M2M100
    assert mock.probed == [BIG, M2M100]
    assert Translator(source="en", target="de", model=BIG).engine.name == BIG


def test_no_model_is_a_clear_error(mock, monkeypatch):
    with pytest.raises(NoModelError, match="no model for de to fil"):
        mock.broken = {M2M100}
        defaults.find_default_model(DE, TL)
    with pytest.raises(SartorError, match="no such model folder"):
        hub.find_model("./absent")
    with pytest.raises(SartorError, match="does not offer a model of that name"):
        hub.find_model("no/model")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(SartorError, match=r"not in the cache.*\(HF_HUB_OFFLINE is set\)"):
        hub.find_model("some/model")


def test_only_names_are_sent(mock, monkeypatch):
    monkeypatch.setenv("AI_AGENT", "some-tool")
    monkeypatch.setattr(constants, "HF_HUB_USER_AGENT_ORIGIN", "some-company")
    withdraw(mock, BEST)
    assert default() == BIG
    hub.find_model("some/model")
    plumbing = {"host", "accept", "accept-encoding", "connection"}
    plumbing |= {"x-amzn-trace-id", "x-hf-download-counter"}  # random for each request; always 1
    for path, headers in mock.requests:
        assert any(name in path for name in (BEST, BIG, "some/model"))
        assert {name: headers[name] for name in headers.keys() - plumbing} == {
            "user-agent": "sartor"
        }
    assert not constants.HF_HUB_DISABLE_TELEMETRY
    assert not constants.HF_HUB_DISABLE_XET


def test_a_private_model_that_is_named_gets_the_token(mock):
    mock.private = {"some/model"}
    assert (hub.find_model("some/model") / "model.safetensors").exists()


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "source.spm", "vocab.json"])
def test_a_damaged_model_is_a_clear_error(tiny_models, tmp_path, name):
    folder = shutil.copytree(tiny_models["marian"][0], tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:50])
    with pytest.raises(SartorError, match="cannot be read"):
        Translator(source="en", target="de", model=folder).prepare()
