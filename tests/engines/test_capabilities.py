import shutil

from scripted import ScriptedEngine, answers

from sartor import Translator
from sartor.engines.protocol import Capabilities, Request


def test_an_engine_that_cannot_align_still_gets_its_tags_back():
    engine = ScriptedEngine(lambda _: "ein rotes Auto")
    engine.capabilities, engine.align = Capabilities(), None
    result = Translator(source="en", target="de", model=engine).translate("a <b>red</b> car")
    assert str(result) == "ein <b>rotes</b> Auto"


def test_the_neural_engine_goes_on_from_a_prefix(t5_small):
    requests = [Request("The door is open.", prefix="Das Tor ", beam=beam) for beam in (1, 2)]
    assert t5_small.capabilities.takes_prefix
    assert [own[0].text for own in answers(t5_small.generate, requests)] == [
        "Das Tor ist offen."
    ] * 2


def test_a_network_is_loaded_once_for_all_languages_until_its_files_change(tiny_models, tmp_path):
    def network(target):
        return Translator(source="en", target=target, model=folder).engine.network

    folder = shutil.copytree(tiny_models["m2m_100"][0], tmp_path / "model")
    first = network("de")
    assert first is network("fr") is network("de")
    for file in folder.glob("*.safetensors"):
        file.touch()
    assert network("de") is not first
