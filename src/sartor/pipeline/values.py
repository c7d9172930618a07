"""The values that pass from one stage to the next, in the order in which they arise."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from sartor.engines.protocol import Hypothesis, Kept, Output
from sartor.memory.matches import Match
from sartor.text.address.formality import Formality
from sartor.text.inline.masking import Masked, Pair
from sartor.text.qa.checks import CRITICAL, QaIssue
from sartor.text.segmentation import Sentence
from sartor.text.terms.term import Authority, Term
from sartor.text.words import Span

Origin = Literal["unchanged", "memory", "model", "adapted"]


class Segment(NamedTuple):
    text: str
    context: str = ""  # such as a PO file's msgctxt: decides between stored translations
    is_prose: bool = False  # then `&` and `_` mark no accelerators, and line breaks are meant
    flags: tuple[str, ...] = ()  # as in a PO file, such as `c-format`: they select syntaxes


class Task(NamedTuple):
    """A sentence, with all that the memory and the glossary have to say of it."""

    sentence: Sentence
    matches: Sequence[Match] = ()  # the most useful first
    terms: Sequence[Term] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    formality: Formality | None = None
    consistency: float = 0.0  # of its nearest pairs
    kept: Kept | None = None  # while someone types
    prefix: str = ""  # that they have typed, masked


class Candidate(NamedTuple):
    """One way to translate a sentence. Its texts are masked."""

    source: Masked
    examples: Sequence[Pair]  # what it was learnt from, and so may have leaked from
    output: Output
    issues: Sequence[QaIssue] = ()
    system: int | None = 0  # which of several systems made it; None for the grammar
    strength: float = 1.0  # of its adaptation

    @property
    def pair(self) -> Pair:
        return Pair(self.source.text, self.output.text)

    @property
    def severity(self) -> int:
        """No number of other issues is as bad as a critical one."""
        total = sum(issue.severity for issue in self.issues)
        is_critical = any(issue.severity == CRITICAL for issue in self.issues)
        return total if is_critical else min(total, CRITICAL - 1)


@dataclass(frozen=True)
class AppliedTerm:
    source: str
    target: str
    authority: Authority


@dataclass
class Translation:
    source: str
    translation: str
    origin: Origin
    warnings: list[str] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    terms: list[AppliedTerm] = field(default_factory=list)
    confidence: float = 1.0  # the share of its words that a reviewer is expected to keep
    doubtful: list[Span] = field(default_factory=list)  # in characters of the translation

    def __str__(self) -> str:
        return self.translation

    def copy(self) -> "Translation":
        """With lists of its own."""
        lists = {name: [*value] for name, value in vars(self).items() if isinstance(value, list)}
        return replace(self, **lists)  # type: ignore[arg-type]

    def if_as_sure_as(self, min_confidence: float) -> "Translation":
        """Or else with the source in place of the translation."""
        if self.confidence >= min_confidence:
            return self
        return replace(self, translation=self.source, origin="unchanged", terms=[], doubtful=[])
