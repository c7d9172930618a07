"""Looks a text up in the memory."""

from typing import NamedTuple

from sartor.memory.matches import Match, Neighbours
from sartor.pipeline.route import Route
from sartor.pipeline.values import Segment, Translation
from sartor.text.address.formality import address_warnings
from sartor.text.inline.escapes import escape_stored
from sartor.text.inline.exact import carry_over, placeholder_issues
from sartor.text.inline.masking import Pair
from sartor.text.inline.syntaxes import select
from sartor.text.qa.terms import term_warnings

REPORTED_MATCHES = 3


class Found(NamedTuple):
    neighbours: Neighbours
    matches: list[Match]  # those that a result shows
    exact: Translation | None = None


def look_up(segment: Segment, route: Route) -> Found:
    text, given = segment.text, route.configuration
    neighbours = route.memory.neighbours(text, context=segment.context, broad=given.adapt)
    matches = route.nearest(neighbours, REPORTED_MATCHES)
    for match in matches:
        if match.similarity == 1 and (stored := carry_over(match.source, match.target, text)):
            syntaxes = select(segment.flags)
            stored = escape_stored(stored, text, syntaxes)
            warnings = placeholder_issues(text, stored, syntaxes)
            warnings += term_warnings(route.terms_in(text), Pair(text, stored), route.languages)
            warnings += address_warnings(Pair(text, stored), given.formality, route.languages)
            exact = Translation(text, stored, "memory", warnings, matches)
            return Found(neighbours, matches, exact)
    return Found(neighbours, matches)
