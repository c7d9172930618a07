"""What the pipeline asks of whatever does the translating. All text here is masked."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from enum import IntEnum
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from sartor.memory.examples import Example
from sartor.memory.memory import Memory
from sartor.memory.splitting import Fingerprints
from sartor.text.inline.masking import Pair
from sartor.text.inline.projection import Links
from sartor.text.words import Span

Vectors = NDArray[np.float32]

TEAMS = 2


class Hypothesis(NamedTuple):
    """One of the grammar's translations of a sentence."""

    pieces: tuple[str, ...]  # parted where the grammar had no word
    posterior: float


class Depth(IntEnum):
    """How far down a network is tuned. Each step down gains a little, and takes much longer."""

    UPPER_DECODER = 0
    DECODER = 1
    ENCODER = 2


class Request(NamedTuple):
    text: str
    examples: Sequence[Example] = ()  # the most useful first
    strength: float = 1.0  # how far to follow them, from 0 to 1
    is_dense: bool = False  # learn them in one pass of Adadelta over all weights
    hypotheses: Sequence[Hypothesis] = ()  # the best first
    depth: Depth = Depth.UPPER_DECODER
    beam: int = 1
    is_known: bool = False  # the model was trained on the first example
    step_scale: float = 1.0  # as `Engine.calibrate` found it


class Output(NamedTuple):
    text: str
    finished: bool = True  # false if the search ran into its length limit
    warnings: Sequence[str] = ()  # what the engine itself has to warn of


Answers = list[list[Output]]
Teams = Callable[[list[Request]], Future[Answers]]  # starts to translate, and returns at once


class Engine(Protocol):
    name: str

    @property
    def fingerprint(self) -> str:
        """Changes whenever its answer to a request could."""

    @property
    def seen(self) -> Fingerprints:
        """The pairs that it was trained on, as far as Sartor knows."""

    @property
    def teams(self) -> Teams | None:
        """Where it is faster to translate `TEAMS` batches at once than each in turn."""

    def translate(self, requests: Sequence[Request]) -> Answers:
        """Outputs for each request, the best first; one, unless its `beam` is wider."""

    def align(self, pairs: Sequence[Pair]) -> list[Links]:
        """Which parts of each translation stem from which parts of its source."""

    def unreadable(self, text: str) -> list[Span]:
        """The parts of a source that would not survive the engine's vocabulary."""

    def calibrate(self, sample: "Sample") -> float:
        """The share of the usual step that does no harm on the sample."""


@runtime_checkable
class Learner(Protocol):
    """An engine that is made of a memory's pairs."""

    def following(self, memory: Memory) -> Engine:
        """Another, which also draws on whatever that memory holds at the time."""


@runtime_checkable
class Judge(Engine, Protocol):
    """An engine that can measure texts with its general model."""

    @property
    def is_fine_tuned(self) -> bool:
        """Whether it is a pretrained model that has also been trained on a memory."""

    def embed(self, texts: Sequence[str], *, in_context: bool) -> Vectors:
        """A row of length 1 a text: the mean of its encoder states, or else of its embeddings."""

    def log_likelihoods(self, pairs: Sequence[Pair]) -> list[float]: ...


Sample = Sequence[tuple[Request, str]]  # requests, each with its reference
