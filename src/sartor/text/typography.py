"""Gives back what a model's vocabulary flattens: apostrophes, no-break spaces, wide punctuation."""

from collections import Counter
from collections.abc import Sequence

import regex

from sartor.text.languages import Language
from sartor.text.masking import Pair
from sartor.text.words import is_unspaced

# Each finds a place where house styles differ. The choice made there is the whole match.
_HOUSE_STYLES = [
    regex.compile(r"(?<=\p{L})['’](?=\p{L})"),
    regex.compile(r"(?<=«)\p{Zs}|\p{Zs}(?=»(?!\w))"),
    regex.compile(r"\p{Zs}(?=:(?:\s|$))"),
    regex.compile(r"\p{Zs}(?=[;?!](?:\s|$))"),
    regex.compile(r"\.\.\.|…"),
]
_STRAIGHT = regex.compile(r'(?<=(?:^|\s)[(\[]?)"(?!\s)([^"]+)(?<!\s)"(?!\w)')  # as in no code
_QUOTED = regex.compile(r"([„“»「]|«\p{Zs}?)[^„“”«»「」]+?([“”«」]|\p{Zs}?»)")
_NARROW = regex.compile(r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}])([,;:?!]) ?")
_ODD_BRACKETS = regex.compile(r"(?|（([^()（）]*)\)| ?\(([^()（）]*)）)")
_TO_NARROW = str.maketrans(
    {"（": " (", **{w: f"{n} " for w, n in zip("，、。；：？！）", ",,.;:?!)", strict=True)}}
)
_WIDE = regex.compile(f"[{''.join(map(chr, _TO_NARROW))}]")
_TO_WIDE = 0xFEE0  # from an ASCII mark to its full-width form


def follow_style(translation: str, models: Sequence[str], language: Language) -> str:
    """`models` are texts in the style to follow."""
    for place in _HOUSE_STYLES:
        if place.search(translation):
            choices = Counter(choice for model in models for choice in place.findall(model))
            for choice, _ in choices.most_common(1):
                translation = place.sub(choice, translation)
    if language.uses_spaces:
        return translation if is_unspaced(translation) else _narrowed(translation)
    translation = _ODD_BRACKETS.sub(lambda found: f"（{found[1]}）", translation)
    return _NARROW.sub(lambda mark: chr(ord(mark[1]) + _TO_WIDE), translation)


def follow_quotes(translation: str, examples: Sequence[Pair]) -> str:
    """Straight quotes become those that the examples always turn them into."""
    if '"' not in translation:
        return translation
    targets = [target for source, target in examples if _STRAIGHT.search(source)]
    styles = {found.groups() for target in targets for found in _QUOTED.finditer(target)}
    if len(styles) != 1 or any('"' in target for target in targets):
        return translation
    ((opener, closer),) = styles
    return _STRAIGHT.sub(lambda found: opener + found[1] + closer, translation)


def _narrowed(text: str) -> str:
    if not _WIDE.search(text):
        return text
    return regex.sub(r"(?<=\)) (?=[.,;:?!)])", "", " ".join(text.translate(_TO_NARROW).split()))
