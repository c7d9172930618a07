"""Spells a format's inline elements as codes in a plain string."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Literal, NamedTuple

from sartor.text.inline.codes import Kind, find_codes

Role = Literal["open", "close", "alone"]
GENERIC = re.compile(r"(</?g\d+>|<x\d+/>)")  # one of the `generic_names`


class Inline(NamedTuple):
    role: Role
    key: str  # the same for the two ends of a pair, and for one code on both sides of a unit
    native: str = ""  # the code in the original document, such as `<b>` or `\b`


Run = Sequence[str | Inline]


def spell(runs: Sequence[Run]) -> list[str]:
    """The sides of one unit. They keep their native codes if all of those can be found again."""
    native = ["".join(p if isinstance(p, str) else p.native for p in run) for run in runs]
    if all(map(_keeps_its_codes, runs, native)):
        return native
    names = generic_names(runs)
    return [with_names(run, names) for run in runs]


def with_names(run: Run, names: dict[Inline, str]) -> str:
    return "".join(part if isinstance(part, str) else names[part] for part in run)


def generic_names(runs: Sequence[Run]) -> dict[Inline, str]:
    """`<g1>` and `</g1>` for a pair, `<x2/>` for the rest, unlike anything in the text."""
    text = "".join(part for run in runs for part in run if isinstance(part, str))
    taken = {int(number) for number in re.findall(r"</?[gx](\d{1,9})/?>", text)}
    free = (number for number in count(1) if number not in taken)
    numbers: dict[str, int] = {}
    names = {}
    for run in runs:
        inlines = [part for part in run if isinstance(part, Inline)]
        ends = {(inline.key, inline.role) for inline in inlines}
        for inline in inlines:
            if inline.key not in numbers:
                numbers[inline.key] = next(free)
            if inline.role != "alone" and {(inline.key, "open"), (inline.key, "close")} <= ends:
                names[inline] = f"<{'/' * (inline.role == 'close')}g{numbers[inline.key]}>"
            else:
                names[inline] = f"<x{numbers[inline.key]}/>"
    return names


def _keeps_its_codes(run: Run, text: str) -> bool:
    if all(isinstance(part, str) for part in run):
        return True
    kinds = {(code.start, code.text): code.kind for code in find_codes(text)}
    expected = {"open": [Kind.OPEN], "close": [Kind.CLOSE], "alone": [Kind.PLACEHOLDER, Kind.BREAK]}
    offset = 0
    for part in run:
        if isinstance(part, Inline) and kinds.get((offset, part.native)) not in expected[part.role]:
            return False
        offset += len(part if isinstance(part, str) else part.native)
    return True
