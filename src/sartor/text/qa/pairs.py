"""What can be seen to be wrong with a pair that someone else has written. Its text is raw."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum

import regex
from ftfy import fix_encoding

from sartor.text.identification import code_of, is_in_other_language
from sartor.text.inline.codes import blank_codes, find_codes, is_numbered, with_number
from sartor.text.inline.exact import placeholder_issues
from sartor.text.inline.icu import is_message
from sartor.text.inline.masking import Pair
from sartor.text.inline.syntaxes import SAFE, Syntaxes
from sartor.text.languages import Languages
from sartor.text.numbers import reconcile
from sartor.text.qa.checks import CRITICAL, MAJOR, MINOR, QaIssue, is_too_short, leaves_part_out
from sartor.text.qa.copies import copied_runs, is_mostly_copied
from sartor.text.qa.evidence import PairEvidence, accounted_words, lacking_words
from sartor.text.qa.negation import negation_issues
from sartor.text.words import UNKNOWN

SUBJECT, STORED = "the translation", "the stored translation"  # what messages call a target
SURE_MISS = 2.5  # nats against a translation that has none of a word's usual ones

_KEYWORD = regex.compile(r"\b[A-Z]{2,}\b")
_ATTRIBUTES = regex.compile(r"(?s)(?<=^<\w+)\s.*(?=>$)")
_SMALL = regex.compile(r"0?\d|1[0-2]")
_DIGITS = regex.compile(r"\d+")


class Defect(Enum):
    """Of a pair that must teach nothing. A stored grammar numbers them in this order."""

    GARBLED = "has garbled characters"
    UNTRANSLATED = "is left in the source language"
    FOREIGN = "is in another language"
    CUT = "may leave out part of the source"
    MISALIGNED = "may belong to another source"


def plain_defect(pair: Pair, languages: Languages) -> Defect | None:
    """One that shows without any knowledge of the memory's words."""
    if is_garbled(pair):
        return Defect.GARBLED
    prose = Pair(*map(blank_codes, pair))
    if languages[0].code != languages[1].code and is_mostly_copied(prose):
        return Defect.UNTRANSLATED
    if is_in_other_language(prose.target, code_of(languages[1]), prose.source):
        return Defect.FOREIGN
    return Defect.CUT if is_too_short(Pair(*(" ".join(s.split()) for s in prose))) else None


def is_garbled(pair: Pair) -> bool:
    """As by a wrong encoding. A source that shows such characters may be about them."""
    source, target = (
        not side.isascii() and (UNKNOWN in side or fix_encoding(side) != side) for side in pair
    )
    return target and not source


def pair_issues(
    pair: Pair, languages: Languages, subject: str = STORED, syntaxes: Syntaxes = SAFE
) -> Iterator[QaIssue]:
    """Messages call the target the `subject`."""
    yield from code_issues(pair, subject, syntaxes)
    yield from number_issues(pair, languages, syntaxes)
    yield from lost_negations(pair, languages)


def code_issues(pair: Pair, subject: str, syntaxes: Syntaxes) -> Iterator[QaIssue]:
    messages = placeholder_issues(*pair, syntaxes, subject)
    if "<" in pair.target:
        unpaired = [_unpaired_tags(side, syntaxes) for side in pair]
        strays = (tag for tag in unpaired[1] - unpaired[0] if tag in pair.source)
        messages += (f"{subject} has {tag} without its partner" for tag in strays)
    return (QaIssue(message, CRITICAL) for message in dict.fromkeys(messages))


def breaking_issues(pair: Pair, subject: str, syntaxes: Syntaxes) -> list[str]:
    """What would break a file. A stored pair may well have other tags than its source."""
    found = _tag_issues(pair, subject, syntaxes) + placeholder_issues(*pair, syntaxes, subject)
    found = found or [issue.message for issue in code_issues(pair, subject, syntaxes)]
    found = found or _order_issues(pair, subject, syntaxes)
    found += _escape_issues(pair, subject, syntaxes)
    for edge, has in (("start", str.startswith), ("end", str.endswith)):
        if (is_wanted := has(pair.source, "\n")) != has(pair.target, "\n"):
            found.append(f"{subject} {'lacks' if is_wanted else 'adds'} a line break at its {edge}")
    return list(dict.fromkeys(found))


def number_issues(pair: Pair, languages: Languages, syntaxes: Syntaxes) -> Iterator[QaIssue]:
    if Counter(_DIGITS.findall(pair.source)) != Counter(_DIGITS.findall(pair.target)):
        source, target = (blank_codes(side, syntaxes) for side in pair)
        _, missing, added = reconcile(source, target, languages)
        # A translator may spell out a small number, or write a word as one.
        for number in dict.fromkeys(n for n in missing if added or not _SMALL.fullmatch(n)):
            yield QaIssue(f"the number {number} is missing", MAJOR if added else MINOR)
        for number in added if missing else ():
            yield QaIssue(f"the number {number} is not in the source", MAJOR)


def lost_negations(pair: Pair, languages: Languages) -> Iterator[QaIssue]:
    """Or added ones. A keyword that is copied, as in `NOT NULL`, is none."""
    source = _KEYWORD.sub(lambda word: "" if word[0] in pair.target else word[0], pair.source)
    issues = negation_issues(pair._replace(source=source), [], languages)
    return (QaIssue(message, MAJOR) for message in issues)


def wording_issues(masked: Pair, languages: Languages, evidence: PairEvidence | None) -> list[str]:
    """Omissions and copies, where no model can be asked."""
    found = []
    if leaves_part_out(masked, languages):
        found.append("part of the source may be left out")
    if evidence:
        lacking = lacking_words(*accounted_words(masked, [], evidence))
        found += (f"“{w.text}” may be left out" for w in lacking[:1] if w.log_ratio < -SURE_MISS)
    if languages[0].code != languages[1].code:
        found += (f"“{run}” may be left untranslated" for run in copied_runs(masked, languages[0]))
    return found


def _tag_issues(pair: Pair, subject: str, syntaxes: Syntaxes) -> list[str]:
    wanted, written = (_tags(side, syntaxes) for side in pair)
    lacking = [f"{subject} lacks {tag}" for tag in wanted - written]
    return lacking + [f"{subject} adds {tag}" for tag in written - wanted if tag[0] == "<"]


def _order_issues(pair: Pair, subject: str, syntaxes: Syntaxes) -> list[str]:
    """Of a pair that has the same codes on both sides, if perhaps not as often."""
    wanted, written = (find_codes(side, syntaxes) for side in pair)
    if sum(is_message(c.text) for c in wanted) > sum(is_message(c.text) for c in written):
        return [f"{subject} breaks the braces or keywords of a plural or select message"]
    arguments = [code for code in wanted if code.is_positional]
    spellings = [code.text for code in arguments]
    unnumbered = [code.text for code in written if code.is_positional]
    numbered = {code.text for code in written if is_numbered(code)}
    if numbered and not unnumbered:
        due = {with_number(code, wanted) for code in arguments}
        return [f"{subject} lacks {text}" for text in sorted(due - numbered)]
    if numbered and arguments:
        return [f"{subject} numbers some of its placeholders, and so must number all"]
    if len(unnumbered) > len(spellings):
        return [f"{subject} adds {text}" for text in Counter(unnumbered) - Counter(spellings)]
    if lacking := Counter(spellings) - Counter(unnumbered):
        return [f"{subject} lacks {text}" for text in lacking]
    if unnumbered == spellings:
        return []
    first = with_number(arguments[0], wanted)
    advice = f", or number them, as in {first}" * (first != spellings[0])
    return [f"{subject} must have {', '.join(spellings)} in that order{advice}"]


def _escape_issues(pair: Pair, subject: str, syntaxes: Syntaxes) -> list[str]:
    escapes = dict(escape for row in syntaxes for escape in row.escaped)
    source, target = (blank_codes(side, syntaxes) if escapes else "" for side in pair)
    bare = (each for each in escapes if each in target and each not in source)
    return [f"{subject} must write {each} as {escapes[each]}" for each in bare]


def _unpaired_tags(text: str, syntaxes: Syntaxes) -> Counter[str]:
    return Counter(c.text for c in find_codes(text, syntaxes) if c.is_tag and not c.is_paired)


def _tags(text: str, syntaxes: Syntaxes) -> Counter[str]:
    """Without their attributes, some of which are translated."""
    tags = (code.text for code in find_codes(text, syntaxes) if code.is_tag)
    return Counter(_ATTRIBUTES.sub("", tag) for tag in tags)
