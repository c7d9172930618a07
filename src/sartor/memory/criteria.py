"""Which of a store's pairs are meant, as SQL. Users' text goes in as parameters only."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sartor.errors import SartorError
from sartor.memory.phrases import folded
from sartor.text.languages import Language

_ANYWHERE = [
    "is_in_text(?, source)",
    "is_in_text(?, target)",
    "context != '' AND is_in_text(?, context)",
    "source_markup != '' AND is_in_markup(?, source_markup)",
    "target_markup != '' AND is_in_markup(?, target_markup)",
]
_LISTED = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Criteria:
    """Pairs that meet all that is given. Texts and languages may be on either side."""

    origins: Sequence[str] | None = None
    languages: Sequence[Language] = ()  # one without a region stands for all of its regions
    texts: Sequence[str] = ()  # whole segments
    pair: Sequence[str] = ()  # both segments
    fingerprints: Sequence[int] | None = None
    containing: str = ""
    is_thorough: bool = False  # then every pair is read whole, its context and markup too

    def as_sql(self, held: Collection[Language]) -> tuple[str, list[str]]:
        """A condition and its parameters, for a store that holds these languages."""
        clauses = list(self._clauses(held))
        condition = " AND ".join(f"({clause})" for clause, _ in clauses) or "1"
        return condition, [value for _, values in clauses for value in values]

    def _clauses(self, held: Collection[Language]) -> Iterator[tuple[str, list[str]]]:
        yield from (("? IN (source, target)", [text]) for text in self.texts)
        if self.pair:
            yield "(source, target) IN (VALUES (?, ?), (?, ?))", [*self.pair, *self.pair[::-1]]
        if self.fingerprints is not None:
            yield f"fingerprint {_LISTED}", [json.dumps(list(self.fingerprints))]
        if self.containing and self.is_thorough:
            yield " OR ".join(_ANYWHERE), [self.containing] * len(_ANYWHERE)
        elif self.containing:
            # LIKE is fast, but knows only ASCII: it finds the rows that are worth a close look.
            letters = unicodedata.normalize("NFC", self.containing).lower()
            core = max(re.findall("[a-z0-9]+", letters), key=len, default="")
            tests = (f"{name} LIKE ? AND is_in_text(?, {name})" for name in ("source", "target"))
            yield " OR ".join(tests), [f"%{core}%", self.containing] * 2
        if self.origins is not None:
            yield f"name {_LISTED}", [json.dumps(list(self.origins))]
        for wanted in self.languages:
            regions = [each for each in held if each.serves(wanted)]
            names = json.dumps(
                [str(each) for each in regions if wanted.region in ("", each.region)]
            )
            yield f"source_language {_LISTED} OR target_language {_LISTED}", [names, names]


def refuse_blank(what: str, *texts: str | None) -> None:
    """A blank would stand for the current folder, or be found in every pair."""
    if any(text is not None and not folded(text).strip() for text in texts):
        raise SartorError(f"{what} must not be blank")
