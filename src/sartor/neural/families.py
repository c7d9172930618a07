"""How each family of models is told a text, and which languages to translate between."""

import json
from pathlib import Path
from typing import Any

import langcodes
import regex

from sartor.errors import SartorError
from sartor.neural.architecture import Architecture
from sartor.neural.hub import M2M100_LANGUAGES, T5_TARGETS, m2m100_code
from sartor.neural.pieces import JsonPieces, SentencePieces
from sartor.neural.vocabulary import Vocabulary
from sartor.text.languages import Language, find_language

# Where a model knows a macrolanguage by its standard member alone.
_STANDARD_MEMBERS = {
    **{"zh": "cmn", "ar": "arb", "fa": "pes", "ms": "zsm", "sw": "swh", "lv": "lvs", "sq": "als"},
    **{"az": "azj", "uz": "uzn", "mn": "khk", "ne": "npi", "no": "nob", "fil": "tgl"},
}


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
