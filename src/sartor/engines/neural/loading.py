"""From a model's name to an engine that is ready to translate."""

import os
import threading
from collections import defaultdict
from pathlib import Path

import torch

from sartor.engines.neural import hub
from sartor.engines.neural.defaults import find_any_model
from sartor.engines.neural.engine import ModelSpec, NeuralEngine
from sartor.engines.neural.hardware import (
    PRECISIONS,
    choose_device,
    choose_precision,
    on_all_cores,
    on_each_core,
)
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.model.heads import weigh_heads
from sartor.engines.neural.model.linear import Linear
from sartor.engines.neural.model.transformer import Transformer
from sartor.engines.neural.tokenization.families import load_vocabulary
from sartor.errors import SartorError
from sartor.text.languages import Languages

_engines: dict[ModelSpec, NeuralEngine] = {}
_loading: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


def load_neural(
    model: str | os.PathLike[str] | None,
    languages: Languages,
    device: str | None = None,
    precision: str | None = None,
) -> NeuralEngine:
    place = choose_device(device)
    precision = str(choose_precision(precision, place)).removeprefix("torch.")
    name, folder = find_any_model(model, languages)
    with hub.explain_damage(name):
        fingerprint = hub.fingerprint(folder)
    spec = ModelSpec(name, folder.resolve(), fingerprint, languages, place.type, precision)
    return engine_of(spec)


def engine_of(model: ModelSpec) -> NeuralEngine:
    """A network is loaded once a process, for all of its languages, until its files change."""
    _forget_deleted()
    with _loading[model.folder], hub.explain_damage(model.name):
        return _engines.get(model) or _engines.setdefault(model, on_all_cores(_load, model))


def _forget_deleted() -> None:
    """A store's model goes when a later one replaces it, or with a pair that it has learnt."""
    for model in list(_engines):
        if not model.folder.exists():
            _engines.pop(model, None)


def _load(model: ModelSpec) -> NeuralEngine:
    if hub.fingerprint(model.folder) != model.fingerprint:
        raise SartorError(f"{model.name}: the model has changed since it was loaded")
    network = None
    for other, engine in list(_engines.items()):
        if other._replace(name=model.name, languages=model.languages) == model:
            network = engine.network
        elif other.folder == model.folder and other.fingerprint != model.fingerprint:
            _engines.pop(other, None)
    is_new, place = network is None, (torch.device(model.device), PRECISIONS[model.precision])
    network = network or Checkpoint.read(model.folder).network(*place)
    vocabulary = load_vocabulary(model.folder, network.architecture, *model.languages)
    if is_new and isinstance(network, Transformer):
        on_each_core(Linear.product, network.usual_products)
        network.head_weights = weigh_heads(network, vocabulary)
    return NeuralEngine(model, network, vocabulary)
