import json
import random

import pytest
from tiny_models import FAMILIES

from sartor.engines.neural import probe
from sartor.text.languages import Language

EN, DE, FR = map(Language.parse, ["en", "de", "fr"])


@pytest.fixture(params=["names", "numbers"])
def cases(request, monkeypatch):
    if request.param == "numbers":
        monkeypatch.setattr(probe, "MIN_NAMES", 1000)


def test_a_real_model_translates(t5_small, cases):
    assert probe.translates(t5_small.folder, EN, FR)


def test_a_real_model_with_the_wrong_vocabulary_does_not(t5_small, tmp_path):
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).symlink_to(t5_small.folder / name)
    stored = json.loads((t5_small.folder / "tokenizer.json").read_bytes())
    pieces = stored["model"]["vocab"]
    pieces[3:32000] = random.Random(0).sample(pieces[3:32000], 31997)
    (tmp_path / "tokenizer.json").write_text(json.dumps(stored))
    assert not probe.translates(tmp_path, EN, DE)


@pytest.mark.parametrize("family", FAMILIES)
def test_random_weights_do_not(tiny_models, family, cases):
    assert not probe.translates(tiny_models[family][0], EN, DE)


def test_nor_does_a_model_for_other_languages(tiny_models):
    assert not probe.translates(tiny_models["marian_separate"][0], EN, FR)


@pytest.mark.parametrize(
    ("source", "target", "case"),
    [
        ("en", "ko", ("Germany", "독일")),
        ("zh", "ja", ("德国", "ドイツ")),
        ("en", "zh-TW", ("Germany", "德國")),
        ("es", "gl", ("enero", "xaneiro")),
        ("en", "efi", ("12", "12")),
    ],
)
def test_any_pair_has_cases(source, target, case):
    cases = probe._cases(Language.parse(source), Language.parse(target))
    assert case in [each[:2] for each in cases]
    assert len(cases) >= probe.MIN_NAMES
