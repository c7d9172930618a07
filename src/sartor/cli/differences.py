"""A match as a person reads it: with what differs from their text marked."""

import os
import re
import sys

from sartor.memory.matches import Match
from sartor.text.differences import differences

_MARKS = {"old": ("[-", "-]", 31), "new": ("{+", "+}", 32), "found": ("[[", "]]", 1)}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def show_match(text: str, match: Match) -> str:
    """`[-only in the match-]` and `{+only in the text+}`."""
    marked = ""
    for before, after in differences(_visible(match.source), _visible(text)):
        if before == after:
            marked += before
        else:
            marked += " " * (before or after).startswith(" ")
            marked += _mark(before.strip(), "old") + _mark(after.strip(), "new")
    return _block(f"{int(100 * match.similarity + 1e-9)}%", marked, _visible(match.target), match)


def show_occurrence(phrase: str, match: Match) -> str:
    pattern = re.compile(re.escape(phrase), re.IGNORECASE)
    sides = map(_visible, (match.source, match.target))
    source, target = (pattern.sub(lambda found: _mark(found[0], "found"), side) for side in sides)
    return _block("", source, target, match)


def _block(label: str, source: str, target: str, match: Match) -> str:
    details = [
        match.origin.rpartition("/")[2],
        match.context,
        f"{match.date:%Y-%m-%d}" if match.date else "",
    ]
    about = _visible(", ".join(filter(None, details)))
    return f"{label:>4}  {source}\n      {target}\n      ({about})"


def _mark(text: str, kind: str) -> str:
    opener, closer, colour = _MARKS[kind]
    marked = f"{opener}{text}{closer}" if text else ""
    is_coloured = sys.stdout.isatty() and os.name != "nt" and "NO_COLOR" not in os.environ
    return f"\x1b[{colour}m{marked}\x1b[0m" if marked and is_coloured else marked


def _visible(text: str) -> str:
    """Stored text must not steer the terminal."""
    return _CONTROL.sub(" ", text)
