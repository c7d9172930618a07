"""What learning from corrections is worth: a document replayed, each reference learnt in turn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sartor.text.inline.codes import blank_codes
from sartor.text.inline.masking import Pair
from sartor.text.words import is_unspaced, words
from sartor.translator import Translator


@dataclass(frozen=True)
class Recall:
    """Of the words that corrections introduced, those that were right at their next use."""

    words: int
    right: dict[str, int]  # by system


def replay(translator: Translator, document: Sequence[Pair]) -> Iterator[str]:
    """The references go into a copy of the memory, which is dropped afterwards."""
    adaptive = translator.with_memory(translator.memory.with_scratch())
    adaptive.prepare()

    def translations() -> Iterator[str]:
        for source, reference in document:
            yield adaptive.translate(source).translation
            adaptive.memory.add(source, reference)

    return translations()


def one_shot_recall(references: Sequence[str], outputs: Mapping[str, Sequence[str]]) -> Recall:
    """After Simianer, Wuebker and DeNero (2019), for words that the online system first missed."""
    seen: set[str] = set()
    introduced: set[str] = set()
    count, right = 0, dict.fromkeys(outputs, 0)
    for row, reference in enumerate(references):
        wanted = _content_words(reference)
        written = {name: _content_words(texts[row]) for name, texts in outputs.items()}
        due = wanted & introduced
        count += len(due)
        for name in right:
            right[name] += len(due & written[name])
        introduced = (introduced - due) | (wanted - seen - written["online"])
        seen |= wanted
    return Recall(count, right)


def _content_words(text: str) -> set[str]:
    found = words(blank_codes(text).lower())
    return {word for word in found if word.isalpha() and (len(word) > 3 or is_unspaced(word))}
