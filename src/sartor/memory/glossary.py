"""Terms that a translation must use, must not use, or must leave as they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from sartor.errors import SartorError
from sartor.formats.corpora.term_status import FORBIDDEN, UNTRANSLATABLE
from sartor.formats.corpora.units import ReadOptions
from sartor.memory.importing import OtherLanguagesError, read_terms
from sartor.text.inline.codes import blank_codes
from sartor.text.languages import Language
from sartor.text.terms.term import Term
from sartor.text.words import Span, words

_KEY = 8  # letters of a term's first word, at most, by which it is looked up

Status = Literal["use", "forbidden", "untranslatable"]


class GlossaryEntry(NamedTuple):
    source: str
    target: str = ""
    status: Status = "use"


class Glossary:
    def __init__(
        self,
        pairs: Iterable[tuple[str, str]] = (),
        source: str | Language = "en",
        *,
        forbidden: Iterable[tuple[str, str]] = (),
        untranslatable: Iterable[str] = (),
    ) -> None:
        """A source that is listed twice may be translated either way.

        A `forbidden` translation whose source is empty is forbidden in every sentence.
        """
        self.untranslatable = tuple(dict.fromkeys(each.strip() for each in untranslatable))
        pairs, forbidden = [*pairs], [*forbidden]
        self.entries = [
            *(GlossaryEntry(*pair) for pair in pairs),
            *(GlossaryEntry(*pair, "forbidden") for pair in forbidden),
            *(GlossaryEntry(each, "", "untranslatable") for each in self.untranslatable),
        ]
        if not all(
            side.strip()
            for side in [*chain(*pairs), *self.untranslatable, *(t for _, t in forbidden)]
        ):
            raise SartorError("a glossary entry needs text on both sides")
        spellings: dict[str, str] = {}  # the first of each source
        targets, avoided = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for found, listed in ((targets, pairs), (avoided, forbidden)):
            for term, target in (map(str.strip, pair) for pair in listed):
                key = term if term.isupper() else term.casefold()
                found[spellings.setdefault(key, term)].append(target)
        self._terms: list[Term] = []
        self._by_start: dict[str, list[int]] = {}
        is_english = Language.parse(source).code == "en"
        self._names = {Term(each, (each,), is_english) for each in self.untranslatable}
        for name in sorted(self._names):  # first, as they overrule the same word in lower case
            self._add(name)
        for term in spellings.values():
            allowed = (each for each in dict.fromkeys(targets[term]) if each not in avoided[term])
            self._add(Term(term, tuple(allowed), is_english, tuple(dict.fromkeys(avoided[term]))))

    def __iter__(self) -> Iterator[Term]:
        return iter(dict.fromkeys(self._terms))

    @staticmethod
    def of(terms: Iterable[Term]) -> "Glossary":
        glossary = Glossary()
        for term in terms:
            glossary._add(term)
        return glossary

    @staticmethod
    def from_entries(entries: Sequence[GlossaryEntry], source: Language) -> "Glossary":
        return Glossary(
            [each[:2] for each in entries if each.status == "use"],
            source,
            forbidden=[each[:2] for each in entries if each.status == "forbidden"],
            untranslatable=[each.source for each in entries if each.status == "untranslatable"],
        )

    @staticmethod
    def read(paths: Iterable[Path], options: ReadOptions, may_be_empty: bool = False) -> "Glossary":
        """If it `may_be_empty`, a file for other languages is passed over."""
        found = []
        for path in paths:
            with suppress(*[OtherLanguagesError] * may_be_empty):
                found += read_terms(path, options)
        return Glossary(
            [pair for pair, status in found if not status],
            options.source or "en",
            forbidden=[pair for pair, status in found if status == FORBIDDEN],
            untranslatable=[pair.source for pair, status in found if status == UNTRANSLATABLE],
        )

    def terms_in(self, text: str, *others: "Glossary") -> list[Term]:
        """Where terms overlap, the longer one counts: `oil seal` and not `seal`.

        Of two that are as long, that of this glossary does, and then those of the `others`.
        """
        if not any(each._terms for each in (self, *others)):
            return []
        text = " ".join(blank_codes(text).split())
        found = [each for glossary in (self, *others) for each in glossary._found_in(text)]
        taken: set[int] = set()
        terms = [self._terms[n] for n in self._by_start.get("", ()) if not self._terms[n].source]
        for span, term in sorted(found, key=lambda each: each[0][0] - each[0][1]):
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span) if term.targets else ())
                terms.append(term)
        return list(dict.fromkeys(terms))

    def _add(self, term: Term) -> None:
        spellings = term.source.lower(), term.source.lower().replace("-", "")
        firsts = ("".join(words(each)[:1]) for each in spellings)
        # An ending may take the place of the last letter.
        for start in {first[: max(2, len(first) - 1)][:_KEY] for first in firsts}:
            self._by_start.setdefault(start, []).append(len(self._terms))
        self._terms.append(term)

    def _found_in(self, text: str) -> Iterator[tuple[Span, Term]]:
        lowered = text.lower()
        for term in self._candidates(lowered):
            parts = term.source.lower().replace("-", " ").split()
            if term.source not in text and term in self._names:
                continue  # `Apple` is a name, and `apple` a word
            if all(word[:-1] in lowered for word in parts):
                yield from ((span, term) for span in term.spans(text))

    def _candidates(self, lowered: str) -> list[Term]:
        """Those that begin alike keep their order, since the first takes a word that both fit."""
        alike = defaultdict[str, set[int]](set)
        for word in words(lowered):
            for end in range(2, max(2, min(len(word), _KEY)) + 1):
                alike[word[:2]].update(self._by_start.get(word[:end], ()))
        return [self._terms[number] for numbers in alike.values() for number in sorted(numbers)]
