"""What the models call a language."""

import langcodes

from sartor.text.languages import Language

T5_TARGETS = ("de", "fr", "ro")
M2M100_LANGUAGES = tuple(  # in the order of their token ids
    "af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu ha"
    " he hi hr ht hu hy id ig ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr ms my"
    " ne nl no ns oc or pa pl ps pt ro ru sd si sk sl so sq sr ss su sv sw ta th tl tn tr uk ur uz"
    " vi wo xh yi yo zh zu".split()
)

_OTHER_CODES = {"nb": "no", "fil": "tl", "nso": "ns"}
# Where a model knows a macrolanguage by one of its members, or a variety by a code of its own.
_THREE_LETTER_CODES = {
    **{"ar": "arb", "ay": "ayr", "az": "azj", "az-Arab": "azb", "din": "dik", "fa": "pes"},
    **{"fa-AF": "prs", "ff": "fuv", "fil": "tgl", "kr": "knc", "ku": "kmr", "ku-Arab": "ckb"},
    **{"lv": "lvs", "mg": "plt", "mn": "khk", "ms": "zsm", "ne": "npi", "no": "nob", "om": "gaz"},
    **{"or": "ory", "ps": "pbt", "pt-BR": "pob", "qu": "quy", "sq": "als", "sw": "swh"},
    **{"tmh": "taq", "uz": "uzn", "yi": "ydd", "zh": "cmn"},
}


def short_codes(language: Language) -> list[str]:
    """As in the names of OPUS-MT's models, and in M2M100."""
    return list(filter(None, [language.code, _OTHER_CODES.get(language.code)]))


def m2m100_code(language: Language) -> str | None:
    """The model knows each language in its usual script only."""
    known = (code for code in short_codes(language) if code in M2M100_LANGUAGES)
    return next(known, None) if language.has_usual_script else None


def nllb_codes(language: Language) -> list[str]:
    """Three letters and a script, the most exact first."""
    script = "Hang" if language.script == "Kore" else language.script
    codes = [f"{code}_{script}" for code in _three_letter_codes(language)]
    # NLLB's first release labelled its Santali with the wrong script.
    return [*codes, "sat_Beng"] if codes == ["sat_Olck"] else [c for c in codes if c != "sat_Beng"]


def marian_labels(language: Language) -> list[str]:
    """The tokens that may choose it as the target, the most exact first: pt_BR, pob, por, pt."""
    region = language.region or ("TW" if language.script == "Hant" else "")
    codes = [f"{language.code}_{each}" for each in (region, region.lower()) if each]
    codes += nllb_codes(language)
    if language.has_usual_script:
        codes += *_three_letter_codes(language), *short_codes(language)
    return [f">>{code}<<" for code in codes]


def _three_letter_codes(language: Language) -> list[str]:
    own = map(_THREE_LETTER_CODES.get, (str(language), language.code))
    standard = langcodes.Language.get(language.code).to_alpha3()
    return list(dict.fromkeys(filter(None, [*own, standard])))
