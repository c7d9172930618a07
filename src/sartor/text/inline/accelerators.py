"""Keyboard accelerators in menu text: `&File`, `_Open`, `~Save`."""

from typing import NamedTuple

import regex

from sartor.text.inline.codes import blank_codes, find_codes
from sartor.text.inline.syntaxes import SAFE, Syntaxes
from sartor.text.words import is_unspaced

MAX_LABEL_WORDS = 12
_MARKED = regex.compile(
    r"""
      (?<![&\w])&(?=\p{L})(?!\w+=)                        # but not in a query string
    | (?<=\p{L})&(?=\p{Ll})(?!\w+=)(?!(?<=\b.&).\b)       # E&xit, but not R&d, nor Barnes&Noble
    | (?<![\w/~])[_~](?=\p{L}+(?![\w/~]))                 # but not _private_name, nor ~user/
    | (?<=\b\p{Lu}\p{Ll}*)[_~](?=\p{Ll}+\b)               # Sa_ve
    """,
    regex.VERBOSE,
)
_BRACKETED = regex.compile(r"\(([&_~])([A-Z0-9])\)")  # as Chinese and Japanese write it


class Accelerator(NamedTuple):
    marker: str
    letter: str


def remove(text: str, syntaxes: Syntaxes = SAFE) -> tuple[str, Accelerator | None]:
    if not regex.search("[&_~]", text) or len(text.split()) > MAX_LABEL_WORDS:
        return text, None
    if bracketed := _BRACKETED.search(text):
        return text.replace(bracketed[0], "", 1), Accelerator(bracketed[1], bracketed[2])
    markers = _markers(text, syntaxes)
    if len(markers) != 1:
        return text, None
    (at,) = markers
    return text[:at] + text[at + 1 :], Accelerator(text[at], text[at + 1])


def _markers(text: str, syntaxes: Syntaxes) -> list[int]:
    """Not the underscore with which a name goes on after a code, as in `%s_backup`."""
    ends = {code.end for code in find_codes(text, syntaxes) if not code.is_tag}
    places = (found.start() for found in _MARKED.finditer(blank_codes(text, syntaxes)))
    return [at for at in places if not (at in ends and text[at] == "_" and text[at + 1].islower())]


def remove_from_pair(source: str, target: str) -> tuple[str, str]:
    """The source's marker is certain to be one in the target too, wherever it stands."""
    source, accelerator = remove(source)
    if accelerator:
        target, found = remove(target)
        if not found and target.count(accelerator.marker) == 1:
            target = target.replace(accelerator.marker, "")
    return source, target


def restore(text: str, accelerator: Accelerator | None, syntaxes: Syntaxes = SAFE) -> str:
    """Mark the source's letter where the translation has it, else the first that can be typed."""
    if accelerator is None:
        return text
    marker, letter = accelerator
    plain = blank_codes(text, syntaxes)
    patterns = [rf"(?i)\b{letter}", f"(?i){letter}", "[A-Za-z]", r"\p{L}"]
    for pattern in [] if is_unspaced(plain) else patterns:
        if found := regex.search(pattern, plain):
            return text[: found.start()] + marker + text[found.start() :]
    label = text.rstrip(".…:： ")
    return f"{label}({marker}{letter.upper()}){text[len(label) :]}"
