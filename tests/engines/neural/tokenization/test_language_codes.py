import json
import shutil

import pytest
import transformers
from tiny_models import load
from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES as M2M100
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB

from sartor import SartorError
from sartor.engines.model_folder import Manifest, write_manifest
from sartor.engines.neural.tokenization.families import load_vocabulary
from sartor.engines.neural.tokenization.language_codes import (
    M2M100_LANGUAGES,
    m2m100_code,
    marian_labels,
    nllb_codes,
)
from sartor.text.languages import Language

parse = Language.parse


def vocabulary_of(folder, target, source="en"):
    return load_vocabulary(folder, load(folder).architecture, parse(source), parse(target))


def first_known(codes, known):
    return next((code for code in codes if code in known), None)


def test_each_language_of_nllb_is_reached_by_its_own_code():
    reached = {code: first_known(nllb_codes(parse(code)), NLLB) for code in NLLB}
    others = {code: found for code, found in reached.items() if found != code}
    # CLDR takes Twi for Akan, and what is labelled Bengali script is Ol Chiki.
    assert others == {"twi_Latn": "aka_Latn", "sat_Beng": None}


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *[("ps", "pbt_Arab"), ("or", "ory_Orya"), ("sr", "srp_Cyrl"), ("tl", "tgl_Latn")],
        *[("qu", "quy_Latn"), ("ff", "fuv_Latn"), ("no", "nob_Latn"), ("ko", "kor_Hang")],
        *[
            ("zh-TW", "zho_Hant"),
            ("az-Arab", "azb_Arab"),
            ("sat", "sat_Beng"),
            ("pt-BR", "por_Latn"),
        ],
        *[("sr-Latn", None), ("uz-Cyrl", None), ("pa-Arab", None), ("br", None)],
    ],
)
def test_nllb_by_the_usual_codes(name, code):
    assert first_known(nllb_codes(parse(name)), NLLB) == code


def test_a_subword_is_no_language_token(tiny_models, tmp_path):
    folder = shutil.copytree(tiny_models["nllb"][0], tmp_path / "model")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["ps", "br", "bre"])
    tokenizer.save_pretrained(folder)
    pashto = tokenizer.convert_tokens_to_ids("pbt_Arab")
    assert vocabulary_of(folder, "ps").target_prefix[-1] == pashto
    with pytest.raises(SartorError, match="does not translate en to br"):
        vocabulary_of(folder, "br")


def test_each_language_of_m2m100_is_reached():
    assert list(M2M100_LANGUAGES) == M2M100["m2m100"]
    names = [{"ns": "nso"}.get(code, code) for code in M2M100_LANGUAGES]
    assert [m2m100_code(parse(name)) for name in names] == M2M100["m2m100"]


@pytest.mark.parametrize("name", ["sr-Latn", "sr-ME", "zh-TW", "uz-Cyrl", "mn-Mong", "pa-PK"])
def test_m2m100_is_refused_for_another_script_unless_it_was_tuned(tiny_models, tmp_path, name):
    folder = shutil.copytree(tiny_models["m2m_100"][0], tmp_path / "model")
    usual = vocabulary_of(folder, name[:2])
    with pytest.raises(SartorError, match="does not translate"):
        vocabulary_of(folder, name)
    write_manifest(folder, Manifest("tuned", (parse("en"), parse(name)), {}))
    assert vocabulary_of(folder, name).target_prefix == usual.target_prefix


@pytest.mark.parametrize(
    ("name", "labels", "chosen"),
    [
        ("pt-BR", "por pob", "pob"),
        ("pt-BR", "pt pt_br", "pt_br"),
        ("pt", "pob por", "por"),
        ("zh-Hant", "zh zh_tw", "zh_tw"),
        ("zh-Hant", "cmn cmn_Hans cmn_Hant", "cmn_Hant"),
        ("zh-Hant", "cmn zho zh", None),
        ("be-Latn", "bel rus", None),
        ("tl", "tl ceb", "tl"),
    ],
)
def test_marian_labels(name, labels, chosen):
    known = [f">>{label}<<" for label in labels.split()]
    assert first_known(marian_labels(parse(name)), known) == (chosen and f">>{chosen}<<")


@pytest.mark.parametrize(
    ("stated", "name", "serves"),
    [
        *[("tl", "fil", True), ("no", "nb", True), ("deu", "de", True), ("gmw", "de", True)],
        *[("ROMANCE", "es", True), ("mul", "fi", True), ("tl", "de", False), ("ceb", "de", False)],
    ],
)
def test_marian_is_held_to_the_language_that_it_states(tiny_models, tmp_path, stated, name, serves):
    folder = shutil.copytree(tiny_models["marian_separate"][0], tmp_path / "model")
    settings = {"separate_vocabs": True, "source_lang": stated}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    if serves:
        assert vocabulary_of(folder, "en", name).source_prefix == []
    else:
        with pytest.raises(SartorError, match="does not translate"):
            vocabulary_of(folder, "en", name)
