"""The commands and their options."""

import argparse
from pathlib import Path
from typing import NoReturn

Parser = argparse.ArgumentParser


class _TerseParser(Parser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def build_parser() -> Parser:
    parser = _TerseParser(
        prog="sartor",
        description="Machine translation that translates the way your translation memory does.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> Parser:
        return commands.add_parser(name, help=summary, description=summary)

    _translate(command("translate", "translate a file, or each line of standard input"))
    _evaluate(command("evaluate", "measure what Sartor gains on your own memory"))
    return parser


def _translate(parser: Parser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="default: standard input"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="default: standard output")
    parser.add_argument(
        "--json", action="store_true", help="one object a segment, with matches and warnings"
    )
    parser.add_argument(
        "--no-adapt",
        dest="adapt",
        action="store_false",
        help="use the memory for exact matches only",
    )
    _memory_options(parser)
    _model_options(parser)


def _evaluate(parser: Parser) -> None:
    parser.add_argument(
        "test", nargs="?", type=Path, metavar="TEST", help="pairs; default: a sample of the memory"
    )
    parser.add_argument(
        "-n", type=positive, help="the first N pairs of TEST (default: all), or a sample of N (200)"
    )
    parser.add_argument("--json", action="store_true", help="the figures as one object")
    parser.set_defaults(adapt=True)
    _memory_options(parser, required=True)
    _model_options(parser)


def _memory_options(parser: Parser, *, required: bool = False) -> None:
    parser.add_argument(
        "-m",
        "--memory",
        action="append",
        default=[],
        required=required,
        type=Path,
        help="a file of pairs; may be repeated, the first having priority",
    )
    _language_options(parser)
    _reading_options(parser)


def _language_options(parser: Parser) -> None:
    parser.add_argument(
        "--from", dest="source", metavar="LANGUAGE", help="such as en; not needed if the files say"
    )
    parser.add_argument(
        "--to", dest="target", metavar="LANGUAGE", help="such as de, pt-BR or zh-Hant"
    )


def _reading_options(parser: Parser) -> None:
    parser.add_argument(
        "--columns",
        type=lambda text: [name.strip() for name in text.split(",")],
        default=[],
        help="the language of each column of a table, such as de,en; - skips one",
    )
    parser.add_argument("--encoding", type=encoding, help="of the files, if it is guessed wrongly")


def _model_options(parser: Parser) -> None:
    parser.add_argument(
        "--model", help="a name on the Hugging Face hub, or a folder; default: the best to be had"
    )
    parser.add_argument(
        "--beam", type=positive, default=1, metavar="N", help="beam width (default: 1, greedy)"
    )
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: cuda if present")
    parser.add_argument(
        "--precision", choices=["float32", "bfloat16"], help="default: bfloat16 where it is fast"
    )


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name} is not a known encoding") from None
    return name
