"""How a memory usually translates a word or a phrase, by co-occurrence in samples of its pairs."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import regex

from sartor.memory.snapshot import Snapshot
from sartor.memory.store import Store
from sartor.memory.terms import index_words
from sartor.text.inline.masking import Pair
from sartor.text.terms.agreement import is_determiner
from sartor.text.terms.inflection import MIN_STEM, fold, is_noun, stems
from sartor.text.terms.lexeme import Lexeme, citation_forms, head_of
from sartor.text.terms.paradigms import paradigms_of
from sartor.text.words import Span, is_unspaced

if TYPE_CHECKING:
    from sartor.memory.view import MemoryView

SAMPLE = 1000  # pairs of the whole memory
USES = 32  # pairs that have one phrase
MAX_LENGTH = 2000  # characters on one side of a pair in a sample
STALE = 0.02  # the share by which the memory must grow for new samples to be drawn
CACHED = 2048  # phrases
RIVALS = 10  # frequent words of a phrase's pairs, among which its translation is sought
CONSTANT = 0.75  # the share of a word's pairs in which another must be, to belong to it
FUNCTION_WORD = 0.015  # the share of pairs from which a short word is one

_WORD = regex.compile(r"\w+['’]?|[^\w\s]")
_BETWEEN_ASCII = re.compile("[^a-z]+")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_BETWEEN = regex.compile(r"[^\p{L}\p{M}]+")


class Rendering(NamedTuple):
    text: str  # in its most frequent form
    share: float  # of the phrase's pairs that have it
    dice: float


class Usage(NamedTuple):
    """Of a source phrase."""

    total: int  # of the pairs that have it
    pairs: list[Pair]  # a sample of them
    targets: list[str]  # theirs, as `searchable` gives them
    joined: str  # all of those, which rules most words out at once

    @property
    def translations(self) -> tuple[str, ...]:
        return tuple(pair.target for pair in self.pairs)

    def share(self, key: str) -> float:
        if not key or key not in self.joined:
            return 0.0
        return len([target for target in self.targets if key in target]) / len(self.targets)


def searchable(text: str) -> str:
    """Its folded words, with a space around each."""
    folded = f" {fold(text)} "  # the standard library's engine is quicker
    return (_BETWEEN_ASCII if folded.isascii() else _BETWEEN).sub(" ", folded)


class Lexicon:
    """It keeps what it has found, so it lags behind pairs that come later."""

    def __init__(self, memory: "MemoryView") -> None:
        self._memory, self.erasures, self.size = memory, memory.erasures, len(memory)
        self._snapshots = memory.snapshots()
        self.languages, self.paradigms = memory.languages, paradigms_of(memory.languages[1])
        self.count = lru_cache(16 * CACHED)(lambda phrase: self.having(phrase).size)
        self.singular = lru_cache(16 * CACHED)(self._singular)
        self.usage = lru_cache(CACHED)(self._usage)
        self.usual = lru_cache(CACHED)(self._usual)
        self.usual_before = lru_cache(CACHED)(self._usual_before)
        self.renderings = lru_cache(CACHED)(self._renderings)
        self._is_name = lru_cache(CACHED)(self._has_own_capital)
        self.lemma = lru_cache(16 * CACHED)(self._lemma)
        self.lexeme = lru_cache(CACHED)(self._lexeme)
        self.key = lru_cache(16 * CACHED)(self._key)
        self.frequency = lru_cache(16 * CACHED)(self._frequency)

    def is_stale(self) -> bool:
        has_grown = abs(len(self._memory) - self.size) > STALE * self.size
        return has_grown or self._memory.erasures != self.erasures

    @cached_property
    def sample(self) -> list[Pair]:
        return _short(self._snapshots(()).sample(SAMPLE).pairs())

    def having(self, phrase: str) -> Snapshot:
        """The pairs with all of its words. An English phrase's last word may be in the plural."""
        *first, last = index_words(phrase) or [""]
        plurals = [f"{last}s", f"{last}es", f"{last[:-1]}ies"] * self._takes_plural(last)
        return self._snapshots([*([word] for word in first), [last, *plurals]])

    def _singular(self, phrase: str) -> str:
        """Where it ends in an English plural whose singular the memory has."""
        for plural, ending in (("ies", "y"), ("s", ""), ("es", "")):
            singular = phrase.removesuffix(plural) + ending
            last = singular.rpartition(" ")[2]
            is_plural = phrase.endswith(plural) and not phrase.endswith("ss")
            if is_plural and self._takes_plural(last) and self._snapshots([[last]]).size:
                return singular
        return phrase

    def usage_in(self, phrase: str, pairs: Iterable[Pair], count: int) -> Usage:
        """Of `pairs`, which were drawn from so many, those that have its words side by side."""
        drawn = found = _short(pairs)
        if len(index_words(phrase)) > 1:
            wanted = searchable(phrase).strip()[: -1 if self._takes_plural(phrase) else None]
            found = [pair for pair in drawn if wanted in searchable(pair.source)]
        targets = [searchable(pair.target) for pair in found]
        return Usage(
            round(count * len(found) / max(1, len(drawn))), found, targets, "".join(targets)
        )

    def dice(self, usage: Usage, key: str) -> float:
        """Of a source phrase and a target word."""
        together = usage.share(key) * usage.total
        alone = max(self.frequency(key) * self.size, together)
        return 2 * together / (usage.total + alone) if together else 0.0

    def is_word(self, word: str) -> bool:
        """Whether the targets of the sample have that very form."""
        return word.lower() in self._words

    def is_function_word(self, word: str) -> bool:
        limit = FUNCTION_WORD * (1 if self.languages[1].uses_spaces else 6)
        key = self.key(word) if is_unspaced(word) else searchable(word)
        is_short = len(word) <= MIN_STEM and not is_noun(word, self.paradigms)
        if len(word) < MIN_STEM and self.frequency(key) > 5 * limit:  # such as `Sie`
            is_short = True
        return word.isalpha() and (
            is_determiner(word, self.paradigms) or (is_short and self.frequency(key) > limit)
        )

    def _renderings(self, phrase: str) -> list[Rendering]:
        """The best first. Each is sought in the pairs that have none of the earlier ones."""
        found: list[Rendering] = []
        rest = usage = self.usage(phrase)
        while len(rest.pairs) > len(found) and len(found) < 3:
            if not (best := self._best(phrase, rest)):
                break
            found.append(best._replace(share=best.share * len(rest.pairs) / len(usage.pairs)))
            key = self.key(best.text)
            pairs = [p for p, t in zip(rest.pairs, rest.targets, strict=True) if key not in t]
            rest = self.usage_in("", pairs, round(usage.total * len(pairs) / len(usage.pairs)))
        return found

    def _usage(self, phrase: str) -> Usage:
        found = self.having(phrase)
        return self.usage_in(phrase, found.sample(USES).pairs(), found.size)

    def _usual(self, phrase: str) -> Rendering | None:
        return self._best(phrase, self.usage(phrase))

    def _usual_before(self, phrase: str, store: Store, pair_id: int) -> Rendering | None:
        found = self.having(phrase)
        earlier = {
            own: ids[ids < pair_id] if own is store else ids for own, ids in found.ids.items()
        }
        found = found._replace(ids=earlier)
        usual = self._best(phrase, self.usage_in(phrase, found.sample(USES).pairs(), found.size))
        return usual if usual and usual.share >= 0.5 else None

    def uses(self, text: str) -> tuple[str, ...]:
        """The latest translations that may have it. This reads the whole memory if they are few."""
        head = stems(head_of(text, self.paradigms), self.paradigms)[-2:][0]
        return tuple(match.target for match in self._memory.concordance(head, USES))

    def _lexeme(self, text: str, uses: tuple[str, ...] = (), searches: bool = False) -> Lexeme:
        uses += self.uses(text) if searches else ()
        lexeme = Lexeme.of(text, (use for use in uses if len(use) <= MAX_LENGTH), self.paradigms)
        if searches and not lexeme.forms and self.paradigms.linking:  # a compound has its head's
            heads = (text[at:] for at in range(3, len(text) - MIN_STEM + 1))
            known = (h.capitalize() if text.istitle() else h for h in heads if self.is_word(h))
            if head := next(filter(None, map(self.in_sample, known)), None):
                return lexeme._replace(genders=head.genders)
        return lexeme

    def _lemma(self, text: str, span: Span, phrase: str, is_plural: bool | None) -> str:
        """Of what translates the phrase there, and is the same part of speech as usual."""
        usual = self.usual(phrase)
        like = self.lexeme(usual.text, self.usage(phrase).translations) if usual else None
        found = citation_forms(text, span, like, is_plural, self.paradigms)
        return next(filter(self.is_word, found[:2]), found[0])

    def in_sample(self, word: str) -> Lexeme | None:
        """If it has a few uses there."""
        uses = [pair.target for pair in self.sample if word in pair.target][:USES]
        return self.lexeme(word, tuple(uses)) if len(uses) > 2 else None

    def _key(self, word: str) -> str:
        """What a searchable text has if it has the word, in any form."""
        if is_unspaced(word):
            return word
        longest = max(word.split(" "), key=len)
        found = stems(longest, self.paradigms)
        if self.paradigms.is_head_first:  # the stem of `celle` would be found in `cellule`
            found = [each for each in found if each[MIN_STEM:] or each == longest.removesuffix("s")]
        stem = fold([*found, longest][0])
        if len(stem) < MIN_STEM:
            return f" {stem} "
        return stem if self.paradigms.linking else f" {stem}"

    def _frequency(self, key: str) -> float:
        return min(1.0, self._targets.count(key) / max(1, len(self.sample)))

    @cached_property
    def _targets(self) -> str:
        return searchable(" ".join(pair.target for pair in self.sample))

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(_BETWEEN.split(" ".join(pair.target for pair in self.sample).lower()))

    def _takes_plural(self, word: str) -> bool:
        return self.languages[0].code == "en" and len(word) > 2

    def _best(self, phrase: str, usage: Usage) -> Rendering | None:
        counts = Counter(word for pair in usage.pairs for word in set(self.units(pair.target)))
        frequent = (word for word, _ in sorted(counts.items(), key=lambda e: (-e[1], e[0])))
        keys: dict[str, str] = {}
        for word in frequent:
            if len(keys) < RIVALS * (1 + is_unspaced(word)) and not self.is_function_word(word):
                keys.setdefault(self.key(word), word)
        scored = [(self.dice(usage, key), usage.share(key), word) for key, word in keys.items()]
        if not scored:
            return None
        # A part of a Chinese word is found wherever the whole is.
        dice, share, word = max(scored, key=lambda e: e[0] + is_unspaced(e[2]) * len(e[2]) / 20)
        return Rendering(self._whole(word, phrase, usage) if share >= 0.5 else word, share, dice)

    def units(self, text: str) -> list[str]:
        """Its words. With no spaces to tell them, any two to four characters may be one."""
        runs = _LETTERS.findall(text)
        if self.languages[1].uses_spaces:
            return runs
        parts = (
            run[at : at + n] for run in runs for n in (2, 3, 4) for at in range(len(run) - n + 1)
        )
        return [*filter(str.isascii, runs), *filter(is_unspaced, parts)]

    def _whole(self, word: str, phrase: str, usage: Usage) -> str:
        """In the form that it has for the phrase as given, and with words that always join it."""
        if is_unspaced(word):
            return word
        key, spelling = self.key(word), searchable(phrase)
        exact = [pair for pair in usage.pairs if spelling in searchable(pair.source)]
        windows = Counter[tuple[str, ...]]()
        for pair in exact or usage.pairs:
            words = _WORD.findall(pair.target)
            for at in [n for n, each in enumerate(words) if self.key(each) == key][:1]:
                before = searchable(pair.source).partition(spelling)[0].split()[-1:]
                is_determined = any(
                    is_determiner(each, paradigms_of(self.languages[0])) for each in before
                )
                if not at and not (is_determined and self.paradigms.capitalises_nouns):
                    words[at] = words[at] if self._is_name(words[at]) else words[at].lower()
                spans = ((at - a, at + b + 1) for a in range(3) for b in range(4 - a) if a <= at)
                windows.update({tuple(words[start:end]) for start, end in spans})
        alone = Counter({window: n for window, n in windows.items() if len(window) == 1})
        longer = [
            window
            for window, count in windows.items()
            if count >= max(3, CONSTANT * alone.total()) and self._may_be_a_term(window)
        ]
        best = max(longer, key=len, default=())
        if len(best) < 2 or self._has_companion(phrase, usage):
            best = max(alone, key=lambda w: (alone[w], -len(w[0])), default=(word,))
        return regex.sub("(?<=['’]) ", "", " ".join(best))

    def _has_own_capital(self, word: str) -> bool:
        """Whether its capitals are its own, and not just those of a sentence's start."""
        inner = regex.compile(rf"\w {regex.escape(word)}")
        return not word.istitle() or any(word in t and inner.search(t) for _, t in self.sample)

    def _may_be_a_term(self, words: Sequence[str]) -> bool:
        is_prose = all(word[0].isalpha() for word in words)
        return is_prose and not any(map(self.is_function_word, (words[0], words[-1])))

    def _has_companion(self, phrase: str, usage: Usage) -> bool:
        """Another source word that is nearly always with it, and so may be what is translated."""
        counts = Counter(word for pair in usage.pairs for word in set(index_words(pair.source)))
        return any(
            count >= CONSTANT * len(usage.pairs)
            and word.isalpha()
            and not searchable(phrase).strip().startswith(word[:-1])
            and word not in phrase
            and 3 * self.count(word) < self.size
            for word, count in counts.items()
        )


def _short(pairs: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in pairs if max(map(len, pair)) <= MAX_LENGTH]
