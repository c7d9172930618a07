"""How a whole memory writes, for what a sentence's matches do not show."""

from typing import NamedTuple

from sartor.memory.lexicon import Lexicon
from sartor.memory.matches import Match
from sartor.memory.memory import Memory
from sartor.text.address.formality import Formality, formality_of
from sartor.text.inline.masking import Pair
from sartor.text.typography import Style, style_of

RELATED = 50  # pairs
MIN_ADDRESSES, CONSISTENCY = 2, 0.9  # pairs that address the reader, and the share that agree


class _Found(NamedTuple):
    lexicon: Lexicon | None  # whose sample it is of
    typography: Style
    formality: Formality | None


class MemoryStyle:
    def __init__(self, memory: Memory | None = None) -> None:
        self._memory, self._found = memory, _Found(None, {}, None)

    def typography(self) -> Style:
        return self._current().typography

    def formality(self) -> Formality | None:
        """How it addresses the reader, if it is consistent."""
        return self._current().formality

    def related(self, source: str) -> list[Match]:
        """Pairs that are likely to have the words of this one."""
        if self._memory is None:
            return []
        return self._memory.neighbours(source, broad=True).best(RELATED)

    def _current(self) -> _Found:
        if (
            self._memory is not None
            and (lexicon := self._memory.lexicon) is not self._found.lexicon
        ):
            self._found = _Found(lexicon, style_of(lexicon.sample), _formality(lexicon))
        return self._found


def _formality(lexicon: Lexicon) -> Formality | None:
    pairs: list[Pair] = [*lexicon.sample, *lexicon.usage("you").pairs, *lexicon.usage("your").pairs]
    found = [each for pair in set(pairs) if (each := formality_of(pair, lexicon.languages))]
    usual = max(sorted(found), key=found.count, default=None)
    return usual if found.count(usual) >= max(MIN_ADDRESSES, CONSISTENCY * len(found)) else None  # type: ignore[arg-type]
