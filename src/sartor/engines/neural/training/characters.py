"""Gives a model tokens for characters that it lacks."""

import json
import struct
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch

from sartor.engines.neural.model.checkpoint import Checkpoint, TokenTable
from sartor.engines.neural.tokenization.tokenizers import SpmTokenizer, Tokenizer
from sartor.text.folding import has_typographic_marks
from sartor.text.words import UNKNOWN

MIN_COUNT = 2
SCORE = -20.0  # a log-probability; a new character competes with no other piece


def missing_characters(texts: Iterable[str], tokenizer: Tokenizer) -> list[str]:
    """Those that come back as nothing known. A vocabulary's own normalisation stays.

    Typographic marks are left out, as the model reads them in their plain form.
    Each is tried twice in a row: SentencePiece joins a run of what it lacks into one piece, so
    Marian's list, which serves both sides, may have a character that one side cannot cut out.
    """
    text = "".join(texts)
    marks = dict.fromkeys(map(ord, filter(has_typographic_marks, set(text))))
    counts = Counter(unicodedata.normalize("NFKC", text.translate(marks)))
    return sorted(
        character
        for character, count in counts.items()
        if count >= MIN_COUNT
        and character.isprintable()
        and character != UNKNOWN
        and UNKNOWN in tokenizer.decode(tokenizer.encode(2 * character))
    )


def add_characters(
    characters: list[str], tokenizer: Tokenizer, tables: list[TokenTable], checkpoint: Checkpoint
) -> Checkpoint:
    """Changes the files of `tokenizer`, and returns the checkpoint with rows to match.

    A new token starts between the unknown one, which the model already writes in its place, and
    the character in the other case or without its accent. With neither it takes the mean of
    all tokens instead: as a copy of the unknown one, it would be written for every new letter.
    """
    is_json = tokenizer.path.suffix == ".json"
    if not is_json:
        _add_to_sentencepiece(characters, tokenizer.path)
    if not (new := [character for character in characters if tokenizer.id_of(character) is None]):
        return checkpoint
    config, first = checkpoint.config, len(tokenizer)
    if is_json:
        first = _add_to_json(new, tokenizer.path)
    else:
        if config.get("pad_token_id") == first - 1 and len(checkpoint.tables()) == 1:
            first -= 1  # Marian's pad token stays last, where converters expect it
            config = _with_pad_token(config, first + len(new))
        _insert_ids(new, first, tokenizer)

    unknown = tokenizer.encode(new[0])[-1]
    nearest = [_nearest(character, tokenizer) for character in new]
    tensors = dict(checkpoint.tensors)
    for name, dimension in tables:
        rows = tensors[name].transpose(0, dimension)
        mean = rows.mean(0)
        own = torch.stack([mean if token is None else rows[token] for token in nearest])
        parts = [rows[:first], (own + rows[unknown]) / 2, rows[first:]]
        tensors[name] = torch.cat(parts).transpose(0, dimension).contiguous()
    return Checkpoint(config, tensors).with_sizes()


def _nearest(character: str, tokenizer: Tokenizer) -> int | None:
    known = map(tokenizer.id_of, (character.swapcase(), unicodedata.normalize("NFD", character)[0]))
    return next((token for token in known if token is not None), None)


def _add_to_json(characters: Sequence[str], path: Path) -> int:
    """Control tokens that are not in the model's own list would have their ids taken."""
    stored = json.loads(path.read_bytes())
    own = stored["model"]["vocab"]
    later = [token["content"] for token in stored["added_tokens"] if token["id"] >= len(own)]
    for piece in (*later, *characters):
        if isinstance(own, dict):
            own[piece] = len(own)
        else:
            own.append([piece, SCORE])
    _write_json(path, stored)
    return len(own) - len(characters)


def _add_to_sentencepiece(characters: Sequence[str], path: Path) -> None:
    """In a protocol buffer, whatever is appended is added to its list. None may be there twice."""
    known = SpmTokenizer(path).ids
    with path.open("ab") as stream:
        for text in (character.encode() for character in characters if character not in known):
            piece = b"\x0a%c%b\x15%b" % (len(text), text, struct.pack("<f", SCORE))
            stream.write(b"\x0a%c%b" % (len(piece), piece))


def _insert_ids(characters: Sequence[str], first: int, tokenizer: Tokenizer) -> None:
    """Later tokens move up: Marian's pad token, and M2M100's language tokens."""

    def moved(token: int) -> int:
        return token + len(characters) * (token >= first)

    if tokenizer.ids_path:
        ids = {piece: moved(n) for piece, n in json.loads(tokenizer.ids_path.read_bytes()).items()}
        _write_json(tokenizer.ids_path, ids | {c: n for n, c in enumerate(characters, first)})
    if (settings := tokenizer.path.with_name("tokenizer_config.json")).exists():
        stored = json.loads(settings.read_bytes())
        added = stored.get("added_tokens_decoder", {})
        stored["added_tokens_decoder"] = {moved(int(n)): entry for n, entry in added.items()}
        _write_json(settings, stored)


def _with_pad_token(config: dict[str, Any], token: int) -> dict[str, Any]:
    """Marian's decoder also starts with it, and must never write it."""
    old = config["pad_token_id"]
    moved = {"pad_token_id": token, "decoder_start_token_id": token, "bad_words_ids": [[token]]}
    return config | {key: new for key, new in moved.items() if config.get(key) in (old, [[old]])}


def _write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False), "utf-8")
