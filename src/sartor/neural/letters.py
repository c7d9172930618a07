"""Fills in letters that a model knows the place of but cannot write: T5 has no Ä, Ö, À or œ."""

from collections.abc import Iterable

import regex

from sartor.text.languages import Language
from sartor.text.words import UNKNOWN

_GAPPED_WORD = regex.compile(rf"[\w{UNKNOWN}]*{UNKNOWN}[\w{UNKNOWN}]*")
_AFTER_MARK = regex.compile(rf"{UNKNOWN}\p{{Lu}}\p{{Ll}}")  # such as an opening quote

# Which letter a language's spelling calls for; the first that fits the lower-cased word wins.
# `_` is the gap. In a word of capitals, and at the start of a sentence, the letter is a capital.
_SPELLING = {
    "de": [
        (r"^_(?:l(?!te)|f(?!f[eci][nhs]?$)|k|s(?!th|op)|rt|d|z|hr)", "Ö"),
        (r"^_.", "Ä"),
        (r"(?:[gmhkl]|^[bz]|gr|pers|ver|er)_(?:nn|gl|he|r[ept]|s[uec]|ss|ß|nl|ff)", "ö"),
        (r"._|_.", "ä"),
    ],
    "fr": [
        (r"^_$", "À"),
        (r"^_t[re]", "Ê"),
        (r"^_[aà]", "Ç"),
        (r"^_[gmnp](?!ol)", "Â"),
        (r"^_re", "È"),
        (r"^_t", "Ô"),
        (r"(?<![aeiou])_(?:u|il|t|d|s|n|l|c)", "œ"),
        (r"(?:gu_s?$|[oa]_(?:l|s?$)|o_n$)", "ë"),
        (r"[aeou]_", "ï"),
    ],
    "ro": [(r"^_(?:[aă]r|in|es|el|ig)", "Ț"), (r"^_(?:st|l)", "Ă"), (r"^_.", "Ș")],
}


def fill_gaps(translation: str, known_texts: Iterable[str], language: Language) -> str:
    """Takes the word from `known_texts` if it is there. A gap that cannot be filled stays."""
    if UNKNOWN not in translation:
        return translation
    known = " ".join(known_texts)

    def fill(gapped: "regex.Match[str]") -> str:
        pattern = r"[^\x00-\x7f\s]{1,2}".join(map(regex.escape, gapped[0].split(UNKNOWN)))
        if len(gapped[0]) > 1 and (found := regex.search(rf"(?<!\w){pattern}(?!\w)", known)):
            return found[0]
        if _AFTER_MARK.match(gapped[0]):
            return gapped[0]
        starts_sentence = not regex.search(r"\w", translation[: gapped.start()])
        return _spell(gapped[0], language, starts_sentence)

    return _GAPPED_WORD.sub(fill, translation)


def _spell(word: str, language: Language, starts_sentence: bool) -> str:
    outline = word.lower().replace(UNKNOWN, "_")
    for pattern, letter in _SPELLING.get(language.code, ()):
        if UNKNOWN in word and (found := regex.search(pattern, outline)):
            gap = outline.index("_", found.start())
            is_capital = word.isupper() or (gap == 0 and starts_sentence)
            return _spell(
                word[:gap] + (letter.upper() if is_capital else letter) + word[gap + 1 :],
                language,
                False,
            )
    return word
