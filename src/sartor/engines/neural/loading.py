"""From a model's name to an engine that is ready to translate."""

import os

from sartor.engines.model_folder import read_seen
from sartor.engines.neural import hub
from sartor.engines.neural.defaults import find_any_model
from sartor.engines.neural.engine import NeuralEngine
from sartor.engines.neural.hardware import choose_device, choose_precision
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.model.heads import weigh_heads
from sartor.engines.neural.model.transformer import Transformer
from sartor.engines.neural.tokenization.families import load_vocabulary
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
