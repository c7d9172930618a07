"""Terms that a translation must use."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from sartor.errors import SartorError
from sartor.formats.corpora.units import ReadOptions
from sartor.memory.importing import OtherLanguagesError, read_pairs
from sartor.text.inline.codes import blank_codes
from sartor.text.languages import Language
from sartor.text.terminology import Term
from sartor.text.words import words

_KEY = 2  # letters of a term's first word that no ending changes


class Glossary:
    def __init__(
        self, pairs: Iterable[tuple[str, str]] = (), source: str | Language = "en"
    ) -> None:
        """A source that is listed twice may be translated either way."""
        entries: dict[str, tuple[str, list[str]]] = {}  # its first spelling, and its targets
        for term, target in pairs:
            if not (term.strip() and target.strip()):
                raise SartorError("a glossary entry needs text on both sides")
            key = term if term.isupper() else term.casefold()
            entries.setdefault(key, (term, []))[1].append(target)
        is_english = Language.parse(source).code == "en"
        self._by_start: dict[str, list[Term]] = {}
        for term, targets in entries.values():
            entry = Term(term, tuple(dict.fromkeys(targets)), is_english)
            self._by_start.setdefault(words(term.lower())[0][:_KEY], []).append(entry)

    def __iter__(self) -> Iterator[Term]:
        return (term for terms in self._by_start.values() for term in terms)

    @staticmethod
    def read(paths: Iterable[Path], options: ReadOptions, may_be_empty: bool = False) -> "Glossary":
        """If it `may_be_empty`, a file for other languages is passed over."""
        pairs = []
        for path in paths:
            with suppress(*[OtherLanguagesError] * may_be_empty):
                pairs += read_pairs(path, options)
        return Glossary(pairs, options.source or "en")

    def terms_in(self, text: str) -> list[Term]:
        """Where terms overlap, the longer one counts: `oil seal` and not `seal`."""
        if not self._by_start:
            return []
        text = " ".join(blank_codes(text).split())
        lowered = text.lower()
        starts = dict.fromkeys(word[:_KEY] for word in words(lowered))
        found = [
            (span, term)
            for start in starts
            for term in self._by_start.get(start, ())
            if all(word[:-1] in lowered for word in term.source.lower().replace("-", " ").split())
            for span in term.spans(text)
        ]
        taken: set[int] = set()
        terms = []
        for span, term in sorted(found, key=lambda each: -len(each[1].source)):
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                terms.append(term)
        return list(dict.fromkeys(terms))
