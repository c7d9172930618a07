"""Holds a search to what a translator has typed."""

from dataclasses import dataclass, field

import regex

from sartor.engines.neural.tokenization.tokenizers import Tokenizer
from sartor.engines.neural.tokenization.vocabulary import Vocabulary


@dataclass(frozen=True)
class TypedPrefix:
    """Its last word is not forced token by token, since the finished word may be cut otherwise."""

    tokens: list[int] = field(default_factory=list)
    rest: str = ""  # as the tokenizer spells it
    tokenizer: Tokenizer | None = None
    rank: int = 0  # of the first token after `tokens`

    @staticmethod
    def of(prefix: str, rank: int, vocabulary: Vocabulary) -> "TypedPrefix":
        tokenizer, tokens = vocabulary.target, vocabulary.encode_target(prefix.rstrip())
        if prefix[-1:].isspace():
            return TypedPrefix(tokens, "▁", tokenizer, rank)
        # Back to the word's start, but not over a letter that the model lacks.
        kept = len(tokens)
        while kept and tokenizer.is_text(tokens[kept - 1]):
            kept -= 1
            if not regex.match(r"(?!\p{Han})\w", tokenizer.spelling(tokens[kept:][:1])):
                break
        return TypedPrefix(tokens[:kept], tokenizer.spelling(tokens[kept:]), tokenizer, rank)

    def allowed(self, output: list[int]) -> list[int]:
        """The tokens that may follow. None are listed once any may."""
        if not self.tokenizer or len(output) >= len(self.tokens) + len(self.rest):
            return []
        written = self.tokenizer.spelling(output[len(self.tokens) :])
        left = self.rest[len(written) :]
        return self.tokenizer.tokens_towards(left) if left else []
