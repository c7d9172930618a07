"""The words around a noun that agree with it: what they say of it, and how they change with it."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import regex

from sartor.text.terms.paradigms import Paradigms, Row
from sartor.text.words import Span, replace_spans, with_plain_apostrophes

REACH = 6  # words, on either side
# Costs are in nats, like the log-likelihoods that they are added to.
UNCHANGED = 2.5  # of leaving a word alone that seems to agree
UNKNOWN = 5.0  # of changing one into what may be no word

_WORD = r"(?<![\w-])\p{L}++(?:['’](?=\p{L}|\Z)|(?![\w-]))"
_GAP = r"""(?:[\s"“„«»]|\bX?\d+\b)*+"""  # quotes, numbers and mask tokens part no phrase
_BEFORE = regex.compile(rf"(?r)(?P<word>{_WORD.replace('++', '+')}){_GAP[:-1]}(?:[\w-]+-)?\Z")
_AFTER = regex.compile(rf"(?P<gap>{_GAP},?\s*+)(?P<word>{_WORD})")

Options = list[tuple[float, str]]  # with their costs
IsWord = Callable[[str], bool]


class _Word(NamedTuple):
    text: str
    gap: str  # after it
    cells: tuple[str, ...] = ()  # what it is in each, if it agrees
    is_sure: bool = True


class NounPhrase:
    """The noun is at `span`. A reading is the index of a cell."""

    def __init__(self, text: str, span: Span, paradigms: Paradigms) -> None:
        self.text, self.span, self.paradigms = text, span, paradigms
        self.has_determiner = False
        self.declension = len(paradigms.adjectives) - 1
        self._start, self._words = self._read_before()

    def readings(self) -> list[int]:
        """Those that fit the words that surely agree, and if it can be, the others too."""
        cells = list(range(len(self.paradigms.cells)))
        for word in sorted(self._words, key=lambda word: not word.is_sure):
            if word.is_sure or self._has_adjectives_shape(word):
                cells = [c for c in cells if word.cells and _is(word.text, word.cells[c])] or cells
        return cells

    def likely_cases(self) -> str:
        """A pattern for them."""
        before = next((word.text for word in reversed(self._words) if not word.cells), "")
        rules = self.paradigms.cases
        return next((cases for word, cases in rules if regex.search(word, before)), "")

    def with_noun(self, noun: str, old: int, new: int, is_word: IsWord) -> Options:
        """The whole text, for a noun in another cell."""
        lefts = [self._options(word, old, new, is_word) for word in self._words]
        rights = list(self._after(old, new, is_word)) if old != new else []
        found = []
        for chosen in product(*lefts, *(options for _, options in rights)):
            costs, texts = zip(*chosen, (0.0, ""), strict=True)
            edits = [((self._start, self.span[1]), self._joined(texts[: len(lefts)], noun))]
            edits += zip((span for span, _ in rights), texts[len(lefts) :], strict=False)
            found.append((sum(costs), replace_spans(self.text, edits)))
        return found

    def _read_before(self) -> tuple[int, list[_Word]]:
        """Its determiners and adjectives, and one word more, which may contract with them."""
        paradigms, start = self.paradigms, self.span[0]
        raw: list[tuple[int, _Word]] = []
        while len(raw) < REACH and (found := _BEFORE.search(self.text, max(0, start - 80), start)):
            gap, start = self.text[found.end("word") : start] or " ", found.start("word")
            *first, last = _expanded(found["word"], paradigms)
            raw += [(start, _Word(last, gap)), *((start, _Word(word, " ")) for word in first)]
        determiners = [_determiner(word.text, paradigms) for _, word in raw]
        reach = 0
        while reach < len(raw) and not determiners[reach] and self._may_precede(raw, reach):
            reach += 1
        if determiner := next(iter(determiners[reach : reach + 1]), None):
            self.has_determiner, self.declension = True, determiner[1] or 0
        found_words = [self._adjective(word, self.has_determiner) for _, word in raw[:reach]]
        for (_, word), determiner in zip(raw[reach:], determiners[reach:], strict=True):
            # Only a language that puts its head first has two, as in `tous les`.
            agrees = determiner and (len(found_words) == reach or paradigms.is_head_first)
            found_words.append(word._replace(cells=determiner[0] if determiner and agrees else ()))
            if not agrees:
                break
        count = len(found_words)
        while count < len(raw) and raw[count][0] == raw[count - 1][0]:  # half of a contraction
            found_words.append(raw[count][1])
            count += 1
        return raw[count - 1][0] if raw else self.span[0], found_words[::-1]

    def _may_precede(self, raw: list[tuple[int, _Word]], at: int) -> bool:
        """An adjective, or an adverb before one."""
        word = raw[at][1]
        if self.paradigms.capitalises_nouns and word.text[0].isupper() and at + 1 < len(raw):
            return False
        if self.paradigms.is_head_first:
            return at < 2 and len(word.text) > 3 and bool(self._adjective(word).cells)
        is_adverb = at == 1 and any(_determiner(w.text, self.paradigms) for _, w in raw[2:3])
        return is_adverb or bool(self._adjective(word).cells)

    def _adjective(self, word: _Word, is_sure: bool = False) -> _Word:
        paradigms = self.paradigms
        rows = paradigms.adjectives
        for row in rows if paradigms.is_head_first else rows[self.declension :][:1]:
            endings = {ending for entry in row for ending in entry.split("|")}
            for ending in sorted(endings, key=len, reverse=True):
                stem = word.text[: len(word.text) - len(ending)]
                if word.text.lower().endswith(ending) and (stem[2:] or len(ending) > 3):
                    cells = tuple("|".join(stem + e for e in each.split("|")) for each in row)
                    is_sure = is_sure and not paradigms.is_head_first
                    return word._replace(cells=cells, is_sure=is_sure)
        return word

    def _has_adjectives_shape(self, word: _Word) -> bool:
        return bool(regex.search(self.paradigms.adjective, word.text.lower()))

    def _options(self, word: _Word, old: int, new: int, is_word: IsWord) -> Options:
        if not (word.cells and word.cells[new] and _is(word.text, word.cells[old])):
            return [(0.0, word.text)]
        changed = word.cells[new].split("|")[0]
        changed = changed.capitalize() if word.text[0].isupper() else changed
        if word.is_sure or changed == word.text:
            return [(0.0, changed)]
        if self._has_adjectives_shape(word) or is_word(changed):
            return [(0.0, changed), (UNCHANGED, word.text)]
        return [(0.0, word.text), (UNKNOWN, changed)]

    def _after(self, old: int, new: int, is_word: IsWord) -> Iterator[tuple[Span, Options]]:
        """Adjectives, up to the first word that is none, and a relative pronoun."""
        paradigms, at, skipped = self.paradigms, self.span[1], 0
        # What follows a copula agrees with the subject, and no preposition governs that.
        may_be_subject = "nom" in self.likely_cases()
        for _ in range(REACH):
            if not (found := _AFTER.match(self.text, at)):
                return
            word, at = _Word(found["word"], ""), found.end()
            following = _AFTER.match(self.text, at) if len(word.text) < 5 else None  # `in der`
            for each in filter(None, [found, following]):
                is_set_off = "," in found["gap"] or not paradigms.capitalises_nouns
                if is_set_off and (options := self._relative(each["word"], old, new)):
                    yield each.span("word"), options
                    return
            if with_plain_apostrophes(word.text) in paradigms.copulas.split():
                skipped += 1
            elif paradigms.is_head_first and "," not in found["gap"] and len(word.text) > 3:
                word = self._adjective(word)
                options = self._options(word, old, new, is_word)
                if skipped and not may_be_subject:
                    options = [(UNCHANGED * (text != word.text), text) for _, text in options]
                yield found.span("word"), options
                if not word.cells or min(options)[1] == word.text:
                    return
            else:
                return

    def _relative(self, word: str, old: int, new: int) -> Options:
        cells = self.paradigms.cells
        before, after = (".".join(cells[cell].split(".")[:2]) for cell in (old, new))
        forms = [
            row[cells.index(after + cell.removeprefix(before))]
            for row in self.paradigms.relatives
            for cell, form in zip(cells, row, strict=True)
            if cell.startswith(before) and form == word
        ]
        options = [(0.5 * rank, form) for rank, form in enumerate(dict.fromkeys(forms))]
        return options and [*options, (UNCHANGED, word)]

    def _joined(self, texts: tuple[str, ...], noun: str) -> str:
        """If the words before the noun come out as they were, they stay as they were written."""

        def contracted(before: Iterator[str], noun: str) -> str:
            text = "".join(own + word.gap for own, word in zip(before, self._words, strict=True))
            text += noun
            for pattern, replacement in self.paradigms.contractions:
                text = regex.sub(pattern, replacement, text, flags=regex.IGNORECASE)
            return text[: len(text) - len(noun)]

        written, old = self.text[self._start : self.span[0]], self.text[slice(*self.span)]
        text = contracted(iter(texts), noun)
        if text.lower() == with_plain_apostrophes(written).lower() or text == contracted(
            (word.text for word in self._words), old
        ):
            return written + noun
        return (text[:1].upper() if written[:1].isupper() else text[:1]) + text[1:] + noun


def is_determiner(word: str, paradigms: Paradigms) -> bool:
    return _determiner(_expanded(word, paradigms)[-1], paradigms) is not None


def _is(word: str, entry: str) -> bool:
    return with_plain_apostrophes(word).lower() in entry.lower().split("|")


def _expanded(word: str, paradigms: Paradigms) -> list[str]:
    full = dict(paradigms.expansions).get(with_plain_apostrophes(word).lower())
    return (full.capitalize() if word[0].isupper() else full).split() if full else [word]


def _determiner(word: str, paradigms: Paradigms) -> tuple[Row, int | None] | None:
    return _determiners(paradigms).get(with_plain_apostrophes(word).lower())


@cache
def _determiners(paradigms: Paradigms) -> dict[str, tuple[Row, int | None]]:
    return {
        form: determiner
        for determiner in reversed(paradigms.determiners)
        for entry in determiner[0]
        for form in entry.split("|")
    }
