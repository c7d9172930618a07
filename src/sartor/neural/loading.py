"""From a model's name to an engine that is ready to translate."""

import os

from sartor.model_folder import read_seen
from sartor.neural import hub
from sartor.neural.checkpoint import Checkpoint
from sartor.neural.defaults import find_any_model
from sartor.neural.engine import NeuralEngine
from sartor.neural.families import load_vocabulary
from sartor.neural.hardware import choose_device, choose_precision
from sartor.neural.heads import weigh_heads
from sartor.neural.transformer import Transformer
from sartor.text.languages import Language


def load_engine(
    model: str | os.PathLike[str] | None,
    languages: tuple[Language, Language],
    device: str | None = None,
    precision: str | None = None,
) -> NeuralEngine:
    place = choose_device(device)
    dtype = choose_precision(precision, place)
    name, folder = find_any_model(model, languages)
    with hub.explain_damage(name):
        network = Checkpoint.read(folder).network(place, dtype)
        vocabulary = load_vocabulary(folder, network.architecture, *languages)
        if isinstance(network, Transformer):
            network.head_weights = weigh_heads(network, vocabulary)
        return NeuralEngine(name, folder, network, vocabulary, languages[1], read_seen(folder))
