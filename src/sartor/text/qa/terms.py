"""Checks a translation's terms."""

from collections.abc import Iterator, Sequence

from sartor.text.inline.masking import Pair
from sartor.text.languages import Languages
from sartor.text.terms.inflection import Occurrence, occurrences
from sartor.text.terms.paradigms import paradigms_of
from sartor.text.terms.term import Term


def term_warnings(terms: Sequence[Term], pair: Pair, languages: Languages) -> Iterator[str]:
    for term in terms:
        wrong = [old for old in term.avoided if unwanted(old, terms, pair.target, languages)]
        is_missing = term.targets and not term.used_in(pair.target, languages)
        if term.authority == "correction":
            if wrong and is_missing:
                chosen = f"a correction chose “{term.targets[0]}” for “{term.source}”"
                yield f"{chosen}, in place of “{wrong[0]}”"
        elif is_missing:
            yield f"the glossary has “{term.targets[0]}” for “{term.source}”"
        else:
            yield from (f"the glossary forbids “{old}”" for old in wrong)


def unwanted(old: str, terms: Sequence[Term], text: str, languages: Languages) -> list[Occurrence]:
    """Where a translation has those words, but not as part of what any of its terms asks for."""
    paradigms = paradigms_of(languages[1])
    found = occurrences(old, text, paradigms)
    wanted = [
        each.span
        for term in terms
        for target in term.targets
        for each in (occurrences(target, text, paradigms) if found else ())
    ]
    return [
        each
        for each in found
        if not any(start <= each.span[0] and each.span[1] <= end for start, end in wanted)
    ]
