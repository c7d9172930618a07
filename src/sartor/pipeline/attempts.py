"""Has an engine translate a sentence, checks the result, and retries more safely if it fails."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

import regex

from sartor.cache import digest
from sartor.engines.protocol import Answers, Depth, Engine, Hypothesis, Request, Teams
from sartor.memory.examples import Example, as_examples
from sartor.memory.matches import Match
from sartor.memory.splitting import fingerprints_of
from sartor.memory.style import MemoryStyle
from sartor.pipeline.effort import Effort
from sartor.text.inline.codes import blank_codes
from sartor.text.inline.masking import MASK_TOKEN, Finder, Masked, Pair, join_masked, mask
from sartor.text.languages import Language
from sartor.text.mbr import agreements
from sartor.text.numbers import number_spans, reconcile
from sartor.text.qa.checks import CRITICAL, MAJOR, Checked, Checker, QaIssue
from sartor.text.qa.negation import has_as_many_negations
from sartor.text.segmentation import Sentence, cuts_for_length
from sartor.text.terminology import Term
from sartor.text.typography import Typography
from sartor.text.words import Span, size

Outcome = TypeVar("Outcome")
# It yields what it asks of the engine and is sent the answers, so that many can share a batch.
Steps = Generator[list[Request], Answers, Outcome]


class Way(NamedTuple):
    strength: float
    beam: int
    brings_terms: bool = False
    hides_numbers: bool = False
    examples: int | None = None  # at most
    depth: Depth | None = Depth.UPPER_DECODER  # or the effort's


WAYS = (
    Way(1.0, beam=1, depth=None),
    Way(0.4, beam=1, brings_terms=True),
    Way(0.3, beam=4, brings_terms=True),
    Way(0.0, beam=4, brings_terms=True, hides_numbers=True),
)
VOTERS = (  # in place of the first way; of two with equal votes, the earlier wins
    Way(1.0, beam=4, depth=Depth.ENCODER),
    Way(1.0, beam=1),
    Way(1.0, beam=1, examples=4, depth=None),
)
TERM_SIMILARITY = 0.3  # how far a glossary term counts as a match, where there is no better
CLAUSE_SIZE = 150
_WORDS = regex.compile(r"\w.*\w|\w")  # from the first letter of a piece to its last
_CLAUSE = regex.compile(r"(?=.*\w)[^\s.,;:].*(?<![\s.,;:])")  # with its brackets and quotes


class Task(NamedTuple):
    sentence: Sentence
    matches: Sequence[Match]
    terms: Sequence[Term] = ()
    hypotheses: Sequence[Hypothesis] = ()


class Result(NamedTuple):
    text: str
    warnings: list[str]
    is_adapted: bool


class Attempt(NamedTuple):
    checker: Checker
    checked: Checked


@dataclass
class Attempts:
    engine: Engine
    languages: tuple[Language, Language]
    beam: int
    is_dense: bool
    effort: Effort
    style: MemoryStyle
    step_scale: float = 1.0

    @property
    def teams(self) -> Teams | None:
        """Dense tuning has none: each would hold its own copies of the model."""
        return None if self.is_dense else self.engine.teams

    def steps(self, task: Task) -> Steps[Attempt]:
        first = [self.request(task, way) for way in self._first_ways(task)]
        best = self._as_drafted(task, *first[0]) or _voted(
            (yield from self._attempts(task, first)), task.hypotheses
        )
        for way in WAYS[1:]:
            if best.checked.severity >= MAJOR:
                (attempt,) = yield from self._attempts(task, [self.request(task, way)])
                best = min(best, attempt, key=_severity)
        return (yield from self._last_resort(best))

    def results(self, attempts: Sequence[Attempt]) -> list[Result]:
        tagged = [Pair(c.source.text, checked.text) for c, checked in attempts if c.source.tags]
        links = iter(self.engine.align(tagged))
        return [
            Result(
                checker.source.unmask(checked.text, next(links) if checker.source.tags else ()),
                [issue.message for issue in checked.issues],
                bool(checker.examples),
            )
            for checker, checked in attempts
        ]

    def key(self, task: Task) -> str:
        """Equal for tasks that must come out the same."""
        pairs = [(match.source, match.target, match.similarity) for match in task.matches]
        grounds = (
            self.engine.fingerprint,
            self.languages,
            self.beam,
            self.is_dense,
            self.effort,
            self.step_scale,
            sorted(map(repr, self.style.typography().items())),
            task.sentence,
            pairs,
            task.terms,
            task.hypotheses,
        )
        return digest(grounds)

    def request(self, task: Task, way: Way = WAYS[0]) -> tuple[Masked, Request]:
        finders: list[Finder] = [
            self.engine.unreadable,
            *([number_spans] if way.hides_numbers else []),
        ]
        masked = mask(task.sentence, finders)
        matches = task.matches[: way.examples] if way.strength else []
        examples = as_examples(matches, masked, finders, self.style.related)
        text = masked.text
        for term in task.terms if way.brings_terms else ():
            text = term.brought_into(text)
        if way.strength:  # a term is an example too, and comes right after the best match
            examples[1:1] = [
                Example(term.source, term.targets[0], TERM_SIMILARITY) for term in task.terms
            ]
        # The grammar could only guess at the case of words that the memory has only in capitals.
        hypotheses = (
            task.hypotheses if way.strength and not any(e.uncased for e in examples[:1]) else ()
        )
        beam = max(self.beam, way.beam, self.effort.beam)
        depth = self.effort.depth if way.depth is None else way.depth
        best = [Pair(match.source, match.target) for match in matches[:1]]
        is_known = any(each in self.engine.seen for each in fingerprints_of(best))
        return masked, Request(
            text,
            examples,
            way.strength,
            self.is_dense,
            hypotheses,
            depth,
            beam,
            is_known,
            self.step_scale,
        )

    def _as_drafted(self, task: Task, masked: Masked, request: Request) -> Attempt | None:
        """The grammar's translation, if it is a sure one and has no issue at all."""
        if not (
            hypothesis := self.effort.sure_hypothesis(
                masked.text, request.examples, request.hypotheses
            )
        ):
            return None
        checker = self._checker(task, masked, request)
        checked = checker.check(
            reconcile(masked.text, hypothesis, self.languages, is_copied=True).text
        )
        is_sound = has_as_many_negations(Pair(masked.text, hypothesis), self.languages)
        return Attempt(checker, checked) if is_sound and not checked.issues else None

    def _first_ways(self, task: Task) -> Sequence[Way]:
        if not self.effort.takes_votes:
            return WAYS[:1]
        return VOTERS if task.matches else VOTERS[:1]

    def _checker(self, task: Task, masked: Masked, request: Request) -> Checker:
        examples = [Pair(example.source, example.target) for example in request.examples]
        matches = [Pair(match.source, match.target) for match in task.matches]
        typography = Typography(task.sentence, self.languages[1], matches, self.style.typography())
        return Checker(masked, examples, self.languages, task.terms, typography)

    def _attempts(self, task: Task, prepared: list[tuple[Masked, Request]]) -> Steps[list[Attempt]]:
        answers = yield [request for _, request in prepared]
        attempts = []
        for (masked, request), outputs in zip(prepared, answers, strict=True):
            checker = self._checker(task, masked, request)
            checked = (Attempt(checker, checker.check(*output)) for output in outputs)
            attempts.append(min(checked, key=_severity))
        return attempts

    def _last_resort(self, attempt: Attempt) -> Steps[Attempt]:
        """Translate in pieces: short clauses, or else the words between the codes."""
        checker, text = replace(attempt.checker, examples=[]), attempt.checker.source.text
        if attempt.checked.severity >= 2 * MAJOR and size(text) > CLAUSE_SIZE:
            cuts = [0, *cuts_for_length(text, 0, len(text), CLAUSE_SIZE), len(text)]
            in_clauses = yield from self._in_pieces(checker, list(pairwise(cuts)), keep_codes=True)
            attempt = min(attempt, in_clauses, key=_severity)
        if attempt.checked.severity >= CRITICAL:
            cuts = [0, *(at for code in MASK_TOKEN.finditer(text) for at in code.span()), len(text)]
            attempt = yield from self._in_pieces(
                checker, list(pairwise(cuts))[::2], keep_codes=False
            )
        return attempt

    def _in_pieces(
        self, checker: Checker, spans: list[Span], *, keep_codes: bool
    ) -> Steps[Attempt]:
        text = checker.source.text
        pattern = _CLAUSE if keep_codes else _WORDS
        pieces = [piece for span in spans if (piece := pattern.search(text, *span))]
        found = yield [Request(piece[0]) for piece in pieces]
        for piece, (output, *_) in reversed(list(zip(pieces, found, strict=True))):
            written = output.text if keep_codes else blank_codes(MASK_TOKEN.sub(" ", output.text))
            written = " ".join(written.split()).rstrip(".") or piece[0]
            text = join_masked(join_masked(text[: piece.start()], written), text[piece.end() :])
        checked = checker.check(text)
        checked.issues.append(QaIssue("translated in pieces, as it failed whole", MAJOR))
        return Attempt(checker, checked)


def _severity(attempt: Attempt) -> int:
    return attempt.checked.severity


def _voted(attempts: list[Attempt], hypotheses: Sequence[Hypothesis]) -> Attempt:
    """Of those with the least issues, the one that agrees most with the rest and the grammar."""
    if len(attempts) == 1:
        return attempts[0]
    texts = [attempt.checked.text for attempt in attempts]
    votes = agreements(
        texts, texts + [" ".join(hypothesis.pieces) for hypothesis in hypotheses[:1]]
    )
    return attempts[min(range(len(texts)), key=lambda i: (attempts[i].checked.severity, -votes[i]))]
