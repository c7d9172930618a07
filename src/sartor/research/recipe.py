"""What a sentence learns from, and how."""

from dataclasses import dataclass, replace
from os import PathLike

from sartor.errors import SartorError

NAMES = ("default", "paper")
SIMILARITIES = ("levenshtein", "embedding", "encoder")
COVERAGES = ("none", "phrases", "rules")
MAX_PAIRS = 1000


@dataclass(frozen=True)
class Recipe:
    """A sentence is near if its best match reaches `threshold`, and otherwise far.

    Where a count is None, the paper's recipe takes the paper's, and the default one decides
    sentence by sentence.
    """

    name: str = "default"
    similarity: str = "levenshtein"
    threshold: float = 0.4
    near_pairs: int | None = None
    far_pairs: int | None = None
    coverage: str = "none"  # how a far sentence finds its pairs, if not by similarity
    phrase_table: str | PathLike[str] | None = None  # for `phrases`; default: the memory's own
    grammar: bool = True  # whether the default recipe leans on the grammar's hypotheses

    def __post_init__(self) -> None:
        for what, choices in (
            ("name", NAMES),
            ("similarity", SIMILARITIES),
            ("coverage", COVERAGES),
        ):
            if (value := getattr(self, what)) not in choices:
                raise SartorError(
                    f"a recipe's {what} is one of {', '.join(choices)}, not {value!r}"
                )
        if not 0 <= self.threshold <= 1:
            raise SartorError("the threshold is a similarity, from 0 to 1")
        if not all(0 <= (count or 0) <= MAX_PAIRS for count in (self.near_pairs, self.far_pairs)):
            raise SartorError(f"a sentence can learn from 0 to {MAX_PAIRS:,} pairs")
        if self.phrase_table and self.coverage != "phrases":
            raise SartorError("a phrase table is for the coverage `phrases`")

    @property
    def is_default(self) -> bool:
        return self == Recipe()

    @property
    def is_default_but_for_grammar(self) -> bool:
        return replace(self, grammar=True).is_default

    @property
    def tunes_all_weights(self) -> bool:
        return self.name == "paper"

    @property
    def uses_grammar(self) -> bool:
        return self.grammar and not self.tunes_all_weights

    def count(self, *, is_near: bool) -> int | None:
        given = self.near_pairs if is_near else self.far_pairs
        return (1 if is_near else 128) if given is None and self.name == "paper" else given
