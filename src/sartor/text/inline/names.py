"""Identifiers, hashtags and date patterns, which stay unless the memory translates them."""

from collections import Counter
from collections.abc import Callable, Iterable

from sartor.text.inline.codes import Code
from sartor.text.segmentation import Sentence

Pairs = Callable[[str], Iterable[tuple[str, str]]]  # that may have a name, the closest first


def with_names_translated(sentence: Sentence, pairs_with: Pairs) -> Sentence:
    """Each as most pairs have it. Where they make words of it, it is prose for the model too."""
    translations: dict[Code, str | None] = {}
    for code in _names(sentence):
        sides = (map(Sentence.whole, pair) for pair in pairs_with(code.text))
        found = (_translations(*each) for each in sides)
        votes = Counter(each[code.text] for each in found if code.text in each)
        translations[code] = votes.most_common(1)[0][0] if votes else code.text
    return _with(sentence, translations)


def with_names_of(source: Sentence, target: Sentence) -> Sentence:
    """The source with its target's names, so that they can be masked alike."""
    translations = _translations(source, target)
    return _with(source, {code: translations[code.text] for code in _names(source)})


def _with(sentence: Sentence, translations: dict[Code, str | None]) -> Sentence:
    if all(code.text == text for code, text in translations.items()):
        return sentence
    codes = [code for code in sentence.codes if translations.get(code, code.text)]
    changed = {code: text for code, text in translations.items() if text}
    return sentence._replace(codes=codes).with_text_of(changed, as_prose=False)


def _translations(source: Sentence, target: Sentence) -> dict[str, str | None]:
    """Names that only one side has correspond in order, if each side has as many of a syntax."""
    found: dict[str, str | None] = {code.text: code.text for code in _names(source)}
    for syntax in {code.syntax for code in _names(source)}:
        old, new = (
            dict.fromkeys(
                c.text for c in _names(side) if c.syntax == syntax and c.text not in other
            )
            for side, other in ((source, target.text), (target, source.text))
        )
        found |= zip(old, new, strict=True) if len(old) == len(new) else dict.fromkeys(old).items()
    return found


def _names(sentence: Sentence) -> list[Code]:
    return [code for code in sentence.codes if code.role == "name"]
