"""How each family of models is told a text, and which languages to translate between."""

import json
from pathlib import Path

import regex

from sartor.engines.model_folder import read_manifest
from sartor.engines.neural.model.architecture import Architecture
from sartor.engines.neural.tokenization.language_codes import (
    M2M100_LANGUAGES,
    T5_TARGETS,
    m2m100_code,
    marian_labels,
    nllb_codes,
    short_codes,
)
from sartor.engines.neural.tokenization.tokenizers import JsonTokenizer, SpmTokenizer
from sartor.engines.neural.tokenization.vocabulary import Vocabulary
from sartor.errors import SartorError
from sartor.text.languages import Language, find_language


def load_vocabulary(
    folder: Path, architecture: Architecture, source: Language, target: Language
) -> Vocabulary:
    start, end = architecture.start_token, architecture.end_token
    refusal = SartorError(
        f"the model does not translate {source} to {target}; name another with --model"
    )

    if architecture.family == "rnnsearch":
        own = SpmTokenizer(folder / "spiece.model")
        return Vocabulary(own, own, [], [start], end)

    if architecture.family == "t5":
        if source.code != "en" or target.code not in T5_TARGETS:
            raise refusal
        as_json, as_spm = folder / "tokenizer.json", folder / "spiece.model"
        tokenizer = JsonTokenizer(as_json) if as_json.exists() else SpmTokenizer(as_spm)
        task = tokenizer.encode(f"translate English to {target.english_name}:")
        return Vocabulary(tokenizer, tokenizer, task, [start], end)

    if architecture.family == "marian":
        path = folder / "tokenizer_config.json"
        settings = json.loads(path.read_bytes()) if path.exists() else {}
        target_ids = "target_vocab.json" if settings.get("separate_vocabs") else "vocab.json"
        reader = SpmTokenizer(folder / "source.spm", folder / "vocab.json")
        writer, ids = SpmTokenizer(folder / "target.spm", folder / target_ids), reader.ids
        labels = [ids[label] for label in marian_labels(target) if label in ids][:1]
        if not labels and any(regex.fullmatch(r">>\w+<<", piece) for piece in ids):
            raise refusal
        if _is_other(settings.get("source_lang"), source):
            raise refusal
        if not labels and _is_other(settings.get("target_lang"), target):
            raise refusal
        return Vocabulary(reader, writer, labels, [start], end)

    tokens: list[int | None]
    if (folder / "vocab.json").exists():
        tokenizer = SpmTokenizer(folder / "sentencepiece.bpe.model", folder / "vocab.json")
        if read_manifest(folder):  # a tuned model has learnt the scripts of its memory
            source, target = Language.parse(source.code), Language.parse(target.code)
        codes = map(m2m100_code, (source, target))
        tokens = [len(tokenizer) + M2M100_LANGUAGES.index(code) if code else None for code in codes]
    else:  # NLLB
        tokenizer = JsonTokenizer(folder / "tokenizer.json")
        known = (filter(None, map(tokenizer.id_of, nllb_codes(each))) for each in (source, target))
        tokens = [next(each, None) for each in known]
    source_token, target_token = tokens
    if source_token is None or target_token is None:
        raise refusal
    return Vocabulary(tokenizer, tokenizer, [source_token], [start, target_token], end)


def _is_other(stated: str | None, language: Language) -> bool:
    """A model may also name a group, such as `ROMANCE` or `gmw`, which says nothing against it."""
    named = find_language(stated or "")
    if named is None or named.code == "mul" or named.english_name == named.code:
        return False
    return not set(short_codes(named)) & set(short_codes(language))
