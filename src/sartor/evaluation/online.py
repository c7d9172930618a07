"""What learning from corrections is worth: a document replayed, each reference learnt in turn."""

from collections.abc import Iterator, Sequence

from sartor.text.inline.masking import Pair
from sartor.translator import Translator


def replay(translator: Translator, document: Sequence[Pair]) -> Iterator[str]:
    """The references go into a copy of the memory, which is dropped afterwards."""
    adaptive = translator.with_memory(translator.memory.with_scratch())
    adaptive.prepare()

    def translations() -> Iterator[str]:
        for source, reference in document:
            yield adaptive.translate(source).translation
            adaptive.memory.add(source, reference)

    return translations()
