"""A store and a model of each kind from the first release, never to be written again.

The models are tiny, and were trained on `toy_pairs(without="red pipe")[::4]`, which the store has
as the origin `acme`. `pairs.tmx` is that release's export, and the likelihoods are its own too.
"""

import tarfile
from pathlib import Path

import pytest
from grammars import toy_pairs

from sartor import Memory, Translator
from sartor.memory.splitting import fingerprints_of
from sartor.text.inline.masking import Pair

PAIRS = [Pair(*pair) for pair in toy_pairs(without="red pipe")[::4]]


@pytest.fixture
def released(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def units(path):
    return [line for line in path.read_text("utf-8").splitlines() if line.startswith("<tu ")]


def test_the_store_opens_whole(released):
    with Memory(released / "client.sartor") as memory:
        assert memory.export(released / "now.tmx").written == len(PAIRS) + 4
        assert units(released / "now.tmx") == units(released / "pairs.tmx")
        for languages in memory.language_pairs():
            view, back = memory.between(*languages), memory.between(*languages[::-1])
            for pair in view.snapshot().pairs():
                assert view.search(pair.source)[0].similarity >= 0.99
                assert back.search(pair.target)[0].target == pair.source
        german = memory.between("en", "de")
        german.add("Close", "Schließen")
        assert (german.remove("&Open"), german.search("Close")[0].target) == (1, "Schließen")


@pytest.mark.parametrize(
    ("name", "likelihood"),
    [("tuned-t5", -155.7365), ("tuned-marian", -168.8760), ("rnnsearch", -94.2380)],
)
def test_a_neural_model_opens_whole(released, name, likelihood):
    memory = Memory(released / "client.sartor", source="en", target="de", origins=["acme"])
    translator = Translator(memory, model=released / name, device="cpu", precision="float32")
    pair = Pair("Please clean the red pipe.", "Bitte das rote Rohr prüfen.")
    assert translator.engine.log_likelihoods([pair]) == pytest.approx([likelihood], abs=0.01)
    assert len(set(translator.engine.seen) & set(fingerprints_of(PAIRS))) == 47  # 2 were held out
    assert translator.translate(pair.source).origin == "adapted"


def test_a_grammar_opens_whole(released):
    for memory in (None, Memory(released / "client.sartor", source="en", target="de")):
        translator = Translator(memory, model=released / "hiero")
        assert set(translator.engine.seen) == set(fingerprints_of(PAIRS))
        assert (
            str(translator.translate("Please open the red pipe.")) == "Bitte das rote Rohr öffnen."
        )
