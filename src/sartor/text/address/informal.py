"""Makes a formal translation informal, so that it keeps all that adaptation has given it."""

from itertools import islice, product

from sartor.text.address import french, german
from sartor.text.address.formality import without_lookalikes
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language, Languages
from sartor.text.words import replace_spans

MAX_VARIANTS = 8
_CHANGES = {"de": german.changes, "fr": french.changes}


def has_rules(language: Language) -> bool:
    return language.code in _CHANGES


def informal_variants(pair: Pair, languages: Languages) -> list[str]:
    """The likeliest first."""
    text = pair.target
    changes = sorted(_CHANGES[languages[1].code](without_lookalikes(pair, languages)))

    def cased(new: str, start: int) -> str:
        starts = text[:start].rstrip(' "„«»\xa0')[-1:] in ("", ".", "!", "?", ":")
        return new[:1].upper() + new[1:] if starts and text[start].isupper() else new

    options = ([(span, cased(new, span[0])) for new in news] for span, news in changes)
    return [replace_spans(text, edits) for edits in islice(product(*options), MAX_VARIANTS)]
