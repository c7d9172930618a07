"""Gives a finished translation its terms: the glossary's, and those that corrections have chosen.

The sentence is first translated as if there were none, so that a term costs it no adaptation.
Then the words that stand for a term are replaced, and the model chooses among the ways to inflect
the new ones.
"""

from collections.abc import Iterator, Sequence

import regex
from rapidfuzz.distance import Postfix, Prefix

from sartor.engines.calls import Coroutine
from sartor.memory.lexicon import Lexicon
from sartor.pipeline.checking import check
from sartor.pipeline.generation import from_engine
from sartor.pipeline.repair import repair
from sartor.pipeline.requests import Decoding
from sartor.pipeline.route import Route
from sartor.pipeline.values import Candidate, Task
from sartor.text.inline.masking import MASK_TOKEN, Pair
from sartor.text.inline.projection import Links
from sartor.text.qa.checks import MAJOR
from sartor.text.qa.terms import term_warnings, unwanted
from sartor.text.terms.agreement import Options
from sartor.text.terms.inflection import Occurrence, is_noun
from sartor.text.terms.lexeme import Lexeme, citation_forms
from sartor.text.terms.substitution import Substitution
from sartor.text.terms.term import Term
from sartor.text.words import Span, is_within, overlap, replace_spans, word_spans

MIN_SHARE, MIN_DICE = 0.1, 0.15  # of a translation in the memory, for it to be known as the term's
SETTLED = 0.9, 0.6, 8  # the share, the Dice coefficient and the pairs of a settled term
ENFORCING = Decoding(0.4, beam=4, holds_formality=True, enforces_terms=True)
MIN_WEIGHT = 0.5  # the share of a word's alignment that must be to the term
DECISIVE = 4.5  # nats by which a variant must lead, for no model to be asked
MODEL_WEIGHT = 1.5  # of its log-likelihood, against a variant's cost
BEFORE, AFTER = 8, 5  # words around a change that the model is shown


def with_terms(candidate: Candidate, task: Task, route: Route) -> Coroutine[Candidate]:
    """Where the glossary cannot be met by replacing words, the sentence is translated again."""
    best = yield from replace_terms(candidate, task, route)
    required = [term for term in task.terms if term.authority == "glossary"]

    def faults(each: Candidate) -> tuple[int, int]:
        pair = each.pair
        count = len(list(term_warnings(required, pair, route.languages)))
        return MAJOR * count + each.severity, count

    if not faults(best)[1]:
        return best
    retries = yield from from_engine([ENFORCING], task, best, route)
    retry = min((check(repair(each, task, route), task, route) for each in retries), key=faults)
    return min([best, (yield from replace_terms(retry, task, route))], key=faults)


def replace_terms(candidate: Candidate, task: Task, route: Route) -> Coroutine[Candidate]:
    """A fallback, which is adapted little or not at all, also gets the memory's settled terms."""
    source, text = candidate.source.text, candidate.output.text
    terms = [term for term in task.terms if term.targets and term.spans(source)]
    if candidate.strength < 1 and task.matches:
        terms += _settled(source, terms, route.memory.lexicon)
    for term in terms:
        text = yield from _Replacement(term, terms, source, task, route).applied_to(text)
    if text == candidate.output.text:
        return candidate
    # The Hiero engine says of a word that it has left as it is.
    gone = {
        f"“{word}”" for word in regex.findall(r"\w+", candidate.output.text) if word not in text
    }
    issues = [each for each in candidate.issues if not any(word in each.message for word in gone)]
    changed = candidate._replace(output=candidate.output._replace(text=text), issues=issues)
    return repair(changed, task, route)


def _settled(source: str, others: Sequence[Term], lexicon: Lexicon) -> Iterator[Term]:
    for word in dict.fromkeys(map(lexicon.singular, regex.findall(r"\p{L}{4,}", source.lower()))):
        usual = lexicon.usual(word) if lexicon.count(word) >= SETTLED[2] else None
        if usual and usual.share >= SETTLED[0] and usual.dice >= SETTLED[1]:
            is_taken = any(word in term.source.lower() for term in others)
            if (
                not is_taken
                and lexicon.lexeme(usual.text, lexicon.usage(word).translations).is_noun
            ):
                is_english = lexicon.languages[0].code == "en"
                yield Term(word, (usual.text,), is_english, authority="settled")


class _Replacement:
    def __init__(
        self, term: Term, terms: Sequence[Term], source: str, task: Task, route: Route
    ) -> None:
        self._term, self._terms, self._source = term, terms, source
        self._task, self._route, self._lexicon = task, route, route.memory.lexicon
        longer = [
            span for t in terms if len(t.source) > len(term.source) for span in t.spans(source)
        ]
        own = term.spans(source)
        self._spans = [span for span in own if not any(is_within(span, e) for e in longer)] or own
        self._phrase = term.source.lower()

    def applied_to(self, text: str) -> Coroutine[str]:
        term, lexicon = self._term, self._lexicon
        is_used = bool(term.used_in(text, self._route.languages))
        for old in dict.fromkeys([*term.avoided, *self._other_translations(is_used)]):
            for rank in reversed(self._ranks(old, text)):
                lexeme = lexicon.lexeme(old, lexicon.usage(self._phrase).translations or (text,))
                for found in self._unwanted(old, text)[rank : rank + 1]:
                    text = yield from self._replace(lexeme, found, text)
        if term.used_in(text, self._route.languages) or not self._may_align():
            return text
        engine = self._route.engine
        (links,) = yield [engine.call(engine.align, Pair(self._source, text))]
        for source, span in reversed(list(self._aligned(links, text))):
            is_plural = term.is_plural(self._source[slice(*source)])
            old = citation_forms(text, span, None, is_plural, lexicon.paradigms)[0]
            lexeme = Lexeme.of(old, [text], lexicon.paradigms)
            text = yield from self._replace(lexeme, Occurrence(span, span), text)
        return text

    def _other_translations(self, is_used: bool) -> list[str]:
        """The memory's, where the glossary overrules it. Beside the term, only the usual one."""
        if self._term.authority != "glossary" or self._lexicon.count(self._phrase) < 2:
            return []
        found = self._lexicon.renderings(self._phrase)
        share, dice = SETTLED[:2] if is_used else (MIN_SHARE, MIN_DICE)
        return [each.text for each in found if each.share >= share and each.dice >= dice]

    def _unwanted(self, old: str, text: str) -> list[Occurrence]:
        pair = Pair(self._source, text)
        return unwanted(old, self._terms, pair, self._route.languages, self._lexicon.is_word)

    def _ranks(self, old: str, text: str) -> list[int]:
        """Which of its occurrences to replace. One may be for another word, or in an idiom."""
        found, lexicon = self._unwanted(old, text), self._lexicon
        if len(found) <= len(self._spans):
            return list(range(len(found)))
        rest = replace_spans(
            self._source, ((span, " " * (span[1] - span[0])) for span in self._spans)
        )
        others = [
            word.span()
            for word in regex.finditer(r"\p{L}{3,}", rest)
            if (usual := lexicon.usual(lexicon.singular(word[0].lower())))
            and usual.share > 0.5
            and usual.dice > MIN_DICE
            and lexicon.key(usual.text) == lexicon.key(old)
        ]
        if len(in_order := sorted([*self._spans, *others])) == len(found):
            return [rank for rank, span in enumerate(in_order) if span in self._spans]
        places = [each.span[0] / len(text) * len(self._source) for each in found]
        nearest = (min(places, key=lambda at: abs(at - start)) for start, _ in self._spans)
        return sorted(set(map(places.index, nearest)))

    def _may_align(self) -> bool:
        """But for the glossary's, a term holds only in a sense that the sentence's matches have."""
        term, languages = self._term, self._route.languages
        either = term._replace(targets=(*term.targets, *term.avoided))
        is_in_sense = term.authority == "glossary" or any(
            term.spans(match.source) and either.used_in(match.target, languages)
            for match in self._task.matches
        )
        return is_in_sense and self._route.engine.capabilities.aligns

    def _aligned(self, links: Links, text: str) -> list[tuple[Span, Span]]:
        """For each of the term's places, the run of words that stem from it alone."""
        lexicon, paradigms, found = self._lexicon, self._lexicon.paradigms, {}
        words = [span for span in word_spans(text) if text[slice(*span)].isalnum()]
        content = [s for s in word_spans(self._source) if s[1] - s[0] > 3]
        wants_noun = is_noun(self._term.targets[0], paradigms)
        for source in self._spans:
            weights = {}
            for word in words:
                own = [link for link in links if overlap(link.target, word)]
                total = sum(
                    k.weight for k in own if any(overlap(k.source, s) for s in [source, *content])
                )
                weight = sum(link.weight for link in own if overlap(link.source, source))
                written = text[slice(*word)]
                is_small = len(written) < 3 or lexicon.is_function_word(written)
                if weight > MIN_WEIGHT * total and not (is_small or MASK_TOKEN.fullmatch(written)):
                    weights[word] = weight / len({link.target for link in own})
            heads = [w for w in weights if is_noun(text[slice(*w)], paradigms) == wants_noun]
            if heads and weights[best := max(heads, key=weights.__getitem__)] > MIN_WEIGHT / 2:
                run = [best]
                for word in sorted(weights, key=lambda word: abs(word[0] - best[0]))[1:]:
                    gap = text[run[-1][1] : word[0]] + text[word[1] : run[0][0]]
                    is_phrase = " " in self._term.source or paradigms.is_head_first or gap == "-"
                    is_near = regex.fullmatch(r"[ -]| (de |d['’])", gap)
                    if is_phrase and is_near and weights[word] > weights[best] / 2:
                        run = sorted([*run, word])
                found[run[0][0], run[-1][1]] = source
        return [(source, span) for span, source in sorted(found.items())]

    def _replace(self, old: Lexeme, found: Occurrence, text: str) -> Coroutine[str]:
        term, lexicon, route = self._term, self._lexicon, self._route
        at = found.span[0] * len(self._source) / len(text)
        source = min(self._spans, key=lambda span: abs(span[0] - at))
        numbers = {term.is_plural(self._source[slice(*span)]) for span in self._spans}
        uses = route.memory.choices.uses(term.source) if route.configuration.adapt else ()
        new = lexicon.lexeme(term.targets[0], uses, True)
        if not new.forms and new.text.lower().endswith(old.text.lower()):
            new = new._replace(genders=old.genders)  # a compound has its head's
        is_plural = numbers.pop() if len(numbers) == 1 else None
        substitution = Substitution(old, new, is_plural, lexicon.paradigms, lexicon.is_word)
        variants = substitution.variants(text, found)
        is_clear = len(variants) == 1 or variants[1][0] - variants[0][0] >= DECISIVE
        if is_clear or not route.engine.capabilities.scores:
            return variants[0][1]
        return (yield from self._likeliest(variants, source))

    def _likeliest(self, variants: Options, span: Span) -> Coroutine[str]:
        """The model is shown only the words around the term, which is far quicker."""
        engine, (costs, texts) = self._route.engine, zip(*variants, strict=True)
        source = _around(self._source, span, BEFORE)
        start = min(Prefix.similarity(texts[0], text) for text in texts)
        end = min(Postfix.similarity(texts[0][start:], text[start:]) for text in texts)
        targets = [_around(text, (start, len(text) - end), AFTER) for text in texts]
        scores = yield [engine.call(engine.score, Pair(source, target)) for target in targets]
        totals = [MODEL_WEIGHT * score - cost for score, cost in zip(scores, costs, strict=True)]
        return str(texts[totals.index(max(totals))])


def _around(text: str, span: Span, after: int) -> str:
    first, last = text[: span[0]].split(" ")[-BEFORE:], text[span[1] :].split(" ")[:after]
    return " ".join(first) + text[slice(*span)] + " ".join(last)
