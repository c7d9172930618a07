"""Machine translation that translates the way its user's translation memory does."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sartor.errors import SartorError
    from sartor.file_job import FileJob
    from sartor.memory.choices import TermChoice
    from sartor.memory.glossary import Glossary
    from sartor.memory.matches import Match
    from sartor.memory.memory import Memory
    from sartor.pipeline.values import Segment, Translation
    from sartor.research.recipe import Recipe
    from sartor.store_training import train_store
    from sartor.training import Training, train_hiero, train_rnnsearch, train_tuned
    from sartor.translator import Translator

__all__ = [
    "FileJob",
    "Glossary",
    "Match",
    "Memory",
    "Recipe",
    "SartorError",
    "Segment",
    "TermChoice",
    "Training",
    "Translation",
    "Translator",
    "train_hiero",
    "train_rnnsearch",
    "train_store",
    "train_tuned",
]

_HOMES = {
    "SartorError": "errors",
    "FileJob": "file_job",
    "Glossary": "memory.glossary",
    "Match": "memory.matches",
    "Memory": "memory.memory",
    **dict.fromkeys(["Segment", "Translation"], "pipeline.values"),
    "TermChoice": "memory.choices",
    "Recipe": "research.recipe",
    "train_store": "store_training",
    **dict.fromkeys(["Training", "train_hiero", "train_rnnsearch", "train_tuned"], "training"),
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that `sartor --help` answers at once."""
    if name not in __all__:
        raise AttributeError(f"module 'sartor' has no attribute {name!r}")
    return getattr(import_module(f"sartor.{_HOMES.get(name, 'translator')}"), name)
