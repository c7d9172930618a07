"""Formal and informal address, such as `Sie` and `du`. It is told by pronouns."""

from typing import Literal, NamedTuple, get_args

import regex

from sartor.errors import SartorError
from sartor.text.inline.masking import Pair
from sartor.text.languages import Language, Languages

Formality = Literal["formal", "informal"]
FORMALITIES: tuple[Formality, ...] = get_args(Formality)


class _Pronouns(NamedTuple):
    formal: str
    informal: str


_PRONOUNS = {
    "de": _Pronouns(
        "Sie Ihnen Ihr Ihre Ihrem Ihren Ihrer Ihres",
        "du dich dir dein deine deinem deinen deiner deines",
    ),
    "fr": _Pronouns("vous votre vos veuillez", "tu te t' toi ton ta tes"),
    "es": _Pronouns("usted ustedes", "tú tu tus te ti contigo"),
    "it": _Pronouns("Lei Suo Sua Suoi Sue", "tu ti tuo tua tuoi tue"),
    "nl": _Pronouns("u uw uzelf", "je jij jou jouw jezelf"),
    "ru": _Pronouns(
        "вы вас вам вами ваш ваша ваше ваши вашего вашей вашу вашем ваших",
        "ты тебя тебе тобой твой твоя твоё твое твои твоего твоей твою твоём твоих",
    ),
    "zh": _Pronouns("您", "你"),
}
_FORMAL_VERBS = {"fr": r"\w+ez"}  # an imperative has no pronoun
_START = r"(?<!\w[^.!?:]{0,20})"
_LOOKALIKES = {
    "fr": rf"(?i)\b(?:ch|ass|n|r)ez\b|(?!{_START}rendez-vous (?:sur|dans|à|aux?) )\brendez-vous",
    "nl": r"(?<=\d ?)u\b",
    "zh": "迷你",
}
# At a sentence's start, `Sie` may mean they.
_UNCLEAR = {"de": rf"{_START}\b(?:Sie|Ihnen|Ihr\w{{0,2}})\b", "fr": r"\bton\b", "es": r"\bte\b"}
_YOU = regex.compile(r"(?i)\b(you|your|yours|yourself)\b")
_OTHERS = regex.compile(r"(?i)^\W*(it|she|they|its|her|their|these)\b")


def has_formality(language: Language) -> bool:
    return language.code in _PRONOUNS


def refuse_unknown_formality(formality: str | None, language: Language) -> None:
    if formality not in (None, *FORMALITIES):
        raise SartorError(f"the formality is formal or informal, not {formality!r}")
    if formality and not has_formality(language):
        known = ", ".join(_PRONOUNS)
        raise SartorError(f"no formality can be set for {language}, only for {known}")


def pronouns(formality: Formality, language: Language) -> list[str]:
    """In each case that they may have."""
    words = getattr(_PRONOUNS.get(language.code, _Pronouns("", "")), formality).split()
    return list(dict.fromkeys(form for word in words for form in (word, word.capitalize())))


def barred_by(formality: Formality, language: Language) -> tuple[str, ...]:
    """What a translation with that address must not have. A model would write `sie` for `Sie`."""
    words = pronouns(opposite(formality), language)
    return tuple(dict.fromkeys([*words, *(word.lower() for word in words[:1])]))


def opposite(formality: Formality) -> Formality:
    return FORMALITIES[formality == "formal"]


def without_lookalikes(pair: Pair, languages: Languages) -> str:
    """The target, with a filler for words that only look like an address: `un rendez-vous`."""
    source, target = pair
    is_addressed = languages[0].code == "en" and _YOU.search(source) and not _OTHERS.match(source)
    for table in (_LOOKALIKES, *[_UNCLEAR] * (not is_addressed)):
        if pattern := table.get(languages[1].code):
            target = regex.sub(pattern, lambda found: "x" * len(found[0]), target)
    return target


def addresses(pair: Pair, formality: Formality, languages: Languages) -> list[str]:
    """The target's words that address the reader in that way."""
    if not has_formality(languages[1]):
        return []
    words = "|".join(pronouns(formality, languages[1])).replace("'", "['’]")
    if formality == "formal" and (verb := _FORMAL_VERBS.get(languages[1].code)):
        words += f"|{verb}"
    is_spaced = languages[1].uses_spaces
    pattern = rf"(?<![\w%$]|\B-)(?:{words})(?:(?<=['’])|(?!\w))" if is_spaced else words
    found = regex.findall(pattern, without_lookalikes(pair, languages))
    # One that the source has too is a name, such as the command `du`.
    return [word for word in found if not regex.search(rf"\b{word}\b", pair.source)]


def formality_of(pair: Pair, languages: Languages) -> Formality | None:
    """None if it addresses nobody, or in both ways."""
    found = [each for each in FORMALITIES if addresses(pair, each, languages)]
    return found[0] if len(found) == 1 else None


def address_warnings(pair: Pair, wanted: Formality | None, languages: Languages) -> list[str]:
    found = addresses(pair, opposite(wanted), languages) if wanted else []
    return [f"“{word}” is not the {wanted} address" for word in found[:1]]
