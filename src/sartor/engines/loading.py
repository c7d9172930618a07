"""Which engine serves a model's name. Each one's libraries are imported only when it is needed."""

from pathlib import Path

from sartor.engines.memory_grammar import MemoryGrammar
from sartor.engines.model_folder import read_manifest
from sartor.engines.protocol import Engine
from sartor.memory.memory import Memory, PathName


def load_engine(
    model: PathName | None, memory: Memory, device: str | None, precision: str | None
) -> Engine:
    """With no name, the default model for the memory's languages."""
    if model and (manifest := read_manifest(model)) and manifest.kind == "hiero":
        from sartor.engines.hiero.engine import load_hiero

        return load_hiero(Path(model), manifest, memory)
    from sartor.engines.neural.loading import load_neural

    return load_neural(model, memory.languages, device, precision)


def grammar_as_engine(grammar: MemoryGrammar, memory: Memory) -> Engine:
    from sartor.engines.hiero.engine import HieroEngine

    model = grammar.current()
    return HieroEngine("the memory's grammar", model, "", memory.languages, memory, is_own=True)
