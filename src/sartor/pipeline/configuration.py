"""All that a user can set about a translator."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sartor.engines.protocol import Engine
from sartor.memory.glossary import Glossary
from sartor.memory.memory import PathName
from sartor.text.address.formality import Formality

if TYPE_CHECKING:
    from sartor.research.recipe import Recipe


@dataclass(frozen=True)
class Configuration:
    """It can be pickled."""

    model: PathName | Engine | None
    glossary: Glossary
    adapt: bool
    effort: str
    recipe: "Recipe"
    beam: int
    device: str | None
    precision: str | None
    workers: int | None
    waits_for_grammar: bool
    protect: tuple[str, ...]  # patterns
    formality: Formality | None
    uses_trained: bool  # the model that was trained for the memory's store, if there is one
    cluster: str | None  # its address
