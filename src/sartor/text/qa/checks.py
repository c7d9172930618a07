"""What can be wrong with a translation. All text here is masked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from sartor.text.address.formality import Formality, address_warnings
from sartor.text.inline.codes import Kind, find_codes
from sartor.text.inline.masking import MASK_TOKEN, Masked, Pair
from sartor.text.languages import Languages
from sartor.text.numbers import number_spans, reconcile
from sartor.text.qa.copies import copied_runs, copied_words, is_mostly_copied
from sartor.text.qa.negation import negation_issues
from sartor.text.segmentation import count_sentences
from sartor.text.words import UNKNOWN, size, words

CRITICAL, MAJOR, MODERATE, MINOR = 100, 10, 5, 1

_REPEATED = regex.compile(r"(?i)(?<!\w)(\w.{0,60}?)(?:\W{1,3}\1(?!\w)){2,}|(\w{2,20}?)\2{3,}")
_ECHOED = regex.compile(r"(?i)^(\w.+?)\W{1,3}\1\W*$")
_ARTICLES = frozenset("the der die das den dem des ein eine les une los las una het een".split())
_LABEL = regex.compile(r"\(\w{1,4}\)|(?<![(（][^)）]*)(?<!\w)(?:[a-z]|[0-9]{1,2}|[ivx]{1,4})\)")
_STRAY_X = regex.compile(r"\bX+\p{Ll}*\b|\p{Ll}X(?![0-9])")  # half of a mask token
_ANY_X = regex.compile(r"(?:\bx|X)(?![0-9])")
_NAME = regex.compile(r"\b\p{Lu}[\p{Latin}\p{Cyrillic}\p{Greek}\d_]+", regex.VERSION1)


class QaIssue(NamedTuple):
    message: str
    severity: int


@dataclass
class Checker:
    source: Masked
    examples: Sequence[Pair]  # what the model learnt from, and so may have leaked
    languages: Languages
    formality: Formality | None = None

    def check(
        self, translation: str, finished: bool = True, warnings: Sequence[str] = ()
    ) -> list[QaIssue]:
        """`warnings` are the engine's own."""
        _, missing, added = reconcile(self.source.text, translation, self.languages)
        issues = [*self._codes(translation), *self._leaks(translation), *self._shape(translation)]
        issues += (QaIssue(f"the number {number} is missing", MAJOR) for number in missing)
        issues += (
            QaIssue(f"the number {number} is not in the source", MAJOR)
            for number in added
            if not self._may_be_a_word(number)
        )
        addressed = address_warnings(
            Pair(self.source.text, translation), self.formality, self.languages
        )
        issues += (QaIssue(message, MAJOR) for message in addressed)
        issues += (QaIssue(warning, MINOR) for warning in warnings)
        if not finished:
            issues.append(QaIssue("the translation does not come to an end", 3 * MAJOR))
        if UNKNOWN in translation and UNKNOWN not in self.source.text:
            issues.append(QaIssue("a character that the model cannot write is missing", MINOR))
        return issues

    def _codes(self, translation: str) -> Iterator[QaIssue]:
        hidden = self.source.hidden
        written = [int(number) - 1 for number in MASK_TOKEN.findall(translation)]
        ordered = [
            index for index in written if 0 <= index < len(hidden) and hidden[index].keeps_order
        ]
        # What was prose in the source, under its file's syntaxes, is prose in the translation.
        prose = MASK_TOKEN.sub("…", self.source.text)
        invented = [
            code
            for code in find_codes(MASK_TOKEN.sub("…", translation))
            if code.kind is not Kind.LITERAL and code.text not in prose
        ]
        if sorted(written) != list(range(len(hidden))) or invented:
            yield QaIssue("a placeholder is lost, repeated or invented", CRITICAL)
        elif ordered != sorted(ordered):
            yield QaIssue("placeholders are out of order", CRITICAL)
        known = " ".join([prose, *(example.target for example in self.examples)])
        if hidden and _STRAY_X.search(translation) and not _ANY_X.search(known):
            yield QaIssue("a placeholder has left a stray X behind", MAJOR)

    def _leaks(self, translation: str) -> Iterator[QaIssue]:
        """A name is whatever an example carries over, with its capital, from source to target."""
        source = self.source.text.casefold()
        leaked = {
            name
            for example in self.examples
            for name in _names(example.source) & _names(example.target) & _names(translation)
            if name.casefold() not in source
        }
        yield from (
            QaIssue(f"“{name}” comes from a match, not the source", MAJOR)
            for name in sorted(leaked)
        )

        if any(_echoes(example, self.source.text, translation) for example in self.examples):
            yield QaIssue("the match is repeated, though its source differs", MAJOR)

        pair = Pair(self.source.text, translation)
        for message in negation_issues(pair, self.examples, self.languages):
            yield QaIssue(message, MAJOR)

    def _shape(self, translation: str) -> Iterator[QaIssue]:
        source = self.source.text
        expected, found = size(source), size(translation)
        pair = Pair(source, translation)
        if leaves_part_out(pair, self.languages) or not regex.search(r"\w", translation):
            yield QaIssue("part of the source may be left out", 2 * MAJOR)
        repeats = [p.search(translation) and not p.search(source) for p in (_REPEATED, _ECHOED)]
        if any(repeats) or found > 2 * expected + 25:
            yield QaIssue("the translation repeats itself or runs on", 2 * MAJOR)
        if _is_balanced(source) and not _is_balanced(translation):
            yield QaIssue("the brackets do not match", MAJOR)
        if self.languages[0].code != self.languages[1].code:
            yield from self._copies(pair)

    def _copies(self, pair: Pair) -> Iterator[QaIssue]:
        if is_mostly_copied(pair):
            if not any(map(is_mostly_copied, self.examples)):
                yield QaIssue("the source is left untranslated", MAJOR)
            return
        shown = {word for each in self.examples for word in copied_words(each)}
        for run in copied_runs(pair, self.languages[0]):
            if not shown.issuperset(run.lower().split()):
                yield QaIssue(f"“{run}” may be left untranslated", MINOR)

    def _may_be_a_word(self, number: str) -> bool:
        """Whether the source may spell the number out: `second` is often written `2`."""
        sources = set().union(*(_numbers(example.source) for example in self.examples))
        return any(
            number in _numbers(each.target) - _numbers(each.source) for each in self.examples
        ) or (len(number) == 1 and number not in sources)


def leaves_part_out(pair: Pair, languages: Languages) -> bool:
    source, target = map(count_sentences, pair, languages)
    return is_too_short(pair, lacks_a_sentence=target < source)


def is_too_short(pair: Pair, lacks_a_sentence: bool = False) -> bool:
    return size(pair.target) < (0.8 if lacks_a_sentence else 0.55) * size(pair.source) - 8


def _is_balanced(text: str) -> bool:
    """A label such as `a)` may lack its opening bracket."""
    marks, before = regex.sub(r"[^(（)）]", "", _LABEL.sub("", text)), None
    while marks != before:
        marks, before = regex.sub(r"[(（][)）]", "", marks), marks
    return not marks


def _echoes(example: Pair, source: str, translation: str) -> bool:
    """Whether the source adds or drops a word, and the translation does not follow."""
    if translation == example.target and _has_new_word(example.source, source):
        return True
    # A word may also come back cut short: `Dich` for `Dichtung`.
    known = words(example.target)
    has_nothing_new = all(
        any(each.startswith(word) for each in known) for word in words(translation)
    )
    return has_nothing_new and _has_new_word(source, example.source)


def _has_new_word(text: str, other: str) -> bool:
    """Whether `text` has a word, other than a very short one, with nothing like it in `other`."""
    letters = other.casefold().replace(" ", "")
    return any(
        size(word) > 2 and word not in _ARTICLES and word[:4] not in letters
        for word in words(text.casefold())
    )


def _names(text: str) -> set[str]:
    return {name for name in _NAME.findall(text) if not MASK_TOKEN.fullmatch(name)}


def _numbers(text: str) -> set[str]:
    return {text[start:end] for start, end in number_spans(text)}
