"""Checks a translation's terms."""

from collections.abc import Iterator, Sequence

import regex

from sartor.text.inline.masking import Pair
from sartor.text.languages import Languages
from sartor.text.terms.agreement import IsWord
from sartor.text.terms.inflection import Occurrence, occurrences
from sartor.text.terms.paradigms import paradigms_of
from sartor.text.terms.term import Term
from sartor.text.words import Span, is_within, replace_spans


def term_warnings(terms: Sequence[Term], pair: Pair, languages: Languages) -> Iterator[str]:
    for term in terms:
        wrong = [old for old in term.avoided if unwanted(old, terms, pair, languages)]
        if term.authority == "correction":
            chosen = f"a correction chose “{term.targets[0]}” for “{term.source}”"
            yield from (f"{chosen}, in place of “{old}”" for old in wrong[:1])
        elif term.targets and not term.used_in(pair.target, languages):
            yield f"the glossary has “{term.targets[0]}” for “{term.source}”"
        else:
            yield from (f"the glossary forbids “{old}”" for old in wrong)


def unwanted(
    old: str,
    terms: Sequence[Term],
    pair: Pair,
    languages: Languages,
    is_word: IsWord = lambda part: False,
) -> list[Occurrence]:
    """Where a translation has those words, but not as the source does, or as a term asks for."""
    paradigms, text = paradigms_of(languages[1]), pair.target
    found = occurrences(old, text, paradigms, is_word)
    if not found:
        return []
    wanted = [
        e.span for t in terms for each in t.targets for e in occurrences(each, text, paradigms)
    ]
    # A loanword such as `Relation` is in the source as the term itself, and a quoted name is not.
    rest = pair.source
    for term in (term for term in terms if term.source):
        rest = replace_spans(rest, ((span, "") for span in term.spans(rest)))
    return [
        each
        for each in found
        if not any(is_within(each.span, span) for span in wanted)
        and not _is_copied(each.word, text, rest)
    ]


def _is_copied(word: Span, text: str, source: str) -> bool:
    """If the source has it in quotation marks, only a quoted one is."""
    found = regex.search(rf"(\W?)\b{regex.escape(text[slice(*word)])}\b", source)
    return found is not None and (not found[1].strip() or bool(text[: word[0]][-1:].strip()))
