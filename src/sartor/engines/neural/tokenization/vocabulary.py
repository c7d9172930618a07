"""A model's tokens for a text, and what of a text they cannot hold."""

import unicodedata
from dataclasses import dataclass, field

import regex

from sartor.engines.neural.model.network import TokenPair
from sartor.engines.neural.tokenization.tokenizers import Tokenizer
from sartor.text.folding import has_typographic_marks
from sartor.text.words import UNKNOWN, WORD, Span

_FLATTENED = regex.compile(r"[\s\u00ad\uff01-\uff5e]")  # harmlessly
_LETTER = regex.compile(r"\p{L}")
_SYMBOL = regex.compile(r"[[\p{S}\p{N}§‰]--\p{ASCII}]", regex.VERSION1)
# What is masked along with a character.
_WHOLE = regex.compile(r"\w*\p{No}+|\p{S}+(?:\p{P}\p{S}+)*|" + WORD.pattern, regex.VERSION1)


@dataclass
class Vocabulary:
    source: Tokenizer
    target: Tokenizer
    source_prefix: list[int]
    target_prefix: list[int]  # what the decoder starts with
    end: int
    _is_readable: dict[str, bool] = field(default_factory=dict)

    def encode_source(self, text: str) -> list[int]:
        return [*self.source_prefix, *self.source.encode(self.readable(text)), self.end]

    def encode_target(self, text: str) -> list[int]:
        """An unknown token stays only for a letter, since only a letter can be filled in later."""
        tokens, spans = self.target.encode_with_spans(text)
        kept = text
        for token, (start, end) in zip(reversed(tokens), reversed(spans), strict=True):
            if not self.target.is_text(token) and not _LETTER.search(text, start, end):
                separates = text[:start][-1:].isalnum() and text[end : end + 1].isalnum()
                kept = kept[:start] + " " * (separates or text.startswith(" ", start)) + kept[end:]
        return tokens if kept == text else self.target.encode(kept)

    def encode_pair(self, source: str, target: str) -> TokenPair:
        written = *self.target_prefix, *self.encode_target(target), self.end
        return TokenPair(tuple(self.encode_source(source)), written)

    def can_learn(self, target: str) -> bool:
        """Not a text with a symbol that it lacks: `5 €` would teach it to write a bare `5`."""
        return not _SYMBOL.search(target) or not any(
            _SYMBOL.search(target, *span) for span in self.target.unknown_spans(target)
        )

    def control_tokens(self, size: int) -> list[int]:
        """Those among the model's `size` that no translation has, such as T5's `<extra_id_0>`."""
        written = self.end, self.target.id_of("<unk>")
        return [n for n in range(size) if not (self.target.is_text(n) or n in written)]

    def lacks(self, letter: str) -> bool:
        """Whether the model cannot write it within a word."""
        return bool(self.target.unknown_spans(2 * letter))

    def readable(self, text: str) -> str:
        """The text at its own length, less the accents that the model does not know: `naïve`."""
        return "".join(
            c if self._can_read(c) or not c.isalpha() else unicodedata.normalize("NFD", c)[0]
            for c in text
        )

    def unreadable(self, text: str) -> list[Span]:
        """Symbols and names that would come back changed, such as `≥`, `m²` and `Muñoz`."""
        read = self.readable(text)
        # A vocabulary may have a character only after a space, so it is tried where it stands.
        unknown = {at for span in self.source.unknown_spans(read) for at in range(*span)}
        if not unknown and all(map(self._can_read, text)):
            return []
        return [
            word.span()
            for word in _WHOLE.finditer(text)
            if not unknown.isdisjoint(range(*word.span()))
            or not all(
                map(self._can_read, (read if word[0].islower() else text)[slice(*word.span())])
            )
        ]

    def _can_read(self, character: str) -> bool:
        """By itself. Whether a typographic mark has a plain form depends on its place."""
        if character not in self._is_readable:
            read = self.source.decode(self.source.encode(character))
            is_kept = UNKNOWN not in read and bool(read == character or _FLATTENED.match(character))
            self._is_readable[character] = is_kept or has_typographic_marks(character)
        return self._is_readable[character]
