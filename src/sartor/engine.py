"""What the pipeline asks of whatever does the translating. All text here is masked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from sartor.memory.memory import Memory
from sartor.text.masking import Pair
from sartor.text.projection import Links
from sartor.text.words import Span


class Example(NamedTuple):
    source: str
    target: str
    similarity: float


class Request(NamedTuple):
    text: str
    examples: Sequence[Example] = ()  # the most useful first
    strength: float = 1.0  # how far to follow them, from 0 to 1


class Output(NamedTuple):
    text: str
    finished: bool = True  # false if the search ran into its length limit
    unknown: Sequence[str] = ()  # words of the source that the engine could only copy


class Engine(Protocol):
    name: str

    def translate(self, requests: Sequence[Request], beam: int) -> list[list[Output]]:
        """Up to `beam` outputs for each request, the best first."""

    def align(self, pairs: Sequence[Pair]) -> list[Links]:
        """Which parts of each translation stem from which parts of its source."""

    def unreadable(self, text: str) -> list[Span]:
        """The parts of a source that would not survive the engine's vocabulary."""

    def calibrate(self, sample: "Sample") -> None:
        """Check on held-out pairs, drawn only if needed, that adaptation does no harm."""


@runtime_checkable
class Learner(Protocol):
    """An engine that is made of a memory's pairs."""

    def following(self, memory: Memory) -> Engine:
        """Another, which also draws on whatever that memory holds at the time."""

    def has_seen(self, pairs: Sequence[Pair]) -> list[bool]:
        """Which of the pairs, as a memory has them, it was trained on."""


Sample = Callable[[], Sequence[tuple[Request, str]]]  # requests, each with its reference
