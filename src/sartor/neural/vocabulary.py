"""How each family of models is told a text, and which languages to translate between."""

import json
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import langcodes
import regex

from sartor.errors import SartorError
from sartor.neural.architecture import Architecture
from sartor.neural.hub import M2M100_LANGUAGES, T5_TARGETS, m2m100_code
from sartor.neural.network import Pair
from sartor.neural.pieces import JsonPieces, Pieces, SentencePieces
from sartor.text.languages import Language, find_language
from sartor.text.words import UNKNOWN, WORD, Span

# Where a model knows a macrolanguage by its standard member alone.
_STANDARD_MEMBERS = {
    **{"zh": "cmn", "ar": "arb", "fa": "pes", "ms": "zsm", "sw": "swh", "lv": "lvs", "sq": "als"},
    **{"az": "azj", "uz": "uzn", "mn": "khk", "ne": "npi", "no": "nob", "fil": "tgl"},
}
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


def load_vocabulary(
    folder: Path, architecture: Architecture, source: Language, target: Language
) -> Vocabulary:
    start, end = architecture.start_token, architecture.end_token
    refusal = SartorError(
        f"the model does not translate {source} to {target}; name another with --model"
    )

    if architecture.family == "rnnsearch":
        own = SentencePieces(folder / "spiece.model")
        return Vocabulary(own, own, [], [start], end)

    if architecture.family == "t5":
        if source.code != "en" or target.code not in T5_TARGETS:
            raise refusal
        as_json = folder / "tokenizer.json"
        pieces = (
            JsonPieces(as_json) if as_json.exists() else SentencePieces(folder / "spiece.model")
        )
        task = pieces.encode(f"translate English to {target.english_name}:")
        return Vocabulary(pieces, pieces, task, [start], end)

    if architecture.family == "marian":
        settings = _read_json(folder / "tokenizer_config.json")
        target_ids = "target_vocab.json" if settings.get("separate_vocabs") else "vocab.json"
        reader = SentencePieces(folder / "source.spm", folder / "vocab.json")
        writer, ids = SentencePieces(folder / "target.spm", folder / target_ids), reader.ids
        labels = [ids[label] for name in _long_names(target) if (label := f">>{name}<<") in ids][:1]
        if not labels and any(regex.fullmatch(r">>\w+<<", piece) for piece in ids):
            raise refusal
        # A model may also name a group, such as `ROMANCE`, which says nothing against the job.
        for key, language in (("source_lang", source), ("target_lang", target)):
            stated = find_language(settings.get(key) or "")
            if (
                stated
                and len(stated.code) == 2
                and stated.code not in (language.code, m2m100_code(language))
            ):
                raise refusal
        return Vocabulary(reader, writer, labels, [start], end)

    tokens: list[int | None]
    if (folder / "vocab.json").exists():
        pieces = SentencePieces(folder / "sentencepiece.bpe.model", folder / "vocab.json")
        codes = map(m2m100_code, (source, target))
        tokens = [len(pieces) + M2M100_LANGUAGES.index(code) if code else None for code in codes]
    else:  # NLLB
        pieces = JsonPieces(folder / "tokenizer.json")
        tokens = [
            next(filter(None, map(pieces.id_of, _long_names(each))), None)
            for each in (source, target)
        ]
    source_token, target_token = tokens
    if source_token is None or target_token is None:
        raise refusal
    return Vocabulary(pieces, pieces, [source_token], [start, target_token], end)


def _long_names(language: Language) -> list[str]:
    """What a model may call the language, the most exact first: pt_BR, por_Latn, por, pt."""
    codes = [
        _STANDARD_MEMBERS.get(language.code),
        langcodes.Language.get(language.code).to_alpha3(),
    ]
    script = "Hang" if language.script == "Kore" else language.script
    regional = [
        f"{language.code}_{region}"
        for region in (language.region, language.region.lower())
        if region
    ]
    brazilian = ["pob"] if str(language) == "pt-BR" else []
    long = [code for code in codes if code]
    return [*regional, *brazilian, *(f"{code}_{script}" for code in long), *long, language.code]


def _read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}
