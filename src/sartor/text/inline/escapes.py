"""Characters of the prose that a syntax spells in its own way: `&rsquo;`, `''`, `%%`."""

from collections.abc import Sequence

import regex

from sartor.text.inline.codes import Code, change_prose, find_codes, replace_codes
from sartor.text.inline.syntaxes import Syntaxes

Escapes = tuple[tuple[str, str], ...]  # characters, each with its spelling


def escapes_of(source: str, codes: Sequence[Code], syntaxes: Syntaxes) -> Escapes:
    """Those of its flags and its own, but for characters that it also has as they are."""
    spellings = {code.character: code.text for code in codes if code.character}
    spellings |= (each for row in syntaxes for each in row.escaped)
    if not spellings:
        return ()
    prose = replace_codes(source, ((code, "") for code in codes))
    return tuple(each for each in spellings.items() if each[0] not in prose)


def escape(prose: str, escapes: Escapes) -> str:
    """What is escaped already stays so."""
    if not escapes:
        return prose
    spellings = {spelling: spelling for _, spelling in escapes} | dict(escapes)
    pattern = "|".join(map(regex.escape, spellings))
    return regex.sub(pattern, lambda found: spellings[found[0]], prose)


def escape_stored(stored: str, source: str, syntaxes: Syntaxes) -> str:
    """A stored translation may come from a message with other flags."""
    escapes = escapes_of(source, find_codes(source, syntaxes), syntaxes)
    if not escapes:
        return stored
    return change_prose(stored, find_codes(stored, syntaxes), lambda prose: escape(prose, escapes))
