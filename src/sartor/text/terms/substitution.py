"""Puts one term in the place of another, in the same form, with words around it that agree."""

from collections.abc import Iterator

import regex
from rapidfuzz.distance import Prefix

from sartor.text.terms.agreement import IsWord, NounPhrase, Options
from sartor.text.terms.inflection import (
    Occurrence,
    declined,
    endings_of,
    fold,
    is_noun,
    rewritten,
    stems,
)
from sartor.text.terms.lexeme import Lexeme, gender_of, head_of
from sartor.text.terms.paradigms import Paradigms

# In nats:
NEXT_FORM = 2.0  # for each likelier form that a rule gives
UNSEEN_FORM = 3.0  # where another has been seen
UNLIKELY_CASE = 2.5
OTHER_NUMBER = 4.0  # than the source has
MAX_COST = 6.5  # over the cheapest
MAX_VARIANTS = 10


class Substitution:
    """`is_plural` is of the source's term, and None where that cannot be told."""

    def __init__(
        self, old: Lexeme, new: Lexeme, is_plural: bool | None, paradigms: Paradigms, known: IsWord
    ) -> None:
        self._old, self._new, self._is_plural = old, new, is_plural
        self._paradigms, self._is_word = paradigms, known

    def variants(self, text: str, found: Occurrence) -> Options:
        """The text as it may come out, the cheapest first. Only a model can tell which is right."""
        is_modifier = found.span[1] < found.word[1] or regex.match(r"-\p{L}", text[found.word[1] :])
        if is_modifier and self._paradigms.linking:
            options = list(self._as_modifier(text, found))
        else:
            options = list(self._as_noun(text, found)) or list(self._by_analogy(text, found))
        costs = {variant: cost for cost, variant in sorted(options, key=lambda o: -o[0])}
        ranked = sorted((cost, variant) for variant, cost in costs.items())
        return [each for each in ranked[:MAX_VARIANTS] if each[0] <= ranked[0][0] + MAX_COST]

    def _as_noun(self, text: str, found: Occurrence) -> Iterator[tuple[float, str]]:
        paradigms, old, new = self._paradigms, self._old, self._new
        phrase, cells = NounPhrase(text, found.word, paradigms), paradigms.cells
        are_nouns = old.is_noun and new.is_noun
        if not (are_nouns if paradigms.capitalises_nouns else old.is_noun or phrase.has_determiner):
            return
        written, head = (head_of(e, paradigms) for e in (text[slice(*found.span)], old.text))
        fitting = [
            at
            for at, cell in enumerate(cells)
            if fold(written) in map(fold, declined(head, cell, paradigms))
        ] or list(range(len(cells)))
        readings = [at for at in phrase.readings() if at in fitting] or phrase.readings() or fitting
        genders = dict(old.genders)
        for at in [at for at in readings if gender_of(cells[at]) in genders] or readings:
            cell = cells[at]
            cost = genders.get(gender_of(cell), 0)
            cost += OTHER_NUMBER * (self._is_plural == ("pl" not in cell))
            is_case_likely = cell.count(".") < 2 or regex.search(phrase.likely_cases(), cell)
            cost += UNLIKELY_CASE * (not is_case_likely)
            cost += UNLIKELY_CASE * ("gen" in cell and not phrase.has_determiner)
            for gender, its_cost in new.genders:
                target = cells.index(gender + cell.removeprefix(gender_of(cell)))
                for form_cost, form in self._declined(target, phrase):
                    noun = self._in_place(form, text, found)
                    for more, variant in phrase.with_noun(noun, at, target, self._is_word):
                        yield cost + its_cost + form_cost + more, variant

    def _declined(self, target: int, phrase: NounPhrase) -> Options:
        paradigms, new = self._paradigms, self._new
        cell, parts = paradigms.cells[target], new.text.split(" ")
        head = 0 if paradigms.is_head_first else len(parts) - 1
        for at, part in enumerate(parts):
            if paradigms.is_head_first and at and len(part) < 4:
                break  # what follows a preposition stays
            if at != head and paradigms.is_head_first:
                parts[at] = declined(part, cell, paradigms)[0]
            elif at != head and part.islower() and paradigms.adjectives:
                ending = paradigms.adjectives[phrase.declension][target]
                parts[at] = regex.sub("e[rs]?$", ending, part)
        forms = declined(parts[head], cell, paradigms)
        seen = [form for form in forms if form.lower() in new.forms]
        return [
            (
                UNSEEN_FORM + NEXT_FORM * rank if seen and form not in seen else NEXT_FORM * rank,
                " ".join([*parts[:head], form, *parts[head + 1 :]]),
            )
            for rank, form in enumerate(dict.fromkeys(seen + forms))
        ]

    def _as_modifier(self, text: str, found: Occurrence) -> Iterator[tuple[float, str]]:
        """As in `Spaltenname`, whose `n` may belong to either part."""
        rules, start = self._paradigms.linking, found.span[0]
        olds = [fold(form) for form in rewritten(self._old.text, rules)]
        ends = [start + len(form) for form in olds if fold(text[start:]).startswith(form)]
        ends.sort(key=lambda end: not self._is_word(text[end : found.word[1]]))
        for rank, end in enumerate(ends or [found.span[1]]):
            for other, form in enumerate(rewritten(self._new.text, rules)):
                form = form.replace(" ", "-") + "-" * (" " in form and text[end] != "-")
                noun = self._in_place(form, text, found)
                yield (
                    2 * NEXT_FORM * rank + NEXT_FORM * other,
                    text[: found.word[0]] + noun + text[end:],
                )

    def _by_analogy(self, text: str, found: Occurrence) -> Iterator[tuple[float, str]]:
        """With the ending that the old term has here: `supprimez` gives `effacez`."""
        paradigms, old, new = self._paradigms, self._old.text, self._new.text
        prefix, takes_none = paradigms.participle
        written = text[slice(*found.span)].lower()
        has_prefix = written.startswith(prefix) and not old.lower().startswith(prefix)
        written = written.removeprefix(prefix * has_prefix)
        shared = Prefix.similarity(fold(written), fold(old))
        endings = endings_of(old, paradigms)
        lengths = [len(each) for each in stems(old, paradigms) if len(each) <= shared] or [shared]
        stem = max((n for n in lengths if written[n:] in endings), default=lengths[0])
        ending, new_stem = written[stem:], stems(new, paradigms)[0]
        new_stem = new[: len(new) - len(old) + stem] if new.endswith(old[stem:]) else new_stem
        is_lemma = fold(written) == fold(old) and new.endswith(old[stem:])
        options = [(0.0, new_stem + ending), (0.0 if is_lemma else NEXT_FORM, new)]
        if prefix and not is_noun(new, paradigms) and not regex.search(takes_none, new_stem):
            options.append((-1.0 if has_prefix else NEXT_FORM, prefix + new_stem + ending))
        options += ((NEXT_FORM, form) for form in sorted(self._new.forms) if " " not in new)
        options += ((MAX_COST - 1, new_stem + each) for each in endings_of(new, paradigms)[::-1])
        phrase = NounPhrase(text, found.word, paradigms)
        cell = next(iter(phrase.readings()), 0)
        for cost, form in options if paradigms.nominal != "" else [(0.0, new)]:
            noun = self._in_place(form, text, found)
            yield cost, phrase.with_noun(noun, cell, cell, self._is_word)[0][1]

    def _in_place(self, form: str, text: str, found: Occurrence) -> str:
        """In the case that its place asks for, and after any earlier part of its compound."""
        before, written = text[found.word[0] : found.span[0]], text[slice(*found.span)]
        if before:
            return before + (form[0].lower() + form[1:] if form.istitle() else f"-{form}")
        is_own_capital = self._old.text[0].isupper() and regex.search(
            r"\w[^.!?:]*$", text[: found.word[0]]
        )
        if written.isupper() and not self._old.text.isupper():
            return form.upper()
        return form[0].upper() + form[1:] if written[0].isupper() and not is_own_capital else form
