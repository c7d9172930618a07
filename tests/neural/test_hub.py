import shutil
from types import SimpleNamespace

import httpx2
import huggingface_hub
import pytest

from sartor import SartorError, Translator
from sartor.neural import hub
from sartor.text.languages import Language

EN, DE, KO = map(Language.parse, ["en", "de", "ko"])


@pytest.fixture
def fake_hub(tiny_models, tmp_path, monkeypatch):
    """Offers the tiny Marian under any name in `offered`, and notes each request."""
    folder = tiny_models["marian"][0]
    fake = SimpleNamespace(offered=set(), cached=set(), requests=[], online=True, fetched=[])

    def model_info(name, timeout):
        fake.requests.append(name)
        if not fake.online:
            raise httpx2.ConnectError("no route")
        if name not in fake.offered:
            response = httpx2.Response(404, request=httpx2.Request("GET", "http://localhost"))
            raise huggingface_hub.errors.HfHubHTTPError("not found", response=response)
        files = [*(path.name for path in folder.iterdir()), "pytorch_model.bin", "tf_model.h5"]
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=file) for file in files])

    def snapshot_download(name, allow_patterns):
        fake.cached.add(name)
        fake.fetched += allow_patterns
        return folder

    monkeypatch.setenv("SARTOR_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "model_info", model_info)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    monkeypatch.setattr(
        huggingface_hub,
        "try_to_load_from_cache",
        lambda name, file: str(folder / file) if name in fake.cached else None,
    )
    return fake


@pytest.mark.parametrize(
    "best", ["Helsinki-NLP/opus-mt-en-de", "facebook/m2m100_418M", "google-t5/t5-base"]
)
def test_the_default_is_the_best_to_be_had(fake_hub, best):
    names = hub.default_models(EN, DE)
    fake_hub.offered = set(names[names.index(best) :])
    fake_hub.cached = {"google-t5/t5-small"}
    assert hub.find_default_model(EN, DE)[0] == best
    assert "model.safetensors" in fake_hub.fetched
    assert not {"pytorch_model.bin", "tf_model.h5"} & set(fake_hub.fetched)


def test_a_cached_model_needs_no_network(fake_hub):
    fake_hub.cached = {"Helsinki-NLP/opus-mt-en-de", "some/model"}
    hub.find_default_model(EN, DE)
    hub.find_model("some/model")
    assert fake_hub.requests == []


def test_offline_a_better_default_is_asked_for_once(fake_hub):
    fake_hub.cached, fake_hub.online = {"google-t5/t5-small"}, False
    assert [hub.find_default_model(EN, DE)[0] for _ in range(3)] == ["google-t5/t5-small"] * 3
    assert len(fake_hub.requests) == 1


def test_no_model_is_a_clear_error(fake_hub):
    with pytest.raises(SartorError, match="no model for en to ko"):
        hub.find_default_model(EN, KO)
    with pytest.raises(SartorError, match="no such model folder"):
        hub.find_model("./absent")
    fake_hub.online = False
    with pytest.raises(SartorError, match="not in the cache"):
        hub.find_model("some/model")


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "source.spm", "vocab.json"])
def test_a_damaged_model_is_a_clear_error(tiny_models, tmp_path, name):
    folder = shutil.copytree(tiny_models["marian"][0], tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:50])
    with pytest.raises(SartorError, match="cannot be read"):
        Translator(source="en", target="de", model=folder).prepare()
