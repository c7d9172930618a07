"""Unknown-token repair: fills in letters that a model cannot write. T5 has no Ä, Ö, À or œ."""

from collections.abc import Callable, Iterable

import regex

from sartor.text.languages import Language
from sartor.text.words import UNKNOWN

_GAPPED_WORD = regex.compile(rf"[\w{UNKNOWN}]*{UNKNOWN}[\w{UNKNOWN}]*")
_LETTERS = r"((?:(?![A-Za-z])\p{L}){1,2})"  # in one gap
# Before a capital that starts a word, or beside a mask token, a gap is a bracket or the like.
_FOR_A_MARK = regex.compile(rf"(?<!\p{{Lu}}){UNKNOWN}\p{{Lu}}|{UNKNOWN}X?\d|\d{UNKNOWN}")
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?] )\W*$")

# Which letter a language's spelling calls for; the first that fits the lower-cased word wins.
# `_` is the gap. In a word of capitals, and at the start of a sentence, the letter is a capital.
_SPELLING = {
    "de": [
        (r"^_(?:l(?!te)|f(?!f[eci][nhs]?$)|k|s(?!th|op)|rt|d|z|hr)", "Ö"),
        (r"^_.", "Ä"),
        (r"(?:[gmhkl]|^[bz]|gr|pers|ver|er)_(?:nn|gl|he|r[ept]|s[uec]|ss|ß|nl|ff)", "ö"),
        (r"_.", "ä"),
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


def repair_unknown_tokens(
    translation: str, known_texts: Iterable[str], language: Language, lacks: Callable[[str], bool]
) -> str:
    """Takes the word from `known_texts` if it is there. A gap that cannot be filled stays.

    It stands only for a letter that the model `lacks`: any other it would have written.
    """
    if UNKNOWN not in translation:
        return translation
    known = " ".join(known_texts)

    def fill(gapped: "regex.Match[str]") -> str:
        word, before = gapped[0], translation[: gapped.start()]
        starts_sentence = bool(_SENTENCE_START.search(before))
        if word == UNKNOWN:
            is_word = starts_sentence and regex.match(r" \w", translation, pos=gapped.end())
            return _spell(word, language, lacks, starts_sentence=True) if is_word else word
        if found := _look_up(word, known, lacks):
            return found
        return word if _FOR_A_MARK.search(word) else _spell(word, language, lacks, starts_sentence)

    return _GAPPED_WORD.sub(fill, translation)


def with_copied_words(translation: str, source: str) -> str:
    """A word that still has a gap, and is otherwise one of the source's, was being copied."""

    def copied(gapped: "regex.Match[str]") -> str:
        pattern = r"\p{L}{1,2}".join(map(regex.escape, gapped[0].split(UNKNOWN)))
        found = regex.search(r"\w{3}", gapped[0]) and regex.search(rf"\b{pattern}\b", source)
        return found[0] if found else gapped[0]

    return _GAPPED_WORD.sub(copied, translation) if UNKNOWN in translation else translation


def _look_up(word: str, known: str, lacks: Callable[[str], bool]) -> str | None:
    """A word in capitals is also found in lower case."""
    parts = map(regex.escape, word.split(UNKNOWN))
    pattern = rf"(?<!\w){_LETTERS.join(parts)}(?!\w)"
    for found in regex.finditer(pattern, known.upper() if word.isupper() else known):
        if all(any(map(lacks, gap)) for gap in found.groups()):
            return found[0]
    return None


def _spell(
    word: str, language: Language, lacks: Callable[[str], bool], starts_sentence: bool
) -> str:
    outline = word.lower().replace(UNKNOWN, "_")
    for pattern, letter in _SPELLING.get(language.code, ()):
        if UNKNOWN in word and (found := regex.search(pattern, outline)):
            gap = outline.index("_", found.start())
            letter = letter.upper() if word.isupper() or (gap == 0 and starts_sentence) else letter
            if lacks(letter):
                return _spell(word[:gap] + letter + word[gap + 1 :], language, lacks, False)
            break
    return word
