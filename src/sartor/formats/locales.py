"""How the names of files and folders spell a language."""

import re
from pathlib import Path

from sartor.text.languages import Language, find_language

_CODE = r"[a-z]{2}(?:[-_](?:[A-Z][a-z]{3}|r?[A-Z]{2}|\d{3}))*"  # most of three letters are words
_ENDINGS = (".txt", ".gz", ".xz")  # that may follow a language's
_IN_NAME = re.compile(rf"(?:^|[-_.])(?P<code>{_CODE})(?=\.[^.]+(?:\.[gx]z)?$)")
_IN_FOLDER = re.compile(
    rf"(?:^|(?<=^values)-)(?:(?P<code>{_CODE})|b\+(?P<tag>[\w+]+))(?=(?:\.lproj)?$)"
)


def locale_in(path: Path) -> tuple[Path, str] | None:
    """The path without it, and the language that its name or a folder of it names."""
    parts = path.parts
    for place in reversed(range(len(parts))):
        found = (_IN_NAME if place == len(parts) - 1 else _IN_FOLDER).search(parts[place])
        code = found and (found["code"] or (found.groupdict().get("tag") or "").replace("+", "-"))
        if found and code and find_language(locale := code.replace("-r", "-")):
            bare = parts[place][: found.start()] + parts[place][found.end() :]
            return Path(*parts[:place], bare or "_", *parts[place + 1 :]), locale
    return None


def name_and_language(path: Path) -> tuple[Path, Language | None]:
    """`corpus` and German, for `corpus.de` or `corpus.de.txt`."""
    while path.suffix.lower() in _ENDINGS:
        path = path.with_suffix("")
    name, _, code = path.name.rpartition(".")
    # Only codes of two letters: most endings of three, such as `.bak`, name some language too.
    language = find_language(code) if re.fullmatch(r"[a-zA-Z]{2}([-_]\w+)*", code) else None
    return (path.with_name(name or "_"), language) if language else (path, None)


def android_qualifier(locale: str) -> str:
    """`pt-rBR`; or `b+zh+Hant`, for what the older form cannot say."""
    language, *rest = re.split("[-_]", locale)
    if len(language) == 2 and re.fullmatch("([A-Za-z]{2})?", "-".join(rest)):
        return "-r".join([language, *map(str.upper, rest)])
    return "+".join(["b", language, *rest])
