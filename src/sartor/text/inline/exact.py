"""When two sources are the same but for their codes, and how a translation carries over."""

import re
import unicodedata

from sartor.text.inline import accelerators
from sartor.text.inline.codes import (
    MAY_HOLD_CODES,
    Code,
    Kind,
    counterparts,
    find_codes,
    is_mask,
    is_numbered,
    replace_codes,
    with_number,
)
from sartor.text.inline.icu import is_message
from sartor.text.inline.syntaxes import SAFE, Syntaxes
from sartor.text.words import with_plain_apostrophes

_SPACES = re.compile(r"[ \u00a0\u202f]+")
_BLANKS = {Kind.OPEN: "\0(", Kind.CLOSE: "\0)"}


def exact_key(text: str) -> str:
    """Equal for texts that differ only in placeholders, tags, accelerator, spaces, apostrophes."""
    text, _ = accelerators.remove(with_plain_apostrophes(text.strip()))
    blanks = ((code, _BLANKS.get(code.kind, "\0")) for code in _exchangeable(text))
    return _SPACES.sub(" ", unicodedata.normalize("NFC", replace_codes(text, blanks)))


def carry_over(stored_source: str, stored_target: str, source: str) -> str | None:
    """The stored translation with the codes of `source`, or None if they cannot be mapped."""
    if source == stored_source:
        # Tools insist that line breaks at the edges agree.
        return source.replace(source.strip("\n"), stored_target.strip("\n"))
    old_source, target = accelerators.remove_from_pair(stored_source.strip(), stored_target.strip())
    new_source, accelerator = accelerators.remove(source.strip())
    old, new, written = _exchangeable(old_source), _exchangeable(new_source), _exchangeable(target)
    if [code.text for code in old] != [code.text for code in new]:
        places = counterparts(old, written)
        if set(places) != set(range(len(new))):
            return None
        chosen = [new[place] for place in places if place is not None]
        is_numbering = any(map(is_numbered, written))
        texts = [with_number(code, new) if is_numbering else code.text for code in chosen]
        # A mask stands for what the stored source has in its place.
        bound = [n for o, n in zip(old, new, strict=True) if (o if is_mask(n) else n).is_positional]
        unnumbered = [
            c for c, text in zip(chosen, texts, strict=True) if c in bound and c.text == text
        ]
        if unnumbered != (bound if unnumbered else []):
            return None
        target = replace_codes(target, zip(written, texts, strict=True))
    return source.replace(source.strip(), accelerators.restore(target, accelerator))


def placeholder_issues(source: str, stored: str, syntaxes: Syntaxes, subject: str) -> list[str]:
    """Tags are left to the translator's taste, but a program needs its arguments."""
    if not MAY_HOLD_CODES.search(source + stored):
        return []
    wanted, written = (
        [code for code in _exchangeable(text, syntaxes) if not code.is_tag]
        for text in (source, stored)
    )
    places = counterparts(wanted, written)
    kept = {wanted[place].text for place in places if place is not None}
    return [
        *(f"{subject} lacks {code.text}" for code in wanted if code.text not in kept),
        *(
            f"{subject} adds {code.text}"
            for code, place in zip(written, places, strict=True)
            if place is None
        ),
    ]


def _exchangeable(text: str, syntaxes: Syntaxes = SAFE) -> list[Code]:
    """An ICU message holds text, so like a literal it has to be equal."""
    codes = find_codes(text, syntaxes)
    return [c for c in codes if c.kind is not Kind.LITERAL and not is_message(c.text)]
