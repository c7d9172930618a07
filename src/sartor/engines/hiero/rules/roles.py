"""Sorts rules as Zhang and Zong do: by discontinuity, by role and by pattern."""

from enum import Enum, IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from sartor.engines.hiero.hashing import number_keys
from sartor.engines.hiero.kernels import Array, inner, kernel
from sartor.engines.hiero.rules.grammar import GAP_1, GAP_2, Grammar

# A shape spells a side as `u` for each run of words, and `1` and `2` for the gaps.
_ELEMENTS = " u12"
_SHAPE_BITS = 10


class Role(Enum):
    LPR = "lexical phrase"
    RR = "reordering"
    SDR = "source-discontinuous"
    TDR = "target-discontinuous"
    SBDR = "strict both-side discontinuous"
    CR1NT = "composed, one gap"
    CR2NT = "composed, two gaps"


class Discontinuity(Enum):
    CONTIGUOUS = "contiguous"
    SOURCE = "source-only"
    TARGET = "target-only"
    BOTH = "both-side"
    STRICT = "strict both-side"


class Linking(IntEnum):
    """How the runs of a rule that has several on both sides are linked."""

    PARALLEL = 0
    CROSSED = 1
    STRICT = 2  # a run is linked to two on the other side
    UNKNOWN = 3  # the rule has no links


class RuleKind(NamedTuple):
    """All that a rule's classes depend on."""

    source: str
    target: str
    linking: Linking = Linking.PARALLEL

    @staticmethod
    @cache
    def decode(code: int) -> "RuleKind":
        shapes = divmod(code >> 2, 1 << _SHAPE_BITS)
        source, target = (
            "".join(_ELEMENTS[int(d)] for d in np.base_repr(s, 4)).strip() for s in shapes
        )
        return RuleKind(source, target, Linking(code & 3))

    @property
    def discontinuity(self) -> Discontinuity:
        in_source, in_target = self.source.count("u") > 1, self.target.count("u") > 1
        if in_source and in_target:
            return Discontinuity.STRICT if self.linking is Linking.STRICT else Discontinuity.BOTH
        if in_source or in_target:
            return Discontinuity.SOURCE if in_source else Discontinuity.TARGET
        return Discontinuity.CONTIGUOUS

    @property
    def role(self) -> Role:
        if "1" not in self.source:
            return Role.LPR
        if role := _DISCONTINUOUS_ROLES.get(self.discontinuity):
            return role
        swaps_gaps = 0 <= self.target.find("2") < self.target.find("1")
        turns_round = {self.source, self.target} == {"u1", "1u"}
        if swaps_gaps or turns_round or self.linking is Linking.CROSSED:
            return Role.RR
        return Role.CR2NT if "2" in self.source else Role.CR1NT

    @property
    def pattern(self) -> str:
        """Such as `<u X1 v X2, u' X2 v' X1>`."""
        sides = []
        for shape, prime in ((self.source, ""), (self.target, "'")):
            letters, gap = iter("uvw"), "X{}" if "2" in shape else "X"
            sides.append(
                " ".join(next(letters) + prime if e == "u" else gap.format(e) for e in shape)
            )
        return f"<{sides[0]}, {sides[1]}>"


_DISCONTINUOUS_ROLES = {
    Discontinuity.SOURCE: Role.SDR,
    Discontinuity.TARGET: Role.TDR,
    Discontinuity.STRICT: Role.SBDR,
}


def kind_codes(grammar: Grammar) -> Array:
    """Each rule's kind, as a number."""
    codes = np.empty(len(grammar.rules), np.int32)
    _encode(grammar.rules, grammar.symbols, grammar.links, codes)
    return codes


def kinds_among(codes: Array) -> tuple[list[RuleKind], Array]:
    """The kinds that occur, and each code's place among them."""
    places, firsts = number_keys(codes.astype(np.int64))
    return list(map(RuleKind.decode, codes[firsts].tolist())), places


@kernel
def _encode(rules: Array, symbols: Array, links: Array, codes: Array) -> None:
    for index in range(len(rules)):
        rule = rules[index]
        source, target = symbols[rule.source : rule.target], symbols[rule.target : rule.stop]
        source_shape, source_runs = _shape(source)
        target_shape, target_runs = _shape(target)
        linking = Linking.PARALLEL
        if source_runs > 1 and target_runs > 1:
            linking = _linking(source, target, links[rule.links : rule.links_stop])
        codes[index] = (source_shape << _SHAPE_BITS | target_shape) << 2 | linking.value


@inner
def _shape(side: Array) -> tuple[int, int]:
    """Two bits an element, and the number of runs."""
    shape = runs = 0
    for symbol in side:
        if symbol in (GAP_1, GAP_2):
            shape = shape << 2 | 1 - symbol
        elif shape & 3 != 1:
            shape, runs = shape << 2 | 1, runs + 1
    return shape, runs


@inner
def _linking(source: Array, target: Array, links: Array) -> Linking:
    joined = 0  # a bit for each source run with each target run
    for i, j in links:
        if source[i] not in (GAP_1, GAP_2) and target[j] not in (GAP_1, GAP_2):
            joined |= 1 << 3 * (_shape(source[: i + 1])[1] - 1) + _shape(target[: j + 1])[1] - 1
    linking = Linking.PARALLEL if joined else Linking.UNKNOWN
    for later in range(9):
        for earlier in range(later if joined >> later & 1 else 0):
            if joined >> earlier & 1:
                if earlier // 3 == later // 3 or earlier % 3 == later % 3:
                    return Linking.STRICT
                if earlier % 3 > later % 3:
                    linking = Linking.CROSSED
    return linking
