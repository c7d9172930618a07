"""Tells a model that translates, however poorly, from one that writes nonsense.

Some published models have the wrong vocabulary or weights. They load, and may even be fluent.
"""

from pathlib import Path
from typing import NamedTuple

import torch
from babel import Locale
from rapidfuzz.fuzz import ratio

from sartor.engines.neural.decoding.search import SearchQuery, search
from sartor.engines.neural.model.checkpoint import Checkpoint
from sartor.engines.neural.tokenization.families import load_vocabulary
from sartor.errors import SartorError
from sartor.text.languages import Language

COUNTRIES = (
    "AT BE BR CH CN DE DK EG ES FI FR GB GR HU IE IN IT JP KR MX NL NO PL RU SE US ZA".split()
)
LANGUAGES = "ar de el en es fr it ja nl pt ru zh".split()
MIN_NAMES = 20
MIN_SIMILARITY = 70  # percent
MIN_SHARE = 0.1  # t5-small gets over 0.8, and a model that was trained for minutes 0.3
MAX_TOKENS = 16


class _KnownPair(NamedTuple):
    source: str
    target: str
    similarity: float = MIN_SIMILARITY  # to the target, which a translation has to exceed


def translates(folder: Path, source: Language, target: Language) -> bool:
    network = Checkpoint.read(folder).network(torch.device("cpu"), torch.float32)
    try:
        vocabulary = load_vocabulary(folder, network.architecture, source, target)
    except SartorError:  # it is for other languages
        return False
    cases = _cases(source, target)
    queries = [
        SearchQuery(vocabulary.encode_source(case.source), vocabulary.target_prefix, MAX_TOKENS)
        for case in cases
    ]
    outputs = (vocabulary.target.decode(each.tokens) for (each,) in search(network, queries, 1))
    right = sum(
        _similarity(output, case.target) > case.similarity
        for output, case in zip(outputs, cases, strict=True)
    )
    return right >= MIN_SHARE * len(cases)


def _cases(source: Language, target: Language) -> list[_KnownPair]:
    """Names that a copy would get wrong. Where CLDR has too few, numbers to carry over."""
    sources, targets = _names(source.locale), _names(target.locale)
    pairs = [(name, targets[key]) for key, name in sources.items() if key in targets]
    cases = [_KnownPair(*pair, max(_similarity(*pair), MIN_SIMILARITY)) for pair in pairs]
    cases = [case for case in cases if case.similarity < 100]
    return cases if len(cases) >= MIN_NAMES else [_KnownPair(f"{n}", f"{n}") for n in range(10, 50)]


def _names(locale: Locale) -> dict[str, str]:
    """Of countries, languages, months and days."""
    if not locale.territories:  # its months and days would be placeholders
        return {}
    names = {code: locale.territories.get(code) for code in COUNTRIES}
    names |= {code: locale.languages.get(code) for code in LANGUAGES}
    for kind, spellings in (("month", locale.months), ("day", locale.days)):
        names |= {f"{kind} {n}": name for n, name in spellings["stand-alone"]["wide"].items()}
    return {key: name for key, name in names.items() if name}


def _similarity(text: str, target: str) -> float:
    """Given a lone word, even a good model may add others."""
    text, target = text.casefold(), target.casefold()
    return 100 if target in text else ratio(text, target)
