"""Which rules to keep."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np

from sartor.engines.hiero.kernels import Array
from sartor.engines.hiero.rules.grammar import Grammar
from sartor.engines.hiero.rules.roles import (
    Discontinuity,
    Linking,
    Role,
    RuleKind,
    kind_codes,
    kinds_among,
)
from sartor.errors import SartorError

CONFIGURATIONS = {  # what each has besides the contiguous rules
    "CR": (),
    "+SDR": (Discontinuity.SOURCE,),
    "+TDR": (Discontinuity.TARGET,),
    "+BDR": (Discontinuity.BOTH, Discontinuity.STRICT),
    "-SBDR": (Discontinuity.BOTH,),
    "ALL": tuple(Discontinuity),
}
PATTERNS = {  # those of Zhang and Zong's Table 6, over the source's shape and the target's
    "a": "u1 u1|1u 1u",
    "b": "1u2 .*",
    "c": "1u2u 1u2u|u1u2 u1u2",
    "d": "u1u2u .*",
}
_KNOWN_LINKINGS = Linking.PARALLEL, Linking.CROSSED, Linking.STRICT
_DROP, _KEEP, _UNDECIDED = range(3)


class RuleError(SartorError):
    """One rule cannot be classed. Whoever knows its place adds that."""

    def __init__(self, rule: int, cause: str) -> None:
        super().__init__(cause)
        self.rule = rule


NO_LINKS = "a rule with gaps between words on both sides needs word links to be given a role"


@dataclass(frozen=True)
class Filter:
    """A rule is kept if it passes all four."""

    dropped_roles: frozenset[Role] = frozenset()
    configuration: str = "ALL"
    dropped_patterns: frozenset[str] = frozenset()
    min_count: int = 1

    @staticmethod
    def parse(
        drop: Iterable[str] = (),
        configuration: str = "ALL",
        patterns: Iterable[str] = (),
        min_count: int = 1,
    ) -> "Filter":
        """Names may be in any letter case."""
        return Filter(
            frozenset(Role[_one_of(name, Role.__members__, "role")] for name in drop),
            _one_of(configuration, CONFIGURATIONS, "configuration"),
            frozenset(_one_of(name, PATTERNS, "pattern") for name in patterns),
            min_count,
        )

    def as_options(self) -> dict[str, Any]:
        """The arguments of `parse`."""
        return {
            "drop": [role.name for role in Role if role in self.dropped_roles],
            "configuration": self.configuration,
            "patterns": sorted(self.dropped_patterns),
            "min_count": self.min_count,
        }

    def keeps_kind(self, kind: RuleKind) -> bool:
        return (
            kind.role not in self.dropped_roles
            and kind.discontinuity
            in (Discontinuity.CONTIGUOUS, *CONFIGURATIONS[self.configuration])
            and not any(
                re.fullmatch(PATTERNS[name], f"{kind.source} {kind.target}")
                for name in self.dropped_patterns
            )
        )

    def keeps(self, codes: Array, features: Array, names: Sequence[str]) -> Array:
        """For each rule. `names` are those of the features."""
        kinds, places = kinds_among(codes)
        verdicts = np.array([_verdict(self, kind) for kind in kinds], np.int8)[places]
        for rule in np.flatnonzero(verdicts == _UNDECIDED)[:1]:
            raise RuleError(rule, NO_LINKS)
        if self.min_count > 1:
            verdicts[_counts(features, names) < self.min_count] = _DROP
        return np.equal(verdicts, _KEEP)

    def keeps_rules(self, grammar: Grammar, names: Sequence[str]) -> Array:
        return self.keeps(kind_codes(grammar), grammar.features, names)

    def applied_to(self, grammar: Grammar, names: Sequence[str]) -> Grammar:
        if self == Filter():
            return grammar
        return grammar.only(self.keeps_rules(grammar, names))

    @cached_property
    def frames(self) -> Array:
        """The source sides worth extracting: by gaps between the words, before and after them."""
        frames = np.zeros((3, 2, 2), bool)
        for kind in filter(self.keeps_kind, extractable_kinds()):
            shape = kind.source
            frames[shape.count("u") - 1, int(shape[0] != "u"), int(shape[-1] != "u")] = True
        return frames


def extractable_kinds() -> Iterator[RuleKind]:
    """Both sides have words, and the source's gaps do not touch."""
    for gaps, orders in (("", [""]), ("1", ["1"]), ("12", ["12", "21"])):
        sources = [shape for shape in _shapes(gaps) if "12" not in shape]
        for source, target in product(sources, [s for order in orders for s in _shapes(order)]):
            has_choice = min(source.count("u"), target.count("u")) > 1
            yield from (
                RuleKind(source, target, each) for each in _KNOWN_LINKINGS[: 3 if has_choice else 1]
            )


def _shapes(gaps: str) -> list[str]:
    runs = list(product(["", "u"], repeat=len(gaps) + 1))[1:]
    return [each[0] + "".join(map(str.__add__, gaps, each[1:])) for each in runs]


@cache
def _verdict(chosen: Filter, kind: RuleKind) -> int:
    linkings = _KNOWN_LINKINGS if kind.linking is Linking.UNKNOWN else [kind.linking]
    verdicts = {chosen.keeps_kind(kind._replace(linking=each)) for each in linkings}
    return _UNDECIDED if len(verdicts) > 1 else _KEEP if verdicts.pop() else _DROP


def _counts(features: Array, names: Sequence[str]) -> Array:
    """From cdec's feature and ours, log10(1 + count), or from Joshua's, exp(1 - count)."""
    if "CountEF" in names:
        return np.round(10.0 ** features[:, names.index("CountEF")] - 1)
    if "RarityPenalty" in names:
        rarity = np.maximum(features[:, names.index("RarityPenalty")], 1e-37)
        return np.round(1 - np.log(rarity))
    if len(features):
        raise RuleError(0, "a filter by count needs the feature CountEF or RarityPenalty")
    return np.empty(0)


def _one_of(name: str, choices: Iterable[str], what: str) -> str:
    for choice in choices:
        if name.strip().casefold() in (choice.casefold(), choice.lstrip("+").casefold()):
            return choice
    raise SartorError(f"{name!r} is not a {what}; choose from {', '.join(choices)}")
