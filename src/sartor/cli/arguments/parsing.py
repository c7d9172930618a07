"""What the tables of commands are made of, and how argparse reads them."""

import argparse
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

Option = Callable[[Any], object]  # adds itself to a parser, or to a group of one


class Parser(argparse.ArgumentParser):
    def _parse_optional(self, text: str) -> Any:
        """The configuration `-SBDR` is a value, though it looks like an option."""
        return None if text.upper() == "-SBDR" else super()._parse_optional(text)

    def _get_value(self, action: argparse.Action, text: str) -> Any:
        """A blank is mostly an unset variable, and would mean the current folder or everything."""
        if not text.strip() and action.nargs != argparse.PARSER:
            raise argparse.ArgumentError(action, "must not be blank")
        return super()._get_value(action, text)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


class ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version  # which --help need not wait for

        print(parser.prog, version("sartor"))
        parser.exit()


class ActionParser(Parser):
    """Lets options stand between STORE and an optional TEXT, which argparse alone does not."""

    _is_mixing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._is_mixing or "--" in args:
            return super().parse_known_args(args, namespace)
        self._is_mixing = True  # that method calls this one
        return self.parse_known_intermixed_args(args, namespace)


class CommandParser(ActionParser):
    """Only `translate` takes paths that options may stand between, and has no actions."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        mixes = self.prog.endswith(" translate")
        return (ActionParser if mixes else Parser).parse_known_args(self, args, namespace)


def option(usage: str, meaning: str | None = None, **settings: Any) -> Option:
    """`usage` has its names, and then perhaps its value in capitals: `-o --output OUT`."""
    spellings = usage.split()
    if spellings[-1][0].isupper():
        settings["metavar"] = spellings.pop()
    return lambda parser: parser.add_argument(*spellings, help=meaning, **settings)


def together(*options: Option) -> Option:
    return lambda parser: [add(parser) for add in options]


def section(title: str, *options: Option) -> Option:
    return lambda parser: together(*options)(parser.add_argument_group(title))


def one_of(*options: Option) -> Option:
    return lambda parser: together(*options)(parser.add_mutually_exclusive_group())


def command(name: str, summary: str, *options: Option) -> Option:
    return lambda parent: together(*options)(
        parent.add_parser(name, help=summary, description=summary)
    )


def commands(kind: str, parser_class: type[Parser], *table: Option) -> Option:
    """One of them must be given, and its name goes into the argument `kind`."""
    settings = {"dest": kind, "metavar": kind.upper(), "parser_class": parser_class}
    return lambda parser: together(*table)(parser.add_subparsers(required=True, **settings))


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that have a value."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def amount(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number over 0")
    return float(text)


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to 1")
    return float(text)


def natural(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError(f"{text} is less than 0")
    return int(text)


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name} is not a known encoding") from None
    return name


flag = partial(option, action="store_true")
negation = partial(option, action="store_false")
number = partial(option, type=positive)
path = partial(option, type=Path)
listed = partial(option, type=names, action="extend")
repeated = partial(option, action="append", default=[])
