"""From the options that several actions share to the library's objects."""

from argparse import Namespace

from sartor.cli.arguments.options import FILTER_OPTIONS
from sartor.cli.arguments.parsing import given
from sartor.engines.hiero.rules.filters import Filter


def filter_of(arguments: Namespace) -> Filter | None:
    """None if no option of a filter is given."""
    options = given(arguments, *FILTER_OPTIONS)
    return Filter.parse(**options) if options else None
