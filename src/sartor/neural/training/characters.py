"""Gives a model tokens for characters that it lacks."""

import json
import struct
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch

from sartor.neural.checkpoint import Checkpoint, Table
from sartor.neural.pieces import Pieces
from sartor.text.words import UNKNOWN

MIN_COUNT = 2
SCORE = -20.0  # a log-probability; a new character has no rival piece


def missing_characters(texts: Iterable[str], pieces: Pieces) -> list[str]:
    """Those that come back as nothing known. A vocabulary's own normalisation stays."""
    counts = Counter(unicodedata.normalize("NFKC", "".join(texts)))
    return sorted(
        character
        for character, count in counts.items()
        if count >= MIN_COUNT
        and character.isprintable()
        and character != UNKNOWN
        and UNKNOWN in pieces.decode(pieces.encode(character))
    )


def add_characters(
    characters: Sequence[str], pieces: Pieces, tables: Sequence[Table], checkpoint: Checkpoint
) -> Checkpoint:
    """Changes the files of `pieces`, and returns the checkpoint with rows to match.

    A new token starts between the unknown one, which the model already writes in its place, and
    the character in the other case or without its accent. With no such kin it takes the mean of
    all tokens instead: as a copy of the unknown one, it would be written for every new letter.
    """
    unknown = pieces.encode(characters[0])[-1]
    kin = [_nearest(character, pieces) for character in characters]
    if pieces.path.suffix == ".json":
        first = _add_to_json(characters, pieces.path)
    else:
        first = _add_to_sentencepiece(characters, pieces)
    tensors = dict(checkpoint.tensors)
    for name, dimension in tables:
        rows = tensors[name].transpose(0, dimension)
        mean = rows.mean(0)
        own = torch.stack([mean if token is None else rows[token] for token in kin])
        parts = [rows[:first], (own + rows[unknown]) / 2, rows[first:]]
        tensors[name] = torch.cat(parts).transpose(0, dimension).contiguous()
    return Checkpoint(checkpoint.config, tensors).with_sizes()


def _nearest(character: str, pieces: Pieces) -> int | None:
    known = map(pieces.id_of, (character.swapcase(), unicodedata.normalize("NFD", character)[0]))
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


def _add_to_sentencepiece(characters: Sequence[str], pieces: Pieces) -> int:
    """In a protocol buffer, whatever is appended is added to its list."""
    with pieces.path.open("ab") as stream:
        for text in map(str.encode, characters):
            piece = b"\x0a%c%b\x15%b" % (len(text), text, struct.pack("<f", SCORE))
            stream.write(b"\x0a%c%b" % (len(piece), piece))
    if pieces.ids_path:
        ids = json.loads(pieces.ids_path.read_bytes())
        _write_json(pieces.ids_path, ids | {c: len(ids) + n for n, c in enumerate(characters)})
    first, settings = len(pieces), pieces.path.with_name("tokenizer_config.json")
    if settings.exists():  # M2M100's language tokens follow the list, and so move up
        stored = json.loads(settings.read_bytes())
        stored["added_tokens_decoder"] = {
            int(token) + len(characters) * (int(token) >= first): entry
            for token, entry in stored.get("added_tokens_decoder", {}).items()
        }
        _write_json(settings, stored)
    return first


def _write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False), "utf-8")
