"""A model's tokens for a text, and what of a text they cannot hold."""

import unicodedata
from dataclasses import dataclass, field

import regex

from sartor.neural.network import Pair
from sartor.neural.pieces import Pieces
from sartor.text.words import UNKNOWN, WORD, Span

_PUNCTUATION = regex.compile(r"[…\uff01-\uff5e]")  # flattened harmlessly


@dataclass
class Vocabulary:
    source: Pieces
    target: Pieces
    source_prefix: list[int]
    target_prefix: list[int]  # what the decoder starts with
    end: int
    _is_readable: dict[str, bool] = field(default_factory=dict)

    def encode_source(self, text: str) -> list[int]:
        return [*self.source_prefix, *self.source.encode(self.readable(text)), self.end]

    def encode_pair(self, source: str, target: str) -> Pair:
        written = *self.target_prefix, *self.target.encode(target), self.end
        return Pair(tuple(self.encode_source(source)), written)

    def readable(self, text: str) -> str:
        """The text at its own length, less the accents that the model does not know: `naïve`."""
        return "".join(c if self._can_read(c) else unicodedata.normalize("NFD", c)[0] for c in text)

    def unreadable(self, text: str) -> list[Span]:
        """Symbols and names that would come back changed, such as `≥`, `m²` and `Muñoz`."""
        if all(map(self._can_read, text)):
            return []
        words = regex.finditer(
            rf"(?V1)\w*\p{{No}}+|\p{{S}}+(?:\p{{P}}\p{{S}}+)*|{WORD.pattern}", text
        )
        return [
            word.span()
            for word in words
            if not all(
                map(self._can_read, self.readable(word[0]) if word[0].islower() else word[0])
            )
        ]

    def _can_read(self, character: str) -> bool:
        if character not in self._is_readable:
            read = self.source.decode(self.source.encode(character))
            is_flattened = (
                character.isspace() or character == "\u00ad" or _PUNCTUATION.match(character)
            )
            self._is_readable[character] = UNKNOWN not in read and (
                read == character or bool(is_flattened)
            )
        return self._is_readable[character]
