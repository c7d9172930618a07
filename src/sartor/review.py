"""Checks pairs that people have written: those of a memory, or of a bilingual file."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING

from sartor.engines.memory_grammar import MemoryGrammar
from sartor.errors import SartorError
from sartor.formats.corpora.units import ReadOptions
from sartor.memory.glossary import Glossary
from sartor.memory.importing import ImportReport, read_with_units
from sartor.memory.memory import Memory
from sartor.memory.splitting import without_repeats
from sartor.memory.store import Record
from sartor.resources import usable_cores
from sartor.text.inline.masking import Pair, mask_pair
from sartor.text.inline.syntaxes import select
from sartor.text.languages import Language, Languages
from sartor.text.qa.checks import MAJOR, MINOR, QaIssue
from sartor.text.qa.pairs import (
    SUBJECT,
    Defect,
    breaking_issues,
    lost_negations,
    number_issues,
    pair_issues,
    plain_defect,
    wording_issues,
)
from sartor.text.qa.terms import term_warnings

if TYPE_CHECKING:
    from sartor.engines.hiero.screening import Suspicion

CHECKS = "codes", "numbers", "terms", "omissions", "negations", "consistency"
SURE = 2.0  # log-odds from which a file's pair is named; a false alarm would stop a build
CHUNK, MAX_PROCESSES = 5000, 8  # pairs that a process takes at a time
QUOTED = 80  # characters of another translation, in a message


@dataclass(frozen=True)
class FaultyPair:
    source: str
    target: str
    warnings: list[str]
    context: str = ""
    origin: str = ""
    place: str = ""  # in a file


def check_memory(memory: Memory) -> list[FaultyPair]:
    """The worst first. Of conflicting targets, only those are named that another overrules."""
    from sartor.engines.hiero.screening import find_suspects  # loads numba

    snapshot = memory.snapshot()
    pairs = without_repeats(snapshot.pairs_to_learn())
    masked, issues = dict[Pair, Pair](), dict[Pair, list[QaIssue]]()
    chunks = [pairs[start : start + CHUNK] for start in range(0, len(pairs), CHUNK)]
    with ProcessPoolExecutor(min(usable_cores(), MAX_PROCESSES), get_context("spawn")) as pool:
        mapped = pool.map if len(chunks) > 2 else map
        for more_masked, more_issues in mapped(partial(_examine, memory.languages), chunks):
            masked |= more_masked
            issues |= more_issues
    suspects = find_suspects(pairs, masked=masked)
    records = list(snapshot.records())
    by_rank = sorted(
        records, key=lambda r: (_pair(r) not in suspects, r.date is not None, r.date or 0)
    )
    followed = {_key(record): record.target for record in by_rank}
    found = []
    for record in records:
        pair = _pair(record)
        ranked = [(each.severity, each.message) for each in issues.get(pair, ())]
        if suspicion := suspects.get(pair):
            ranked.insert(0, (_severity(suspicion), f"{SUBJECT} {suspicion.defect.value}"))
        if (other := followed[_key(record)]) != record.target:
            ranked.append((MINOR, f"it is overruled by {_quoted(other)}"))
        if ranked:
            severities, warnings = zip(*ranked, strict=True)
            faulty = FaultyPair(*pair, list(warnings), record.context, record.origin)
            found.append((sum(severities), faulty))
    return [faulty for _, faulty in sorted(found, key=lambda each: -each[0])]


def _examine(
    languages: Languages, pairs: list[Pair]
) -> tuple[dict[Pair, Pair], dict[Pair, list[QaIssue]]]:
    """The work that needs no other pair, and takes most of the time."""
    from sartor.engines.hiero.learning import masked_pairs

    found = {
        pair: [each for each in pair_issues(pair, languages, SUBJECT) if each.severity >= MAJOR]
        for pair in pairs
    }
    return masked_pairs(pairs), {pair: issues for pair, issues in found.items() if issues}


@dataclass
class FileCheck:
    faulty: list[FaultyPair]  # in the file's order
    report: ImportReport  # counts what was checked, and what had no translation


def check_file(
    path: Path,
    options: ReadOptions,
    memory_for: Callable[[Languages], Memory],
    glossaries: Sequence[Path] = (),
    skipped: Collection[str] = (),
) -> FileCheck:
    """Drafts too. The memory brings its term choices, its exact matches and its words."""
    if unknown := set(skipped) - set(CHECKS):
        raise SartorError(f"there is no check “{min(unknown)}”; they are {', '.join(CHECKS)}")
    report, groups = ImportReport(str(path)), dict[Languages, list[_Placed]]()
    units = read_with_units(path, replace(options, takes_drafts=True), report)
    for number, (unit, record) in enumerate(units, 1):
        languages = Language.parse(record.source_language), Language.parse(record.target_language)
        place = f"line {unit.line}" if unit.line else f"pair {number}"
        groups.setdefault(languages, []).append(_Placed(number, place, record, unit.flags))
    found: list[tuple[int, FaultyPair]] = []
    for languages, placed in groups.items():
        reading = ReadOptions(*languages, encoding=options.encoding)
        glossary = Glossary.read(glossaries, reading, may_be_empty=len(groups) > 1)
        own = memory_for(languages).between(*languages, may_be_empty=len(groups) > 1)
        found += _FileChecker(placed, own, glossary).faulty(skipped)
    return FileCheck([faulty for _, faulty in sorted(found)], report)


@dataclass
class _Placed:
    number: int
    place: str
    record: Record
    flags: tuple[str, ...]


class _FileChecker:
    def __init__(self, placed: list[_Placed], memory: Memory, glossary: Glossary) -> None:
        from sartor.engines.hiero.screening import find_suspects

        self._placed, self._memory, self._glossary = placed, memory, memory.glossary.over(glossary)
        self._grammar = MemoryGrammar(memory).usable()
        known = (self._grammar.aligner, self._grammar.norms) if self._grammar else None
        self._suspects = find_suspects(without_repeats(_pair(e.record) for e in placed), known)
        self._first = {_key(each.record): each for each in reversed(placed)}

    def faulty(self, skipped: Collection[str]) -> Iterator[tuple[int, FaultyPair]]:
        for each in self._placed:
            by_check = self._warnings(each)
            warnings = [w for name in CHECKS if name not in skipped for w in by_check[name]]
            if warnings:
                source, target, _, context = each.record[2:6]
                yield each.number, FaultyPair(source, target, warnings, context, place=each.place)

    def _warnings(self, placed: _Placed) -> dict[str, Iterable[str]]:
        pair, syntaxes, languages = (
            _pair(placed.record),
            select(placed.flags),
            self._memory.languages,
        )
        terms = self._memory.choices.terms_in(pair.source, self._glossary)
        return {
            "codes": breaking_issues(pair, SUBJECT, syntaxes),
            "numbers": (issue.message for issue in number_issues(pair, languages, syntaxes)),
            "terms": term_warnings(terms, pair, languages),
            "omissions": self._of_meaning(pair),
            "negations": (issue.message for issue in lost_negations(pair, languages)),
            "consistency": self._inconsistencies(placed.record),
        }

    def _of_meaning(self, pair: Pair) -> Iterable[str]:
        suspicion, languages = self._suspects.get(pair), self._memory.languages
        is_sure = suspicion and (
            suspicion.log_odds >= SURE or suspicion.defect is Defect.UNTRANSLATED
        )
        if defect := plain_defect(pair, languages) or (is_sure and suspicion and suspicion.defect):
            return [f"{SUBJECT} {defect.value}"]
        if not (masked := mask_pair(pair)):
            return []
        evidence = self._grammar.evidence(masked) if self._grammar else None
        return wording_issues(masked, languages, evidence)

    def _inconsistencies(self, record: Record) -> Iterator[str]:
        if (first := self._first[_key(record)]).record.target != record.target:
            yield f"the same source is {_quoted(first.record.target)} at {first.place}"
        matches = self._memory.namesakes(record.source, 5, context=record.context)
        stored = [match.target for match in matches if match.source == record.source]
        if stored and record.target not in stored:
            yield f"the memory has {_quoted(stored[0])}"


def _severity(suspicion: "Suspicion") -> int:
    """From MAJOR, where it is doubtful, to over CRITICAL."""
    return round(MAJOR * max(1, 2 + suspicion.log_odds))


def _pair(record: Record) -> Pair:
    return Pair(record.source, record.target)


def _key(record: Record) -> tuple[str, str, str]:
    """Pairs that agree in this should have one translation."""
    return record.source, record.context, record.target_language


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line[:QUOTED]}{'…' * (len(line) > QUOTED)}”"
