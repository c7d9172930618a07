import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings
from tiny_models import FAMILIES, save_tiny_model

from sartor import Translator

settings.register_profile(
    "sartor", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("sartor")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["SARTOR_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared")
    return folder


@pytest.fixture(scope="session")
def t5_small():
    """The real model, English to German."""
    translator = Translator(
        source="en", target="de", model="google-t5/t5-small", device="cpu", precision="float32"
    )
    engine = translator.engine
    calibrate = cache(engine.calibrate)  # which takes seconds, and many tests have the same memory
    engine.calibrate = lambda sample: calibrate(tuple(sample))
    return engine


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    """By family: a folder, and the transformers model saved in it."""
    return {name: save_tiny_model(name, tmp_path_factory.mktemp(name)) for name in FAMILIES}
