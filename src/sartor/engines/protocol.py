"""What the pipeline asks of whatever does the translating. All text here is masked."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sartor.engines.calls import Call, Operation, Rows, at_once
from sartor.memory.examples import Example
from sartor.memory.memory import Memory
from sartor.memory.splitting import NONE_SEEN, Fingerprints
from sartor.text.inline.masking import Pair
from sartor.text.words import Span

if TYPE_CHECKING:
    from sartor.engines.hiero.model import Model

Vectors = NDArray[np.float32]

BIAS_WEIGHTS = (0.7, 0.8, 0.3, 0.3)  # in nats, for an n-gram of each length in all hypotheses


class Capabilities(NamedTuple):
    adapts: bool = False  # to a request's examples and hypotheses; it has `calibrate`
    scores: bool = False  # it has `embed` and `log_likelihoods`
    aligns: bool = False  # it has `align`
    takes_prefix: bool = False  # and a rank
    is_fine_tuned: bool = False  # pretrained, and then trained on a memory
    scores_words: bool = False  # it has `score_words`
    forces: bool = False  # it has `force`


class Hypothesis(NamedTuple):
    """One of the grammar's translations of a sentence."""

    pieces: tuple[str, ...]  # cut where the grammar had no word
    posterior: float


class Depth(IntEnum):
    """How much of a model adapts. Each step gains a little, and takes much longer."""

    SHALLOW = 0
    NORMAL = 1
    DEEP = 2
    FULL = 3  # every weight, as in the paper


class Kept:
    """What an engine may keep of its work on one sentence, for later requests: an adapted model."""

    def __init__(self) -> None:
        self.work: dict[Hashable, Any] = {}


class Request(NamedTuple):
    text: str
    examples: tuple[Example, ...] = ()  # the most useful first
    hypotheses: tuple[Hypothesis, ...] = ()  # the best first
    strength: float = 1.0  # how far to follow those, from 0 to 1
    depth: Depth = Depth.SHALLOW
    beam: int = 1
    is_seen: bool = False  # the first example is among the pairs that the engine has `seen`
    calibration: float = 1.0  # what `calibrate` gave for this memory
    prefix: str = ""  # with which the translation has to start; its last word may be unfinished
    rank: int = 0  # of the word that follows the prefix, among those that could
    reference: str = ""  # the whole translation, for `force`
    kept: Kept | None = None
    barred: tuple[str, ...] = ()  # words that it must not write
    bias_weights: tuple[float, ...] = BIAS_WEIGHTS
    beam_threshold: float = math.inf  # nats behind the best, from which a beam drops a candidate


class Choices(NamedTuple):
    """The model's best candidates for each token of a translation: (tokens, candidates)."""

    scores: NDArray[np.float32]  # log-probabilities among those
    ngrams: NDArray[np.float64]  # what each of the bias's weights multiplies, on a third axis
    is_right: NDArray[np.bool_]  # for none, if the translation's token is not among them


class WordScore(NamedTuple):
    word: str  # empty for the end of the text, which comes last
    score: float  # a log-probability


WordScores = tuple[WordScore, ...]


class Output(NamedTuple):
    text: str
    finished: bool = True  # false if the search ran into its length limit
    warnings: Sequence[str] = ()
    scores: WordScores = ()  # by the model that wrote it
    hypotheses: tuple[Hypothesis, ...] = ()  # among which a grammar chose it


class Engine(ABC):
    """Threads share it. Only `generate` is needed; its capabilities say what else it has."""

    name: str
    capabilities = Capabilities()
    method: Hashable = ()  # the constants of its adaptation, on which tuned settings rest
    batch_factor = 1  # how many times as large as a CPU's its batches are
    footprint: int | None = None  # the bytes that a worker process needs for it, if it suits one
    seen: Fingerprints = NONE_SEEN  # the pairs that it was trained on, as far as Sartor knows

    @abstractmethod
    def generate(self, waiting: Rows, share: float) -> Iterator[Rows]:
        """An operation, from each `Request` to its outputs: the best first, at most a beam's."""

    @property
    def fingerprint(self) -> str:
        """Changes whenever its answer to a request could."""
        return self.name

    def call(self, operation: Operation, argument: Request | Pair) -> Call:
        """Tells the scheduler how large one row of an operation is, and where it may run."""
        if isinstance(argument, Pair):
            return Call(operation, argument, len(argument.target))
        examples = argument.examples  # of which the best is learnt three times
        learnt = sum(len(example.target) for example in (*examples[:1], *examples))
        width = argument.beam if argument.beam_threshold == math.inf else 2  # on average, about
        call = Call(operation, argument, len(argument.text) * width + learnt)
        return call._replace(size=1, runs_alone=True) if argument.kept else call

    @property
    def grammar(self) -> "Model | None":
        """If it is made of one."""
        return None

    def following(self, memory: Memory) -> "Engine":
        """One that is made of pairs gives another, which also draws on those of this memory."""
        return self

    def portable(self, precision: str | None) -> object:
        """What loads as this engine from a pickle, on a machine that has none of its files."""
        return self

    def unreadable(self, text: str) -> list[Span]:
        """The parts of a source that would not survive its vocabulary."""
        return []

    def align(self, waiting: Rows, share: float) -> Iterator[Rows]:
        """An operation, from each `Pair` to its `Links`."""
        raise NotImplementedError

    def score(self, waiting: Rows, share: float) -> Iterator[Rows]:
        """An operation, from each `Pair` to its log-likelihood."""
        return at_once(waiting, self.log_likelihoods)

    def score_words(self, waiting: Rows, share: float) -> Iterator[Rows]:
        """An operation, from each `Pair` to the general model's `WordScores` for its target."""
        raise NotImplementedError

    def force(self, waiting: Rows, share: float) -> Iterator[Rows]:
        """An operation, from each `Request` to its `Choices` along its reference."""
        raise NotImplementedError

    def calibrate(self, sample: Sequence[tuple[Request, str]]) -> float:
        """The share of its usual adaptation that does no harm to these references."""
        raise NotImplementedError

    def embed(self, texts: Sequence[str], *, in_context: bool) -> Vectors:
        """A row of length 1 a text: the mean of its encoder states, or else of its embeddings."""
        raise NotImplementedError

    def log_likelihoods(self, pairs: Sequence[Pair]) -> list[float]:
        raise NotImplementedError
