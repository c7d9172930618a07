"""The roles of a grammar file's rules, and the file through a filter. Both stream."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.rules.filters import NO_LINKS, Filter
from sartor.engines.hiero.rules.reading import Page, read_pages
from sartor.engines.hiero.rules.roles import Kind, Linking, kind_codes, kinds_among
from sartor.engines.hiero.scanning import NEWLINE
from sartor.engines.hiero.vocabulary import Vocabulary


class Group(NamedTuple):
    name: str
    rules: int
    share: float
    example: str  # the two sides of one rule


@dataclass
class Survey:
    counts: Counter[Kind] = field(default_factory=Counter)
    examples: dict[Kind, str] = field(default_factory=dict)

    @staticmethod
    def of(path: Path) -> "Survey":
        survey = Survey()
        for page, kinds, places in classified_pages(path):
            for place, count in enumerate(np.bincount(places).tolist()):
                survey.counts[kinds[place]] += count
                if kinds[place] not in survey.examples:
                    survey.examples[kinds[place]] = _sides(page, int(np.argmax(places == place)))
        return survey

    def grouped(
        self, name_of: Callable[[Kind], str], names: list[str] | None = None
    ) -> list[Group]:
        """All of `names` in their order, or else the names that occur, the commonest first."""
        counts: Counter[str] = Counter()
        examples: dict[str, str] = {}
        for kind, count in self.counts.most_common():
            counts[name_of(kind)] += count
            examples.setdefault(name_of(kind), self.examples[kind])
        return [
            Group(name, counts[name], counts[name] / max(counts.total(), 1), examples.get(name, ""))
            for name in names or dict(counts.most_common())
        ]


def classified_pages(path: Path) -> Iterator[tuple[Page, list[Kind], Array]]:
    """With the kinds that occur on each, and each rule's place among them."""
    for page in read_pages(path):
        kinds, places = kinds_among(kind_codes(page.grammar))
        is_unknown = np.array([kind.linking is Linking.UNKNOWN for kind in kinds], bool)
        for line in page.lines[is_unknown[places]][:1]:
            page.place.refuse(line, NO_LINKS)
        yield page, kinds, places


def filter_file(path: Path, chosen: Filter) -> Iterator[tuple[bytes, Array]]:
    """The lines that are kept, byte for byte and many at a time, and each rule's fate."""
    names = Vocabulary(())
    for page in read_pages(path, names if chosen.min_count > 1 else None):
        kept, data = page.kept_by(chosen, names.words), page.block.data
        sizes = np.diff(np.flatnonzero(data == NEWLINE), prepend=-1)
        is_kept = np.zeros(len(sizes), bool)
        is_kept[page.lines] = kept
        yield data[np.repeat(is_kept, sizes)].tobytes(), kept


def _sides(page: Page, rule: int) -> str:
    first, stop = page.block.lines[page.lines[rule] :][:2]
    start, end = page.block.tokens["start"][first], page.block.tokens["stop"][stop - 1]
    fields = " ".join(page.block.data[start:end].tobytes().decode().split()).split("|||")
    return " → ".join(side.strip() for side in fields[1:3])
