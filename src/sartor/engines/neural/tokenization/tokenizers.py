"""Text to token ids and back, by a SentencePiece model or a tokenizer.json."""

import json
import sys
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import tokenizers
from sentencepiece import SentencePieceProcessor

from sartor.text.folding import fold_marks, has_typographic_marks
from sartor.text.words import UNKNOWN, Span


class Tokenizer(ABC):
    path: Path
    ids_path: Path | None = None

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _encode(self, text: str) -> tuple[list[int], list[Span]]: ...

    @abstractmethod
    def id_of(self, piece: str) -> int | None: ...

    @abstractmethod
    def _piece_of(self, token: int) -> str | None:
        """None for a token that is no text."""

    def encode_with_spans(self, text: str) -> tuple[list[int], list[Span]]:
        """The ids, and where in the text each piece lies.

        A typographic mark that would be unknown where it stands is read in its plain form.
        """
        tokens, spans = self._encode(text)
        if not has_typographic_marks(text):
            return tokens, spans
        lacking = "".join(text[slice(*span)] for span in self._unknown(tokens, spans))
        if not has_typographic_marks(lacking):
            return tokens, spans
        folded, offsets = fold_marks(text, lacking)
        tokens, spans = self._encode(folded)
        offsets.append((len(text), len(text)))
        return tokens, [
            (offsets[start][0], offsets[end - 1][1] if start < end else offsets[start][0])
            for start, end in spans
        ]

    def unknown_spans(self, text: str) -> list[Span]:
        return self._unknown(*self.encode_with_spans(text))

    def is_text(self, token: int) -> bool:
        return self._piece_of(token) is not None

    def _unknown(self, tokens: list[int], spans: list[Span]) -> list[Span]:
        return [span for token, span in zip(tokens, spans, strict=True) if not self.is_text(token)]

    def spelling(self, tokens: Iterable[int]) -> str:
        """With `▁` for each space, that before the first word too."""
        return "".join(self._piece_of(token) or UNKNOWN for token in tokens)

    def tokens_towards(self, spelling: str) -> list[int]:
        """Those that spell a start of it, or all of it and more."""
        pieces, tokens = self._sorted_pieces
        starts = (spelling[:end] for end in range(1, len(spelling)))
        shorter = [token for token in map(self.id_of, starts) if token is not None]
        first, stop = (bisect_left(pieces, spelling + end) for end in ("", chr(sys.maxunicode)))
        return shorter + tokens[first:stop]

    @cached_property
    def _sorted_pieces(self) -> tuple[list[str], list[int]]:
        found = sorted((piece, n) for n in range(len(self)) if (piece := self._piece_of(n)))
        return [piece for piece, _ in found], [token for _, token in found]

    def encode(self, text: str) -> list[int]:
        return self.encode_with_spans(text)[0]

    def decode(self, tokens: Iterable[int]) -> str:
        """A token that is no text shows as UNKNOWN, where a plain decode would drop it."""
        return " ".join(self.spelling(tokens).replace("▁", " ").split())


class SpmTokenizer(Tokenizer):
    def __init__(self, path: Path, ids_path: Path | None = None) -> None:
        """The ids in a second file replace the model's own, as in Marian and M2M100."""
        self.path, self.ids_path = path, ids_path
        self._model = SentencePieceProcessor(model_proto=path.read_bytes())
        ids = json.loads(ids_path.read_bytes()) if ids_path else None
        own = range(len(self._model))
        self.ids: dict[str, int] = ids or {self._model.id_to_piece(token): token for token in own}
        control = ("<unk>", "<s>", "</s>", "<pad>")
        self._pieces = {token: piece for piece, token in self.ids.items() if piece not in control}

    def __len__(self) -> int:
        return len(self.ids)

    def _encode(self, text: str) -> tuple[list[int], list[Span]]:
        encoded, unknown = self._model.encode_as_offset_mapping(text), self.ids["<unk>"]
        return [self.ids.get(piece, unknown) for piece in encoded["pieces"]], encoded["offsets"]

    def id_of(self, piece: str) -> int | None:
        return self.ids.get(piece)

    def _piece_of(self, token: int) -> str | None:
        return self._pieces.get(token)


class JsonTokenizer(Tokenizer):
    def __init__(self, path: Path) -> None:
        self.path = path
        self._tokenizer = tokenizers.Tokenizer.from_file(str(path))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a `</s>` in the text is text
        added = self._tokenizer.get_added_tokens_decoder()
        self._control = {token for token, piece in added.items() if piece.special}

    def __len__(self) -> int:
        return int(self._tokenizer.get_vocab_size())

    def _encode(self, text: str) -> tuple[list[int], list[Span]]:
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        return encoded.ids, encoded.offsets

    def id_of(self, piece: str) -> int | None:
        token: int | None = self._tokenizer.token_to_id(piece)
        return token

    def _piece_of(self, token: int) -> str | None:
        return None if token in self._control else self._tokenizer.id_to_token(token)
