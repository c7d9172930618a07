"""Tells a text's language, and notices texts that are not what they are said to be."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import py3langid

from sartor.text.inline.codes import blank_codes
from sartor.text.languages import Language, find_language
from sartor.text.words import without_identifiers

# Leads of one reading over another, in log-probability.
CLEAR_LEAD = 10.0  # in one text
TOTAL_LEAD = 50.0  # in all texts together
LEAD_PER_BYTE = 0.2  # close relatives stay below this, however long the text
OWN_LEAD, OWN_LEAD_PER_BYTE = 15.0, 0.4  # for one text to be judged by itself

_CODES = {"nb": "no", "fil": "tl"}  # the identifier's, where they are not ours
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_KEY = re.compile(r"[\w-]+(?:[._/]|::?)[\w.:/-]*\w|[a-z]{2,}(?:[A-Z][a-z0-9]+)+", re.ASCII)


def rank_languages(text: str, among: Sequence[Language]) -> list[tuple[Language, float]]:
    """The likeliest first, each with its posterior."""
    scores = dict(py3langid.rank(text[:1000]))
    own = {each: float(scores.get(code_of(each), min(scores.values()))) for each in among}
    odds = {each: math.exp(score - max(own.values())) for each, score in own.items()}
    return sorted(
        ((each, odd / sum(odds.values())) for each, odd in odds.items()), key=lambda each: -each[1]
    )


def look_swapped(pairs: Sequence[tuple[str, str]], source: Language, target: Language) -> bool:
    """True only on good evidence: single words and close relatives seldom give any."""

    def lead(text: str) -> float:
        scores = _scores(text)
        is_known = {code_of(source), code_of(target)} <= set(scores)
        return scores[code_of(target)] - scores[code_of(source)] if is_known else 0.0

    return _is_clear([lead(first) - lead(second) for first, second in pairs], share=0.2)


def other_language(texts: Sequence[str], stated: Language) -> Language | None:
    """The language that most of the texts are clearly in, if it is not the stated one."""
    scored = [scores for text in texts if code_of(stated) in (scores := _scores(text))]
    totals: Counter[str] = Counter()
    for scores in scored:
        totals.update(scores)
    best = max(totals, key=totals.__getitem__, default="zxx")  # `zxx` is no language
    found = None if best == "zxx" else find_language(best)
    if found is None:
        return None
    # The identifier may know a language only in its usual script.
    if found.script == stated.script and not stated.has_usual_script:
        return None
    leads = [scores[best] - scores[code_of(stated)] for scores in scored]
    size = sum(len(_prose(text).encode()) for text in texts)
    is_far = sum(leads) > max(TOTAL_LEAD, LEAD_PER_BYTE * size)
    return found if is_far and _is_clear(leads, share=0.5) else None


def usual_language(texts: Sequence[str]) -> str:
    """The identifier's code for the language that most of them are in, or else nothing."""
    votes = Counter(py3langid.classify(text[:300])[0] for text in texts)
    return next((code for code, count in votes.items() if 2 * count > len(texts)), "")


def may_be_in(text: str, language: Language) -> bool:
    """Whether no other language fits a few words much better."""
    scores = _scores(text)
    return scores.get(code_of(language), -math.inf) > max(scores.values(), default=0) - 1


def is_in_other_language(text: str, code: str, source: str) -> bool:
    """Clearly, by the words that it has not taken over from its source. Codes are blanked."""
    if not code or py3langid.classify(text[:100])[0] == code:
        return False
    copied = set(_WORD.findall(source.lower()))
    written = _WORD.findall(without_identifiers(text[:300]))
    own = " ".join(word for word in written if word.lower() not in copied)
    may_be_a_name = own.istitle() or (own.isascii() and " " not in own)
    scores = {} if may_be_a_name else _scores(own)
    return code in scores and max(scores.values()) - scores[code] > max(
        OWN_LEAD, OWN_LEAD_PER_BYTE * len(own.encode())
    )


def is_key(text: str) -> bool:
    """Whether it is spelt like a message's key: `cart.is_empty`, `CART_EMPTY`, `cartIsEmpty`."""
    return bool(_KEY.fullmatch(text)) and any(map(str.isalpha, text))


def may_be_key(text: str) -> bool:
    """Among keys, so is any name but a capitalised word, also with placeholders after it."""
    name, _, rest = text.partition(" ")
    is_name = name.isascii() and bool(name) and not (name.istitle() and name.isalpha())
    return is_name and not any(word[0].isalpha() for word in rest.split())


def _is_clear(leads: list[float], share: float) -> bool:
    ahead = sum(each > CLEAR_LEAD for each in leads)
    behind = sum(each < -CLEAR_LEAD for each in leads)
    return ahead > 3 * behind and ahead >= share * len(leads)


def _scores(text: str) -> dict[str, float]:
    """Log-probabilities by language code. None at all for a text that gives no hint."""
    scores = dict(py3langid.rank(_prose(text)))
    return scores if len(set(scores.values())) > 1 else {}


def _prose(text: str) -> str:
    return " ".join(blank_codes(text[:300]).split())


def code_of(language: Language) -> str:
    """As the identifier has it."""
    return _CODES.get(language.code, language.code)
