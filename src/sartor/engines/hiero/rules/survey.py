"""The roles of a grammar file's rules, and the file through a filter. Both stream."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.rules.filters import NO_LINKS, Filter
from sartor.engines.hiero.rules.reading import RuleChunk, read_rule_chunks
from sartor.engines.hiero.rules.roles import Linking, RuleKind, kind_codes, kinds_among
from sartor.engines.hiero.scanning import NEWLINE
from sartor.engines.hiero.vocabulary import SymbolTable


class Group(NamedTuple):
    name: str
    rules: int
    share: float
    example: str  # the two sides of one rule


@dataclass
class Survey:
    counts: Counter[RuleKind] = field(default_factory=Counter)
    examples: dict[RuleKind, str] = field(default_factory=dict)

    @staticmethod
    def of(path: Path) -> "Survey":
        survey = Survey()
        for rules, kinds, places in classified_chunks(path):
            for place, count in enumerate(np.bincount(places).tolist()):
                survey.counts[kinds[place]] += count
                if kinds[place] not in survey.examples:
                    survey.examples[kinds[place]] = _sides(rules, int(np.argmax(places == place)))
        return survey

    def grouped(
        self, name_of: Callable[[RuleKind], str], names: list[str] | None = None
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


def classified_chunks(path: Path) -> Iterator[tuple[RuleChunk, list[RuleKind], Array]]:
    """With the kinds that occur on each, and each rule's place among them."""
    for rules in read_rule_chunks(path):
        kinds, places = kinds_among(kind_codes(rules.grammar))
        is_unknown = np.array([kind.linking is Linking.UNKNOWN for kind in kinds], bool)
        for line in rules.lines[is_unknown[places]][:1]:
            rules.place.refuse(line, NO_LINKS)
        yield rules, kinds, places


def filter_file(path: Path, chosen: Filter) -> Iterator[tuple[bytes, Array]]:
    """The lines that are kept, byte for byte and many at a time, and whether each rule is."""
    names = SymbolTable(())
    for rules in read_rule_chunks(path, names if chosen.min_count > 1 else None):
        kept, data = rules.kept_by(chosen, names.words), rules.chunk.data
        sizes = np.diff(np.flatnonzero(data == NEWLINE), prepend=-1)
        is_kept = np.zeros(len(sizes), bool)
        is_kept[rules.lines] = kept
        yield data[np.repeat(is_kept, sizes)].tobytes(), kept


def _sides(rules: RuleChunk, rule: int) -> str:
    first, stop = rules.chunk.lines[rules.lines[rule] :][:2]
    start, end = rules.chunk.tokens["start"][first], rules.chunk.tokens["stop"][stop - 1]
    fields = " ".join(rules.chunk.data[start:end].tobytes().decode().split()).split("|||")
    return " → ".join(side.strip() for side in fields[1:3])
