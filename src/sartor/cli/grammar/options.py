"""From the options that several actions share to the library's objects."""

from argparse import Namespace

from sartor.engines.hiero.rules.filters import Filter


def filter_of(arguments: Namespace) -> Filter | None:
    """None if no option of a filter is given."""
    names = "drop", "configuration", "patterns", "min_count"
    given = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    return Filter.parse(**given) if given else None
