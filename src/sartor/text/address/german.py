"""From `Sie` to `du`. A formal verb has the infinitive's form, which makes this direction easy."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from sartor.text.words import Span

_AUXILIARIES = dict(
    pair.split(":")
    for pair in """sind:bist haben:hast werden:wirst können:kannst müssen:musst dürfen:darfst
    wollen:willst sollen:sollst wissen:weißt mögen:magst möchten:möchtest sollten:solltest
    könnten:könntest würden:würdest waren:warst hatten:hattest wurden:wurdest tun:tust""".split()
)
# By their ends, so that they hold with a prefix too. The first kind changes in the imperative.
_RAISED = dict(
    pair.split(":")
    for pair in """geben:gib nehmen:nimm lesen:lies sehen:sieh helfen:hilf rechen:rich treffen:triff
    gessen:giss messen:miss werfen:wirf treten:tritt empfehlen:empfiehl werben:wirb""".split()
)
_UMLAUTED = "fahr|(?<!sc)halt|lass|lad|fall|(?<!(?:an|auf))trag|schlag|lauf|fang|wasch|schlaf"
_CONJUNCTIONS = """wenn dass ob bevor nachdem falls weil da damit während sobald bis indem sofern
    obwohl solange wie was wo wann warum ehe der die das den dem denen welche welchen welches"""
_CLAUSE = regex.compile(r"(?:[^,.;:!?()– ]|[.,](?=\w)| (?!(?:und|oder) \w+n Sie\b))+")
_WORD = regex.compile(r"\w+")


def changes(text: str) -> Iterator[tuple[Span, list[str]]]:
    """Each with the ways to write it, the likeliest first."""
    for found in regex.finditer(r"\b(?:Ihnen|Ihr(e[mnrs]?)?)\b", text):
        yield found.span(), ["dir" if found[0] == "Ihnen" else f"dein{found[1] or ''}"]
    for clause in _CLAUSE.finditer(text):
        words = list(_WORD.finditer(text, *clause.span()))
        yield from _of_clause(words, is_question=text[clause.end() :].rstrip().endswith("?"))


def _of_clause(
    words: list["regex.Match[str]"], *, is_question: bool
) -> Iterator[tuple[Span, list[str]]]:
    texts = [word[0] for word in words]
    if "Sie" not in texts:
        return
    at = texts.index("Sie")
    before = [each.lower() for each in texts[:at] if each.lower() not in ("und", "oder", "aber")]
    is_subordinate = bool(before) and before[-1] in _CONJUNCTIONS.split()
    verb = len(texts) - 1 if is_subordinate else at - 1 if before else at + 1
    previous = words[at].string[: words[at].start()].lower().split()
    has_other_subject = "wir" in map(str.lower, texts) or (
        texts[0] in ("und", "oder") and "wir" in previous
    )
    if has_other_subject or verb == at or not _is_verb("".join(texts[verb : verb + 1]).lower()):
        yield from ((word.span(), ["dich"]) for word in words if word[0] == "Sie")
        return
    infinitive = texts[verb].lower()
    is_order = verb < at and set(before[:-1]) <= {"bitte", "dann", "so"} and not is_question
    if is_order and infinitive not in _AUXILIARIES:
        yield (words[verb].start(), words[at].end()), [_imperative(infinitive)]
    else:
        yield words[verb].span(), [_second_person(infinitive)]
        yield words[at].span(), ["du"]
        for before_it, word in pairwise(words[max(at, verb) :] if not is_subordinate else []):
            if before_it[0] in ("und", "oder") and word[0].islower() and _is_verb(word[0]):
                # It may be an adjective or an infinitive.
                forms = [_second_person(word[0]), word[0]]
                yield word.span(), forms[: 1 if word[0] in _AUXILIARIES else 2]
    yield from ((word.span(), ["dich"]) for word in words[at + 1 :] if word[0] == "Sie")
    yield from ((word.span(), ["dich", "dir"]) for word in words[at:] if word[0] == "sich")


def _is_verb(word: str) -> bool:
    is_other = word in ("gegen", "wegen", "zwischen", "neben")
    return word in _AUXILIARIES or (word.endswith(("en", "ern", "eln")) and not is_other)


def _raised(infinitive: str) -> str | None:
    found = (
        infinitive[: -len(end)] + new for end, new in _RAISED.items() if infinitive.endswith(end)
    )
    return None if regex.search("(?<![bp])rechen$", infinitive) else next(found, None)


def _imperative(infinitive: str) -> str:
    regular = regex.sub("eln$", "le", regex.sub("ern$", "ere", infinitive)).removesuffix("n")
    return {"seien": "sei"}.get(infinitive) or _raised(infinitive) or regular


def _second_person(infinitive: str) -> str:
    if infinitive in _AUXILIARIES:
        return _AUXILIARIES[infinitive]
    stem = _raised(infinitive) or regex.sub("e?n$", "", infinitive)
    if regex.search(f"(?:{_UMLAUTED})$", stem):
        stem = regex.sub("a(?=[^a]*$)", "ä", stem)
    elif not _raised(infinitive) and regex.search("[td]$|[^aeiouäöülrmnh][mn]$|chn$", stem):
        stem += "e"
    return stem + ("t" if stem[-1] in "sßxz" else "st")
