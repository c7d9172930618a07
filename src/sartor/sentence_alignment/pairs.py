"""The pairs of some documents and their translations: by key where they have keys."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sartor.engines.hiero.alignment.sentences import align_sentences
from sartor.errors import SartorError
from sartor.formats.corpora.units import OWN_OUTPUT, TranslationUnit
from sartor.formats.corpora.writers import PairWriter
from sartor.formats.documents.document import OpenOptions, Unit
from sartor.formats.documents.registry import format_of, open_document
from sartor.formats.lock import LockFiles
from sartor.formats.output import refuse_to_replace
from sartor.memory.terms import bare_words
from sartor.sentence_alignment.files import pair_files
from sartor.sentence_alignment.passages import Passage, sentences_of, sides_of
from sartor.text.identification import look_swapped
from sartor.text.languages import Language, Languages, direction

SURE = 0.9  # the posterior of a pair that is kept
LANGUAGE_SAMPLE = 100


@dataclass
class Report:
    written: int = 0
    left_out: Counter[str] = field(default_factory=Counter)  # source sentences or strings, by cause
    unpaired: list[Path] = field(default_factory=list)
    errors: list[SartorError] = field(default_factory=list)  # of files that were passed over


class _Documents(NamedTuple):
    """A document and its translation."""

    name: str
    keyed: dict[str, tuple[Passage, Passage]]
    paragraphs: list[list[list[Passage]]]  # of each side, where there are no keys to go by
    own_output: set[int]  # the target's units that are as Sartor wrote them
    unmatched: int  # of the source's keys


def align(
    source: Path, target: Path, languages: Languages, output: Path, encoding: str | None = None
) -> Report:
    """Two files, or two folders. `output` is written only if there are pairs."""
    writer = PairWriter(output)
    if languages[0] == languages[1]:
        raise SartorError(f"both languages are {languages[0]}")
    files, unpaired = pair_files(source, target, languages)
    if not files:
        raise SartorError(f"{target}: no file is named like one in {source}")
    refuse_to_replace(output, chain(*files, unpaired))
    report, documents, locks = Report(unpaired=unpaired), [], LockFiles()
    for paths in files:
        try:
            name = paths[0].relative_to(source).as_posix() if source.is_dir() else source.name
            documents.append(_read(name, paths, languages, encoding, locks))
        except SartorError as error:
            if len(files) == 1:
                raise
            report.errors.append(error)
    units = list(_sound(_pairs(documents, languages, report.left_out), writer, report.left_out))
    sample = units[:: 1 + len(units) // LANGUAGE_SAMPLE]
    if look_swapped([(u.sides[0].text, u.sides[1].text) for u in sample], *languages):
        raise SartorError(
            f"{source} and {target} look like {direction(languages[::-1])}; give the source first"
        )
    if units:
        writer.write(units, languages)
    report.written = len(units)
    return report


def _read(
    name: str, paths: Sequence[Path], languages: Languages, encoding: str | None, locks: LockFiles
) -> _Documents:
    sides = [_units(*each, encoding) for each in zip(paths, languages, strict=True)]
    provenance = locks.provenance(paths[1], [unit.text for unit in sides[1]])
    own = {n for n, unit in enumerate(sides[1]) if provenance.is_untouched(unit.text)}
    sources, targets = keys = [_keys(units) for units in sides]
    keyed = {
        key: (Passage.of(sides[0][number]), Passage.of(sides[1][targets[key]], targets[key]))
        for key, number in sources.items()
        if key in targets
    }
    paragraphs = [
        [
            sentences_of(unit, number, language)
            for number, unit in enumerate(units)
            if not (keyed and unit.context in own_keys)
        ]
        for units, language, own_keys in zip(sides, languages, keys, strict=True)
    ]
    return _Documents(name, keyed, paragraphs, own, len(sources) - len(keyed) if keyed else 0)


def _units(path: Path, language: Language, encoding: str | None) -> list[Unit]:
    document = open_document(path, OpenOptions((language,), encoding, joins_lines=True))
    units = [u for u in document.units(language) if u.text.strip() and not u.is_variant]
    # A bilingual file's units are the sources that still await a translation.
    is_translated = not units or any(e and e.serves(language) for e in document.languages[1:])
    if is_translated and format_of(path, language).has_review_marks:
        raise SartorError(f"{path}: holds its pairs already; give it to `sartor memory add`")
    if not units:
        raise SartorError(f"{path}: no text to align")
    return units


def _keys(units: Sequence[Unit]) -> dict[str, int]:
    """The contexts that only one unit has, each with its number."""
    counts = Counter(unit.context for unit in units)
    return {u.context: n for n, u in enumerate(units) if u.context and counts[u.context] == 1}


def _pairs(
    documents: Sequence[_Documents], languages: Languages, left_out: Counter[str]
) -> Iterator[tuple[TranslationUnit, int]]:
    """Each with the number of source sentences or strings that it stands for."""
    texts = [[[[s.text for s in p] for p in side] for side in d.paragraphs] for d in documents]
    known = [(s.text, t.text) for document in documents for s, t in document.keyed.values()]
    for document, beads in zip(documents, align_sentences(texts, known), strict=True):
        sources, targets = (list(chain(*side)) for side in document.paragraphs)
        sure = [bead for bead in beads if bead.posterior >= SURE]
        left_out["with no sure translation"] += (
            document.unmatched + len(sources) - sum(len(bead.sources) for bead in sure)
        )
        found = [(key, [source], [target]) for key, (source, target) in document.keyed.items()]
        found += (
            ("", [sources[n] for n in b.sources], [targets[n] for n in b.targets]) for b in sure
        )
        for key, source, target in found:
            if any(passage.unit in document.own_output for passage in target):
                left_out[OWN_OUTPUT] += len(source)
            else:
                sides = sides_of((source, target), languages)
                yield TranslationUnit(sides, key, origin=document.name), len(source)


def _sound(
    pairs: Iterator[tuple[TranslationUnit, int]], writer: PairWriter, left_out: Counter[str]
) -> Iterator[TranslationUnit]:
    seen = set()
    for unit, count in pairs:
        source, target, _ = content = unit.sides[0].text, unit.sides[1].text, unit.context
        has_words = all(any(map(str.isalpha, text)) for text in (source, target))
        if not has_words or bare_words(source) == bare_words(target):
            left_out["untranslated"] += count
        elif not writer.can_hold(*content):
            left_out["with a control character, which only TSV can hold"] += count
        elif content in seen:
            left_out["repeated"] += count
        else:
            seen.add(content)
            yield unit
