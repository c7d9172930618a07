"""Counts a job's segments and words by match band, as a CAT tool does for a quote."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sartor.file_job import FileJob
from sartor.formats.documents.document import Unit
from sartor.memory.memory import Memory
from sartor.text import segmentation
from sartor.text.inline import accelerators
from sartor.text.inline.codes import Kind, find_codes, replace_codes
from sartor.text.inline.exact import exact_key
from sartor.text.inline.syntaxes import select
from sartor.text.words import spaced_words
from sartor.text.wrapping import unwrap

REPETITIONS, EXACT = "repetitions", "100%"
BANDS = {EXACT: 100, "95-99%": 95, "85-94%": 85, "75-84%": 75, "50-74%": 50, "no match": 0}


@dataclass
class Count:
    segments: int = 0
    words: int = 0


@dataclass
class Analysis:
    file: str
    bands: dict[str, Count] = field(
        default_factory=lambda: {name: Count() for name in (REPETITIONS, *BANDS)}
    )
    total: Count = field(default_factory=Count)

    def add(self, band: str, words: int) -> None:
        for count in (self.bands[band], self.total):
            count.segments += 1
            count.words += words


def analyze(jobs: Iterable[FileJob], memory: Memory) -> tuple[list[Analysis], Analysis]:
    """Of each file, and of all. A repetition may be of a segment in an earlier file."""
    files, whole, seen = [], Analysis("all files"), dict[str, str]()
    for job in jobs:
        files.append(analysis := Analysis(str(job.path)))
        for unit in job.open(memory.languages).units(memory.languages[1]):
            # In a bilingual file, each unit is a segment already.
            texts = [unit.text] if job.format.has_review_marks else _segments(unit, memory)
            for text in () if unit.is_variant else texts:
                if words := count_words(text, unit):
                    band = seen.get(key := exact_key(text)) or _band(text, memory)
                    seen[key] = EXACT if band == EXACT else REPETITIONS
                    analysis.add(band, words)
                    whole.add(band, words)
    return files, whole


def count_words(text: str, unit: Unit) -> int:
    """What spaces set apart, if it has a letter or a digit. Tags and placeholders are none."""
    syntaxes = select(unit.flags)
    text = text if unit.is_prose else accelerators.remove(text, syntaxes)[0]
    codes = find_codes(text, syntaxes)
    blanks = (
        code.character
        or ("" if code.is_paired else code.text if code.kind is Kind.LITERAL else " ")
        for code in codes
    )
    prose = replace_codes(text, zip(codes, blanks, strict=True))
    return sum(any(map(str.isalnum, word)) for word in spaced_words(prose))


def _segments(unit: Unit, memory: Memory) -> Sequence[str]:
    text = unit.text if unit.is_prose else unwrap(unit.text)[0]
    _, sentences = segmentation.split(text, memory.languages[0])
    if len(sentences) < 2 or memory.exact(unit.text):
        return [unit.text]
    return [sentence.text for sentence in sentences]


def _band(text: str, memory: Memory) -> str:
    if memory.exact(text):
        return EXACT
    percent = sum(int(100 * round(match.similarity, 6) + 1e-6) for match in memory.search(text, 1))
    return next(name for name, least in BANDS.items() if percent >= least)
