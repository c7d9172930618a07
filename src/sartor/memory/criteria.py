"""Which of a store's pairs are meant, as SQL. Users' text goes in as parameters only."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sartor.errors import SartorError
from sartor.text.languages import Language

_TAGS, _SPACES = re.compile(r"</?\w[^<>]*>"), re.compile(r"\s+")
_LISTED = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Criteria:
    """Pairs that meet all that is given. Texts and languages may be on either side."""

    origins: Sequence[str] | None = None
    languages: Sequence[Language] = ()  # one without a region stands for all of its regions
    texts: Sequence[str] = ()  # whole segments
    pair: Sequence[str] = ()  # both segments
    containing: str = ""
    also_in_context: bool = False

    def as_sql(self, held: Collection[Language]) -> tuple[str, list[str]]:
        """A condition and its parameters, for a store that holds these languages."""
        clauses = list(self._clauses(held))
        condition = " AND ".join(f"({clause})" for clause, _ in clauses) or "1"
        return condition, [value for _, values in clauses for value in values]

    def _clauses(self, held: Collection[Language]) -> Iterator[tuple[str, list[str]]]:
        yield from (("? IN (source, target)", [text]) for text in self.texts)
        if self.pair:
            yield "(source, target) IN (VALUES (?, ?), (?, ?))", [*self.pair, *self.pair[::-1]]
        if self.containing:
            # LIKE is fast, but knows only ASCII: it finds the rows that are worth a close look.
            phrase = folded(self.containing)
            core = max(re.findall("[a-z0-9]+", phrase), key=len, default="")
            columns = ["source", "target", *["context"] * self.also_in_context]
            tests = (f"{name} LIKE ? AND instr(folded({name}) || {name}, ?)" for name in columns)
            yield " OR ".join(tests), [f"%{core}%", phrase] * len(columns)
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


def folded(text: str) -> str:
    """As a reader sees it: whatever its case, tags, spaces and composition of accents."""
    return _SPACES.sub(" ", unicodedata.normalize("NFC", _TAGS.sub("", text) or text).lower())
