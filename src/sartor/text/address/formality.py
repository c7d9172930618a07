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
    ambiguous: str = ""  # those that count only where an English source addresses someone


_PRONOUNS = {
    "de": _Pronouns(
        "Sie Ihnen Ihr Ihre Ihrem Ihren Ihrer Ihres",
        "du dich dir dein deine deinem deinen deiner deines",
    ),
    "fr": _Pronouns("vous votre vos veuillez", "tu te t' toi ton ta tes", "ton"),
    "es": _Pronouns("usted ustedes", "tú tu tus te ti contigo", "te"),
    "it": _Pronouns("Lei Suo Sua Suoi Sue", "tu ti tuo tua tuoi tue"),
    "nl": _Pronouns("u uw uzelf", "je jij jou jouw jezelf"),
    "ru": _Pronouns(
        "вы вас вам вами ваш ваша ваше ваши вашего вашей вашу вашем ваших",
        "ты тебя тебе тобой твой твоя твоё твое твои твоего твоей твою твоём твоих",
    ),
    "zh": _Pronouns("您", "你"),
}
_FORMAL_VERBS = {"fr": r"(?!(?:ch|ass|n|r)ez\b)\w+ez"}  # an imperative has no pronoun
_ADDRESS = regex.compile(r"(?i)\b(you|your|yours|yourself)\b")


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


def addresses(pair: Pair, formality: Formality, languages: Languages) -> list[str]:
    """The target's pronouns that address the reader in that way."""
    if not has_formality(languages[1]):
        return []
    is_addressed = languages[0].code == "en" and _ADDRESS.search(pair.source)
    ambiguous = _PRONOUNS[languages[1].code].ambiguous.split()
    words = "|".join(pronouns(formality, languages[1])).replace("'", "['’]")
    if formality == "formal" and (verb := _FORMAL_VERBS.get(languages[1].code)):
        words += f"|{verb}"
    is_spaced = languages[1].uses_spaces
    pattern = rf"(?<![\w%$]|\B-)(?:{words})(?:(?<=['’])|(?!\w))" if is_spaced else words
    lower, found = getattr(_PRONOUNS[languages[1].code], formality).split(), []
    for each in regex.finditer(pattern, pair.target):
        starts = not regex.search(r"\w[^.!?:]*$", pair.target[: each.start()])
        # At a sentence's start, `Sie` may mean they.
        is_unclear = each[0].lower() in ambiguous or (starts and each[0] in lower)
        is_copied = regex.search(rf"\b{each[0]}\b", pair.source)  # such as the command `du`
        if (is_addressed or not is_unclear) and not is_copied:
            found.append(each[0])
    return found


def formality_of(pair: Pair, languages: Languages) -> Formality | None:
    """None if it addresses nobody, or in both ways."""
    found = [each for each in FORMALITIES if addresses(pair, each, languages)]
    return found[0] if len(found) == 1 else None


def address_warnings(pair: Pair, wanted: Formality | None, languages: Languages) -> list[str]:
    found = addresses(pair, opposite(wanted), languages) if wanted else []
    return [f"“{word}” is not the {wanted} address" for word in found[:1]]
