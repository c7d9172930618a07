"""Language codes in all their spellings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

import langcodes
from babel import Locale, UnknownLocaleError

from sartor.errors import SartorError

# CLDR takes plain `pt` for Brazil's; translators and their tools take it for Portugal's.
_HOME_REGIONS = {"pt": "PT"}
_UNSPACED_SCRIPTS = {"Hans", "Hant", "Jpan", "Thai", "Laoo", "Khmr", "Mymr"}


@dataclass(frozen=True)
class Language:
    """`de`, `de-DE` and `ger` are equal. `de-CH`, `pt-BR` and `zh-Hant` each stand apart."""

    code: str
    script: str
    region: str = ""  # empty in the language's home region

    @staticmethod
    def parse(name: "str | Language") -> "Language":
        language = name if isinstance(name, Language) else find_language(name)
        if language is None:
            raise SartorError(
                f"{name!r} is not a language; use a code such as de, pt-BR or zh-Hant"
            )
        return language

    def serves(self, other: "Language") -> bool:
        """Whether text in this language is worth learning from in a job for `other`."""
        return (self.code, self.script) == (other.code, other.script)

    @property
    def uses_spaces(self) -> bool:
        return self.script not in _UNSPACED_SCRIPTS

    @property
    def has_usual_script(self) -> bool:
        """Whether its bare code would be taken to mean this script."""
        return self.script == (_likely(self.code).script or "")

    @property
    def english_name(self) -> str:
        return str(Locale("en").languages.get(self.code, self.code))

    @property
    def locale(self) -> Locale:
        return _locale(self)

    def __str__(self) -> str:
        likely = langcodes.Language.make(self.code, territory=self.region or None).maximize()
        script = "" if self.script == likely.script == _likely(self.code).script else self.script
        return "-".join(filter(None, [self.code, script, self.region]))


Languages = tuple[Language, Language]  # source and target


def direction(languages: Iterable[Language]) -> str:
    return " to ".join(map(str, languages))


@cache
def find_language(name: str) -> Language | None:
    """The language with this code or English name, such as `de_de`, `ger` or `German`."""
    name = name.strip().replace("_", "-").replace("@latin", "-Latn")
    name = _codes_by_name().get(name.casefold(), name) if len(name) > 3 else name
    code, _, variant = name.partition("-")
    if not re.fullmatch(r"[A-Za-z]{2,3}(-\w+)*", name) or not langcodes.tag_is_valid(code):
        return None
    if not langcodes.tag_is_valid(name):  # a tool's own variant, such as `ca-MSMT`
        return replace(Language.parse(code), region=variant.upper())
    given = langcodes.Language.get(name).prefer_macrolanguage()
    if given.language is None:
        return None
    script = given.maximize().script or ""
    home = _HOME_REGIONS.get(given.language) or _likely(given.language, script).territory
    return Language(
        given.language, script, "" if given.territory == home else given.territory or ""
    )


def _likely(code: str, script: str | None = None) -> langcodes.Language:
    return langcodes.Language.make(language=code, script=script).maximize()


@cache
def _codes_by_name() -> dict[str, str]:
    return {
        name.casefold(): code.replace("_", "-") for code, name in Locale("en").languages.items()
    }


@cache
def _locale(language: Language) -> Locale:
    stem = language.code if language.has_usual_script else f"{language.code}-{language.script}"
    region = language.region or _HOME_REGIONS.get(language.code)
    for name in (f"{stem}-{region}", stem, language.code):
        try:
            return Locale.parse(name, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
    return Locale("root")
