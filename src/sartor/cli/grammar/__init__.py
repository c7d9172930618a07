"""`sartor grammar`: a module for each action."""

from argparse import Namespace
from importlib import import_module


def run(arguments: Namespace) -> None:
    import_module(f"{__name__}.{arguments.action}").run(arguments)
