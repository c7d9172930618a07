"""Finds the terms that a confirmed pair translates otherwise than its memory does.

A source phrase has a usual translation, the pair lacks it, and another word stands in its place.
Most such pairs mean nothing by it, so most of this module rules cases out.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from statistics import mean
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import OSA

from sartor.memory.lexicon import MAX_LENGTH, Lexicon, Usage, searchable
from sartor.memory.links import LINK, Links, Token, tokens_of
from sartor.memory.terms import index_words
from sartor.text.inline.masking import Pair
from sartor.text.terms.agreement import NounPhrase, is_determiner
from sartor.text.terms.inflection import fold, is_noun, may_be_verb, occurrences
from sartor.text.terms.lexeme import Lexeme
from sartor.text.words import Span, is_unspaced, overlap

MIN_SHARE, MIN_DICE = 0.7, 0.3  # of a usual translation
MAX_UNEXPLAINED = 0.5  # of the other words; with more, the pair is a free rewording

# The posterior that a new term translates the phrase must outweigh the sum of these, less TRUST:
VARIATION = 3.0  # times the share of the phrase's pairs that do without its usual translation
REWORDING = 0.7  # times the share of the pair's other words that have no link
NO_NOUN = 0.55  # verbs and adjectives are put freely much more often
FAMILIAR = 0.35  # a common word may be there for another reason
TRUST, MIN_POSTERIOR = 0.1, 0.15
LEAD = 1.5  # it must also be so many times that of any other word

NEIGHBOUR = 4.0  # the odds for each word beside a new term that the old one has had there
TAKEN = 0.2  # the Dice coefficient with another source word that rules a new term out
FREQUENT = 0.02  # a share of the pairs; such a word does not begin or end a longer term

CONTEXTS = 200  # pairs of a phrase that are read, of which:
KNOWN_VARIANT = 0.12  # with this share of the new term, the memory itself has both translations
COLLOCATE = 0.03  # with this share beside the old term, a word goes with it and is no substitute
MIN_COHESION = 0.45

Chosen = Callable[[str], str | None]  # the choice in force for a source phrase


class Change(NamedTuple):
    source: Span
    target: Span


class _Lack(NamedTuple):
    """A source phrase whose expected translation is not there."""

    span: Span
    phrase: str
    expected: Lexeme
    dice: float = math.inf  # as for a term choice
    variation: float = 0.0


def changes(pair: Pair, lexicon: Lexicon, chosen: Chosen) -> list[Change]:
    """The pair is not in the memory yet. One that keeps to a choice makes it again."""
    if not lexicon.size or max(map(len, pair)) > MAX_LENGTH:
        return []
    comparison = _Comparison(pair, lexicon)
    found = filter(None, map(comparison.change, comparison.lacks(chosen)))
    both = [*comparison.kept(chosen), *found]
    return list({change.target: change for change in reversed(both)}.values())


class _Comparison:
    def __init__(self, pair: Pair, lexicon: Lexicon) -> None:
        self._pair, self._lexicon, self._paradigms = pair, lexicon, lexicon.paradigms
        self._searchable = searchable(pair.target)

    def kept(self, chosen: Chosen) -> Iterator[Change]:
        for span in self._phrases():
            if target := chosen(self._phrase(span)):
                for found in occurrences(target, self._pair.target, self._paradigms)[:1]:
                    yield Change(span, found.span)

    def lacks(self, chosen: Chosen) -> list[_Lack]:
        """Of phrases that overlap or have one translation, the one that is most closely tied."""
        lexicon, found = self._lexicon, []
        for span in self._phrases():
            phrase = self._phrase(span)
            if target := chosen(phrase):
                if not self._has(target):
                    found.append(_Lack(span, phrase, lexicon.lexeme(target, (), True)))
            elif (
                not all(map(self._is_as_usual, phrase.split()))
                and not self._is_as_usual(phrase)
                and (usual := lexicon.usual(phrase))
            ):
                if usual.share < MIN_SHARE or usual.dice < MIN_DICE or self._has(usual.text):
                    continue
                expected = lexicon.lexeme(usual.text, lexicon.usage(phrase).translations)
                variation = 1 - usual.share + 0.25 / len(lexicon.usage(phrase).pairs)
                if self._is_term(phrase, expected):
                    found.append(_Lack(span, phrase, expected, usual.dice, variation))
        lacks: list[_Lack] = []
        for lack in sorted(found, key=lambda each: -each.dice + each.phrase.count(" ") / 20):
            if not any(
                overlap(lack.span, other.span) or lack.expected.text == other.expected.text
                for other in lacks
            ):
                lacks.append(lack)
        return lacks

    def change(self, lack: _Lack) -> Change | None:
        usual = self._lexicon.usual(lack.phrase) if lack.dice == math.inf else None
        for found in occurrences(usual.text, self._pair.target, self._paradigms) if usual else ():
            return Change(lack.span, found.span)  # back to the memory's own
        if self._links.unexplained() > MAX_UNEXPLAINED or not (span := self._in_its_place(lack)):
            return None
        new = self._pair.target[slice(*span)]
        is_odd = self._is_typo(new, lack) or self._is_other_sense(new, lack)
        return None if is_odd else Change(lack.span, span)

    @cached_property
    def _links(self) -> Links:
        return Links(self._pair, self._lexicon)

    @cached_property
    def _source(self) -> list[Token]:
        return tokens_of(self._pair.source)

    @cached_property
    def _keys(self) -> set[str]:
        return set(map(self._lexicon.key, self._lexicon.units(self._pair.target)))

    def _phrases(self) -> Iterator[Span]:
        """Runs of words that may be terms. One in capitals is a keyword, unless all are."""
        tokens, source = self._source, self._pair.source
        for start, length in product(range(len(tokens)), (1, 2, 3, 4)):
            span = tokens[start].start, tokens[min(start + length, len(tokens)) - 1].end
            text = source[slice(*span)]
            if is_unspaced(text):
                yield from [span] * (text.isalpha() and len(text) == length > 1)
            elif length < 3 and regex.fullmatch(r"[ -]".join([r"\w{3,}"] * length), text):
                yield from [span] * (source.isupper() or not text.isupper())

    def _phrase(self, span: Span) -> str:
        return self._lexicon.singular(self._pair.source[slice(*span)].lower())

    def _has(self, text: str) -> bool:
        if " " in text:
            return bool(occurrences(text, self._pair.target, self._paradigms))
        return self._lexicon.key(text) in self._searchable

    def _is_as_usual(self, phrase: str) -> bool:
        """Or has no usual translation. This is quicker than finding what that is."""
        lexicon = self._lexicon
        if lexicon.count(phrase) < max(3, 1.4 * math.log10(lexicon.size)):
            return True
        usage = lexicon.usage(phrase)
        return any(usage.share(k) > 0.5 and lexicon.dice(usage, k) > 0.7 for k in self._keys)

    def _is_term(self, phrase: str, usual: Lexeme) -> bool:
        """No adverb or conjunction, and no two words that just happen to go together."""
        lexicon, key = self._lexicon, self._lexicon.key(usual.text)
        if " " in phrase:
            shares = (lexicon.dice(lexicon.usage(word), key) for word in phrase.split())
            return (usual.is_noun or is_unspaced(key)) and min(shares) > LINK / 2
        is_inflected = len(usual.forms) > 1 or may_be_verb(usual.text, self._paradigms)
        return usual.is_noun or is_inflected or not self._paradigms.determiners

    def _fit(self, token: Token, lack: _Lack) -> float:
        """The odds that it stands in the old term's place, by the words on its two sides."""
        if not self._is_alike(token, lack):
            return 0.0
        if is_unspaced(token.text):
            return 1.0
        text, key = self._pair.target, self._lexicon.key(lack.expected.text).strip()
        before = searchable(text[: token.start]).split()[-1:] or ["^"]
        after = searchable(text[token.end :]).split()[:1] or ["$"]
        uses = "\n".join(self._lexicon.usage(lack.phrase).targets)
        sides = rf"(?m)(?<!\w){before[0]} {key}", rf"(?m){key}\w* {after[0]}(?!\w)"
        return float(NEIGHBOUR ** (sum(bool(regex.search(side, uses)) for side in sides) - 0.5))

    def _in_its_place(self, lack: _Lack) -> Span | None:
        links = self._links
        lacking = [n for n, t in enumerate(links.source) if overlap((t.start, t.end), lack.span)]
        if not lacking or not links.target:
            return None
        is_taken = np.delete(links.scores, lacking, 1).max(1, initial=0) > TAKEN
        fits = [
            0.0 if is_taken[n] else self._fit(token, lack) for n, token in enumerate(links.target)
        ]
        posteriors, may_stand = links.posteriors(lacking, fits), list(map(bool, fits))
        best = max(range(len(posteriors)), key=lambda n: may_stand[n] * posteriors[n])
        is_no_noun = bool(self._paradigms.determiners) and not lack.expected.is_noun
        doubt = VARIATION * lack.variation + REWORDING * links.unexplained() + NO_NOUN * is_no_noun
        doubt += FAMILIAR * self._lexicon.is_word(links.target[best].text)
        if not may_stand[best] or posteriors[best] < max(doubt - TRUST, MIN_POSTERIOR):
            return None
        first = last = best
        is_part = posteriors > posteriors[best] * (0.2 if is_unspaced(lack.expected.text) else 0.6)
        is_part &= not is_no_noun
        while first and is_part[first - 1] and self._are_joined(*links.target[first - 1 :][:2]):
            first -= 1
        while is_part[last + 1 :][:1].any() and self._are_joined(*links.target[last:][:2]):
            last += 1
        while last > first + 1 and self._is_frequent(links.target[first]):
            first += 1
        while last > first + 1 and self._is_frequent(links.target[last]):
            last -= 1
        span = links.target[first].start, links.target[last].end
        new = self._lexicon.key(links.target[best].text)
        has_rival = any(
            may_stand[n]
            and LEAD * posteriors[n] > posteriors[best]
            and self._lexicon.key(token.text) != new
            for n, token in enumerate(links.target)
            if not first <= n <= last
        )
        is_long = last - first > (len(lack.expected.text) if is_unspaced(new) else 2)
        return None if has_rival or is_long else span

    def _is_frequent(self, token: Token) -> bool:
        return self._lexicon.frequency(self._lexicon.key(token.text)) > FREQUENT

    def _are_joined(self, first: Token, second: Token) -> bool:
        """As parts of one term: a compound, or a noun with its adjective or its complement."""
        paradigms, between = self._paradigms, self._pair.target[first.end : second.start]
        if not (first.text + second.text).isalpha():
            return False
        if paradigms.is_head_first and regex.fullmatch(r" (de |di |à |d['’])", between):
            return True
        if paradigms.capitalises_nouns and between == " ":
            return second.text.istitle() and bool(regex.search(paradigms.adjective, first.text))
        return between in ("", "-") or (
            between == " " and min(len(first.text), len(second.text)) > 3
        )

    def _is_alike(self, token: Token, lack: _Lack) -> bool:
        """Whether it may be the same part of speech as the old term."""
        paradigms, old, text = self._paradigms, lack.expected, self._pair.target
        if not token.text.isalpha() or self._lexicon.is_function_word(token.text):
            return False
        start = len(regex.sub(r"(?r)\w+\Z", "", text[: token.start]))  # of its compound
        is_first = not regex.search(r"\w[^.!?:]*\Z", text[:start])
        if paradigms.capitalises_nouns and old.is_noun:
            return is_noun(text[start:], paradigms)
        if paradigms.capitalises_nouns:
            return len(token.text) > 3 and (is_first or not is_noun(text[start:], paradigms))
        if not paradigms.determiners:
            return True
        phrase = NounPhrase(text, (start, token.end), paradigms)
        if old.is_noun and is_determiner("".join(text[:start].split()[-1:]), paradigms):
            return True
        known = self._lexicon.in_sample(token.text)
        if len(token.text) < 3 or (known and known.is_noun != old.is_noun):
            return False
        if old.is_noun:
            is_governed = not phrase.likely_cases()
            return phrase.has_determiner or is_governed or not text[:start].rstrip()[-1:].isalpha()
        return not phrase.has_determiner and any(form[-1] == token.text[-1] for form in old.forms)

    def _is_typo(self, new: str, lack: _Lack) -> bool:
        """Or just another form. `Abfrage` for `Anfrage` is none if the memory has the word."""
        old, written = fold(lack.expected.text), fold(new)
        if is_unspaced(new):
            return len(new) < 2
        is_derived = written[:4] == old[:4] and not lack.expected.is_noun
        if is_derived or old.startswith(self._lexicon.key(new).strip()):
            return True
        forms = map(fold, [old, *lack.expected.forms])
        is_close = any(OSA.distance(form, written) <= 1 + len(old) // 6 for form in forms)
        is_irregular = written[:3] == old[:3] and self._lexicon.usage(lack.phrase).share(written)
        return bool(is_irregular) or (
            is_close
            and not any(
                occurrences(new, use, self._paradigms) and fold(new) in fold(use)
                for use in self._lexicon.uses(new)
            )
        )

    def _is_other_sense(self, new: str, lack: _Lack) -> bool:
        """Whether the memory might not have the old term here either, or is about other things."""
        lexicon, found = self._lexicon, self._lexicon.having(lack.phrase)
        usage = lexicon.usage_in(lack.phrase, found.sample(CONTEXTS).pairs(), found.size)
        if usual := lexicon.usual(lack.phrase):
            around = [t for t in self._source if t.text.isalpha()]
            starts = [t.start for t in around if t.end <= lack.span[0]][-1:]
            ends = [t.end for t in around if t.start >= lack.span[1]][:1]
            spans = [*product(starts, lack.span[1:]), *product(lack.span[:1], ends)]
            bigrams = [lexicon.usage(self._phrase(span)) for span in spans]
            if any(b.total > 1 and b.share(lexicon.key(usual.text)) < 0.5 for b in bigrams):
                return lack.dice < math.inf
        key, old = lexicon.key(new), lexicon.key(lack.expected.text)
        beside = [old in target for target in usage.targets if key in target]
        is_variant = lack.dice < math.inf and beside.count(False) > KNOWN_VARIANT * len(usage.pairs)
        is_collocate = beside.count(True) > max(1, COLLOCATE * len(usage.pairs))
        return (
            is_variant
            or is_collocate
            or _cohesion(self._pair.source, lack.phrase, usage) < MIN_COHESION
        )


def _cohesion(source: str, phrase: str, usage: Usage) -> float:
    """How many of the source's words the phrase's pairs have, against how many they share."""
    own = {word[:5] for word in index_words(f"{phrase} {phrase}s")}

    def topic(text: str) -> set[str]:
        found = (word for word in index_words(text) if len(word) > 3 or is_unspaced(word))
        return {word[:5] for word in found} - own

    topics = list(filter(None, (topic(pair.source) for pair in usage.pairs)))
    counts, here = Counter(word for each in topics for word in each), topic(source)
    usual = mean(mean(counts[word] > 1 for word in each) for each in topics) if topics else 0
    return (sum(word in counts for word in here) / usual + 1) / (len(here) + 1) if usual else 1
